/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_WATCH_H
#define __PERF_KERNEL_WATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct evlist;
struct kernel_hits;
struct machine;
struct mmap;
struct module_watch;
struct perf_sample;
struct placed_table;

/**
 * struct kernel_watch - Follows the kernel's code while perf samples it.
 *
 * It hears of modules and ksymbols on one thread of its own, and does what is slow
 * on another: passes over kallsyms, the search for a .ko, and reading trampolines.
 * The thread that drains the ring buffers only takes finished events from it.
 *
 * It is an extra, so nothing that goes wrong in it is an error. All functions
 * accept NULL, which stands for no watch.
 */
struct kernel_watch;

/**
 * struct kernel_watch_opts - What a command wants of the watch.
 * @evlist: The sampled events, opened. They give the clock and the format.
 * @ksymbols: Whether to follow BPF, ftrace and kprobe code as well as modules.
 * @recording: Whether the events go to a file or pipe, and not straight to a machine.
 * @at_tail: Whether the maps are synthesized at the end.
 * @names: Whether to collect all that it takes to name the samples.
 * @unseen_addresses: Whether there are addresses that no sample shows, as in a trace.
 */
struct kernel_watch_opts {
	struct evlist *evlist;
	bool ksymbols, recording, at_tail, names, unseen_addresses;
};

/*
 * Call this after the command has opened all else that it needs, and before it
 * lists the BPF programs. Returns NULL if kernel addresses are not sampled or
 * are hidden, or if file descriptors are scarce.
 */
struct kernel_watch *kernel_watch__new(struct machine *machine,
				       const struct kernel_watch_opts *opts);
void kernel_watch__delete(struct kernel_watch *watch);

/* Returns a descriptor for the draining thread to poll, or -1. */
int kernel_watch__fd(const struct kernel_watch *watch);

/* Tells the watch of a BPF program that has been given a KSYMBOL event. */
void kernel_watch__listed(struct kernel_watch *watch, u64 start, u64 size);

/* Call this at the start of each file, after the maps have been synthesized. */
void kernel_watch__begin_file(struct kernel_watch *watch);

/*
 * Call these around each read of the ring buffers. They return the size of the
 * events that are due at that point, and set *@events until the next call.
 *
 * A reader holds samples back until the second FINISHED_ROUND after them. So an
 * event can be written late, as long as no round ends while @may_end_round is false.
 */
size_t kernel_watch__before_read(struct kernel_watch *watch, void **events);
size_t kernel_watch__after_read(struct kernel_watch *watch, void **events, bool *may_end_round);

/* For record: shows the watch the data of a ring buffer. See kernel_hits__scan(). */
void kernel_watch__scan(struct kernel_watch *watch, struct mmap *ring, void *data, size_t size,
			size_t *skip);

/* For top and trace: if no symbol covers an address of @sample, maps what kallsyms lists. */
void kernel_watch__explain(struct kernel_watch *watch, struct perf_sample *sample);

/*
 * Before a file ends: asks the watch to finish its work on all that has been
 * sampled, and waits for that for @timeout_ms, or for good if that is -1. Returns
 * whether it has. After false, the next call goes on waiting for the same work.
 */
bool kernel_watch__settle(struct kernel_watch *watch, int timeout_ms);

/* After kernel_watch__settle(), these return what the watch has collected, or NULL. */
struct kernel_hits *kernel_watch__hits(const struct kernel_watch *watch);
const struct placed_table *kernel_watch__image(struct kernel_watch *watch);
struct module_watch *kernel_watch__modules(const struct kernel_watch *watch);

#endif /* __PERF_KERNEL_WATCH_H */
