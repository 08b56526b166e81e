// SPDX-License-Identifier: GPL-2.0
/*
 * A long profile has millions of frames, but only thousands of addresses. This
 * is a direct-mapped cache of their maps and symbols.
 */
#include "frame-cache.h"

#include <stdlib.h>
#include <linux/hash.h>
#include <linux/perf_event.h>
#include <linux/zalloc.h>

#include "addr_location.h"
#include "callchain.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "symbol-generation.h"
#include "thread.h"
#include "util.h"

/* The kernel has one half to itself, as its addresses outlast those of processes. */
#define FRAME_CACHE_BITS 13
#define FRAME_CACHE_SIZE (2 << FRAME_CACHE_BITS)

static struct cached_frame *frames;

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
	frame->no_inlines = false;
	addr_location__exit(&al);
}

/**
 * frame_cache__find - Resolve an address, or recall what it resolved to.
 * @thread: The thread that was sampled.
 * @cpumode: The context of the address.
 * @ip: The address.
 *
 * Return: A frame that is valid until the next call, or NULL if the caller has
 * to use thread__find_symbol() itself.
 */
struct cached_frame *frame_cache__find(struct thread *thread, u8 cpumode, u64 ip)
{
	struct maps *maps = thread__maps(thread);
	struct machine *machine = maps__machine(maps);
	struct cached_frame *frame;
	unsigned long generation;

	if (!perf_singlethreaded || !perf_host || !machine)
		return NULL;

	if (cpumode == PERF_RECORD_MISC_KERNEL)
		maps = machine__kernel_maps(machine);
	else if (cpumode != PERF_RECORD_MISC_USER ||
		 maps__equal(maps, machine__kernel_maps(machine)))
		return NULL;

	if (!frames) {
		frames = calloc(FRAME_CACHE_SIZE, sizeof(*frames));
		if (!frames)
			return NULL;
	}

	generation = maps__generation(maps);
	frame = &frames[(cpumode == PERF_RECORD_MISC_USER) << FRAME_CACHE_BITS |
			hash_64(ip + ((u64)generation << 20), FRAME_CACHE_BITS)];
	if (frame->ip != ip || frame->maps_generation != generation ||
	    frame->symbols_generation != symbols__generation()) {
		/* Note these first: what is found while they change is not to be kept. */
		frame->maps_generation = generation;
		frame->symbols_generation = symbols__generation();
		frame->ip = ip;
		cached_frame__resolve(frame, thread, cpumode);
	}
	return frame;
}

/* Drop the references to maps. */
void frame_cache__clear(void)
{
	for (int i = 0; frames && i < FRAME_CACHE_SIZE; i++)
		map__put(frames[i].map);
	zfree(&frames);
}
