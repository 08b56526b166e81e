// SPDX-License-Identifier: GPL-2.0
/*
 * A long profile has millions of frames, but only thousands of addresses. This
 * is a direct-mapped cache of their maps and symbols.
 */
#include "frame-cache.h"

#include <sys/mman.h>

#include "addr_location.h"
#include "callchain.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "symbol-generation.h"
#include "thread.h"
#include "util.h"

/* The part in use grows with the misses, so that a short profile touches few pages. */
#define FRAME_CACHE_MIN_BITS 6
#define FRAME_CACHE_MAX_BITS 14

static struct frame_cache {
	struct cached_frame slots[1 << FRAME_CACHE_MAX_BITS][2];
	unsigned int bits, nr_misses;
} *cache;

void frame_view__init(struct frame_view *view, struct thread *thread)
{
	struct maps *maps = thread__maps(thread);
	struct machine *machine = maps__machine(maps);

	view->slots = NULL;
	if (!perf_singlethreaded || !perf_host || !machine ||
	    maps__equal(maps, machine__kernel_maps(machine)))
		return;

	if (!cache) {
		/* Its pages are aligned, and cost nothing until they are used. */
		void *pages = mmap(NULL, sizeof(*cache), PROT_READ | PROT_WRITE,
				   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		if (pages == MAP_FAILED)
			return;
		cache = pages;
		cache->bits = FRAME_CACHE_MIN_BITS;
	}

	*view = (struct frame_view) {
		.slots = cache->slots,
		.bits = cache->bits,
		.maps_generation = {
			maps__generation(machine__kernel_maps(machine)),
			maps__generation(maps),
		},
		.symbols_generation = symbols__generation(),
	};
}

static void cached_frame__resolve(struct cached_frame *frame, struct thread *thread, u8 cpumode)
{
	struct machine *machine = maps__machine(thread__maps(thread));
	struct addr_location al;

	addr_location__init(&al);
	frame->sym = thread__find_symbol(thread, cpumode, frame->ip, &al);
	map__put(frame->map);
	frame->map = map__get(al.map);
	frame->addr = al.addr;
	frame->level = al.level;
	frame->returns_to_caller = cpumode == PERF_RECORD_MISC_KERNEL &&
				   callchain__returns_to_caller(machine, al.sym);
	frame->inlines_known = false;
	addr_location__exit(&al);
}

struct cached_frame *frame_cache__findnew(struct thread *thread, u8 cpumode, u64 ip)
{
	bool user = cpumode == PERF_RECORD_MISC_USER;
	struct cached_frame *frame;
	struct frame_view view;

	frame_view__init(&view, thread);
	frame = frame_view__find(&view, cpumode, ip);
	if (frame || !view.slots || (!user && cpumode != PERF_RECORD_MISC_KERNEL))
		return frame;

	/* The generations are those from before: what is found while they change is not kept. */
	frame = frame_view__slot(&view, user, ip);
	frame->ip = ip;
	frame->maps_generation = view.maps_generation[user];
	frame->symbols_generation = view.symbols_generation;
	cached_frame__resolve(frame, thread, cpumode);

	if (cache->bits < FRAME_CACHE_MAX_BITS && ++cache->nr_misses >> cache->bits)
		cache->bits++;
	return frame;
}

void frame_cache__clear(void)
{
	if (!cache)
		return;

	for (int i = 0; i < 1 << cache->bits; i++) {
		map__put(cache->slots[i][0].map);
		map__put(cache->slots[i][1].map);
	}
	munmap(cache, sizeof(*cache));
	cache = NULL;
}
