/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_HITS_H
#define __PERF_KERNEL_HITS_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct evlist;
struct mmap;

/**
 * struct kernel_hits - The distinct kernel addresses in the samples of a recording.
 *
 * They are collected as the ring buffers are read, which needs no second look at
 * the file and works whatever becomes of the data. Threads may share the struct.
 */
struct kernel_hits;

/*
 * The kernel image is at [@start, @end). Its addresses are collected only with
 * @in_image, and are then also looked for in data addresses and tracepoint fields.
 */
struct kernel_hits *kernel_hits__new(struct evlist *evlist, u64 start, u64 end, bool in_image);
void kernel_hits__delete(struct kernel_hits *hits);

/**
 * kernel_hits__scan() - Look at data that perf_mmap__push() hands over.
 * @hits: The collection to add to.
 * @ring: The ring buffer that the data is in.
 * @data: The events.
 * @size: Their size in bytes.
 * @skip: A variable of the calling thread, 0 at first. It carries over an event
 *        that wraps around the end of the ring.
 *
 * Return: Whether there is a new address outside the image.
 */
bool kernel_hits__scan(struct kernel_hits *hits, struct mmap *ring, void *data, size_t size,
		       size_t *skip);

/*
 * New addresses outside the image wait to be checked. This gets the first that
 * waits, and goes on getting it until kernel_hits__checked() is called.
 */
bool kernel_hits__unchecked(struct kernel_hits *hits, u64 *addr);
void kernel_hits__checked(struct kernel_hits *hits);

/* Returns the *@nr addresses so far, unsorted and to be freed, and starts afresh. */
u64 *kernel_hits__take(struct kernel_hits *hits, size_t *nr);

#endif /* __PERF_KERNEL_HITS_H */
