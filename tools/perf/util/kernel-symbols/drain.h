/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_DRAIN_H
#define __PERF_KERNEL_SYMBOLS_DRAIN_H

#include <stdbool.h>
#include <stddef.h>

#include "../event.h"
#include "../strbuf.h"

struct evlist;
struct kernel_hits;
struct mmap;

/**
 * struct kernel_drain - What a thread that reads ring buffers keeps. It starts out zeroed.
 * @rest: How much of the next data belongs to an event that wraps around the end of the ring.
 * @rest_is_copied: Whether that event has been returned whole.
 * @copy: The data that was last returned, if that differs from the ring's. To be released.
 * @has_new_hit: Set when a sample has a new address outside the kernel's map.
 * @joined: The two parts of an event that wraps around.
 */
struct kernel_drain {
	size_t rest;
	bool rest_is_copied;
	struct strbuf copy;
	bool has_new_hit;
	u64 joined[PERF_SAMPLE_MAX_SIZE / sizeof(u64)];
};

/* See kernel_recorder__drain(). The addresses in samples go to @hits, unless that is NULL. */
void *kernel_drain__walk(struct kernel_drain *drain, struct evlist *evlist,
			 struct kernel_hits *hits, struct mmap *ring, void *data, size_t *size);

#endif /* __PERF_KERNEL_SYMBOLS_DRAIN_H */
