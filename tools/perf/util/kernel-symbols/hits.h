/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_HITS_H
#define __PERF_KERNEL_SYMBOLS_HITS_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/sizes.h>
#include <linux/types.h>

struct evlist;
union perf_event;

/* The bss lies past the end of the kernel's map, but no further than this from its start. */
#define KERNEL_MAX_IMAGE_SIZE	SZ_256M

/*
 * The distinct kernel addresses in the samples of a file. They are collected as the ring
 * buffers are read, which works whatever becomes of the data. Threads may share it.
 */
struct kernel_hits;

/* The kernel's map is [@start, @end). The image is also looked for in data and in fields. */
struct kernel_hits *kernel_hits__new(struct evlist *evlist, u64 start, u64 end);
void kernel_hits__delete(struct kernel_hits *hits);

/* Returns whether the sample has a new address in code outside that map. */
bool kernel_hits__add_sample(struct kernel_hits *hits, union perf_event *event);

/* Gets an address, in the order of their coming. Returns false past the last. */
bool kernel_hits__get(struct kernel_hits *hits, size_t idx, u64 *addr);

/* Returns all *@nr addresses, to be freed, and starts afresh. No other thread may be at work. */
u64 *kernel_hits__take(struct kernel_hits *hits, size_t *nr);

#endif /* __PERF_KERNEL_SYMBOLS_HITS_H */
