/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KSYMBOL_WATCH_H
#define __PERF_KSYMBOL_WATCH_H

#include <stdbool.h>
#include <linux/types.h>

struct code_queue;
struct fdarray;
struct machine;
struct perf_event_attr;

/**
 * struct ksymbol_watch - Turns KSYMBOL events for BPF, ftrace and kprobes into changes.
 *
 * A perf event that follows a task reports only the code that this task loads, yet
 * the task can run code that any process has loaded. So the watch listens on all
 * CPUs. It also finds old code, meaning code that was there before it began to
 * listen, and so has had no event.
 *
 * The functions may be called from any thread. Only those that say so can block.
 */
struct ksymbol_watch;

/**
 * ksymbol_watch__new() - Start to listen.
 * @machine: The host.
 * @queue: Gets the changes.
 * @attr: An event in whose clock to date them, or NULL if that cannot be done.
 *
 * A user who may not monitor all CPUs hears nothing. There is then no proof of
 * when old code came, so only older versions of perf are told of it.
 */
struct ksymbol_watch *ksymbol_watch__new(struct machine *machine, struct code_queue *queue,
					 const struct perf_event_attr *attr);
void ksymbol_watch__delete(struct ksymbol_watch *watch);

/* Adds the descriptors to poll for KSYMBOL events. Returns 0 or -ENOMEM. */
int ksymbol_watch__add_fds(struct ksymbol_watch *watch, struct fdarray *fds);

/* Queues the changes so far. Returns false while there are trampolines to measure. */
bool ksymbol_watch__hear(struct ksymbol_watch *watch);

/* Repeats the loads of new trampolines with their true size. Returns as above. Blocks. */
bool ksymbol_watch__measure(struct ksymbol_watch *watch);

/* Takes note of a BPF program that perf has written an event for, so that it is not old code. */
void ksymbol_watch__listed(struct ksymbol_watch *watch, u64 start, u64 size);

/* Whether any code that the watch knows of covers @addr, or once did. */
bool ksymbol_watch__covers(struct ksymbol_watch *watch, u64 addr);

/* Adds the old code to @queue, on the first call only. Makes a pass over kallsyms. */
void ksymbol_watch__find_old(struct ksymbol_watch *watch, struct code_queue *queue);

#endif /* __PERF_KSYMBOL_WATCH_H */
