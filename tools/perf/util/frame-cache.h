/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_FRAME_CACHE_H
#define __PERF_FRAME_CACHE_H

#include <stdbool.h>
#include <linux/types.h>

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
	/* As in struct addr_location. */
	char		level;
	/* See callchain__returns_to_caller(). Only for the kernel. */
	bool		returns_to_caller;
	/* For the user of the cache to set, once it has found that out. */
	bool		no_inlines;
};

struct cached_frame *frame_cache__find(struct thread *thread, u8 cpumode, u64 ip);
void frame_cache__clear(void);

#endif /* __PERF_FRAME_CACHE_H */
