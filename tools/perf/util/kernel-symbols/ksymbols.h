/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_KSYMBOLS_H
#define __PERF_KERNEL_SYMBOLS_KSYMBOLS_H

#include <stdbool.h>
#include <linux/types.h>

struct evlist;
struct kernel_change;
struct kernel_history;
struct machine;
struct perf_event_attr;

/*
 * Turns the KSYMBOL events of BPF, ftrace and kprobe code into changes. A perf event that
 * follows a task reports only what this task loads, yet the task runs code that any process
 * has loaded, so this listens on all CPUs. Threads may share it.
 */
struct kernel_ksymbols;

/* Listens in the clock of @attr, unless that is NULL or the user may not monitor all CPUs. */
struct kernel_ksymbols *kernel_ksymbols__new(struct machine *machine,
					     const struct perf_event_attr *attr);
void kernel_ksymbols__delete(struct kernel_ksymbols *ksymbols);

/* Returns the events to poll, or NULL if it does not listen. */
struct evlist *kernel_ksymbols__evlist(const struct kernel_ksymbols *ksymbols);

/* Reads the events, and new trampolines for their size. -EAGAIN says that one is not written. */
int kernel_ksymbols__check(struct kernel_ksymbols *ksymbols);

/* Takes note of a BPF program that perf has listed, which saves the pass for it. */
void kernel_ksymbols__add_program(struct kernel_ksymbols *ksymbols,
				  const struct kernel_change *program);

/* Whether known code covers @addr, or once did. */
bool kernel_ksymbols__cover(struct kernel_ksymbols *ksymbols, u64 addr);

/*
 * Finds the code that has had no event, by a pass over kallsyms. That is done once, and once
 * more after each loss of events. Returns whether it was done now. For one thread at a time.
 */
bool kernel_ksymbols__list(struct kernel_ksymbols *ksymbols);

/* Moves the changes so far to @history. */
void kernel_ksymbols__take(struct kernel_ksymbols *ksymbols, struct kernel_history *history,
			   u64 round);

/* Adds a load for all code that is there now. */
void kernel_ksymbols__repeat(struct kernel_ksymbols *ksymbols, struct kernel_history *history);

#endif /* __PERF_KERNEL_SYMBOLS_KSYMBOLS_H */
