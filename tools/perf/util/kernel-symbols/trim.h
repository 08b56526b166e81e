/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_TRIM_H
#define __PERF_KERNEL_SYMBOLS_TRIM_H

#include <stdbool.h>
#include <stddef.h>

#include "../strbuf.h"

struct evlist;
struct mmap;

/**
 * struct kernel_trim - What one draining thread keeps between calls. It starts out zeroed.
 * @copy: The data that was last returned, if that differs from the ring's. To be released.
 * @rest: How much of the next data belongs to an event that wraps around the end of the ring.
 * @rest_is_copied: Whether that event has been returned whole.
 */
struct kernel_trim {
	struct strbuf copy;
	size_t rest;
	bool rest_is_copied;
};

/*
 * Older kernels make a KSYMBOL or BPF event longer for each listener that got it before.
 * Returns the @data of perf_mmap__push() without such excess, and updates *@size.
 */
void *kernel_trim__events(struct kernel_trim *trim, struct evlist *evlist, struct mmap *ring,
			  void *data, size_t *size);

#endif /* __PERF_KERNEL_SYMBOLS_TRIM_H */
