/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_FRAME_CACHE_H
#define __PERF_FRAME_CACHE_H

#include <stdbool.h>
#include <linux/hash.h>
#include <linux/perf_event.h>
#include <linux/types.h>

struct inline_node;
struct map;
struct symbol;
struct thread;

/* What thread__find_symbol() made of an address in a call chain. */
struct cached_frame {
	u64		ip;
	unsigned long	maps_generation;
	unsigned long	symbols_generation;

	struct map	*map;
	struct symbol	*sym;
	/* @ip, relative to @map. */
	u64		addr;
	/* The user of the cache sets these two, when it first looks for inlined frames. */
	struct inline_node *inlines;
	bool		inlines_known;
	/* As in struct addr_location. */
	char		level;
	/* See callchain__returns_to_caller(). Only for the kernel. */
	bool		returns_to_caller;
} __aligned(64);

/**
 * struct frame_view - What the look-ups for one thread have in common.
 * @slots: The cache. The kernel has one of each pair to itself, as its
 *         addresses outlast those of processes. NULL if it cannot be used.
 * @bits: The base 2 logarithm of the number of pairs in use.
 * @maps_generation: That of the kernel's maps, and that of the thread's.
 * @symbols_generation: See symbols__generation().
 *
 * A view is valid until maps or symbols change, as any other look-up can make them.
 */
struct frame_view {
	struct cached_frame	(*slots)[2];
	unsigned int		bits;
	unsigned long		maps_generation[2];
	unsigned long		symbols_generation;
};

void frame_view__init(struct frame_view *view, struct thread *thread);

static inline struct cached_frame *frame_view__slot(const struct frame_view *view, bool user,
						    u64 ip)
{
	u64 key = ip + ((u64)view->maps_generation[user] << 20);

	return &view->slots[hash_64(key, view->bits)][user];
}

/* Returns what an address has resolved to before, or NULL. */
static inline struct cached_frame *frame_view__find(const struct frame_view *view, u8 cpumode,
						    u64 ip)
{
	bool user = cpumode == PERF_RECORD_MISC_USER;
	struct cached_frame *frame;

	if (!view->slots || (!user && cpumode != PERF_RECORD_MISC_KERNEL))
		return NULL;

	frame = frame_view__slot(view, user, ip);
	return frame->ip == ip && frame->maps_generation == view->maps_generation[user] &&
	       frame->symbols_generation == view->symbols_generation ? frame : NULL;
}

/**
 * frame_cache__findnew - Resolve an address, or recall what it resolved to.
 * @thread: The thread that was sampled.
 * @cpumode: The context of the address.
 * @ip: The address.
 *
 * Return: A frame that is valid until the next call, or NULL if the caller has
 * to use thread__find_symbol() itself.
 */
struct cached_frame *frame_cache__findnew(struct thread *thread, u8 cpumode, u64 ip);

/* Frees the cache, and drops its references to maps. */
void frame_cache__clear(void);

#endif /* __PERF_FRAME_CACHE_H */
