/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_FRAME_CACHE_H
#define __PERF_FRAME_CACHE_H

#include <stdbool.h>
#include <linux/types.h>

struct inline_node;
struct map;
struct symbol;

/**
 * struct frame_key - All that the look-up of a frame depends on.
 * @ip: Its address.
 * @inner: For a kernel caller, the address of the frame before it; else 0.
 * @generation: The maps__generation() of the maps to search, and the cpumode.
 */
struct frame_key {
	u64 ip, inner, generation;
};

/**
 * struct frame - What an address in a call chain resolves to.
 * @key: What was looked up.
 * @map: The map, with a reference, or NULL.
 * @sym: The symbol, or NULL.
 * @inlines: The functions that are inlined there, or NULL.
 * @addr: As in struct addr_location.
 * @level: As in struct addr_location.
 * @return_address: Whether the other fields are those of the byte before the address.
 * @resolved: Whether the fields have been filled in.
 */
struct frame {
	struct frame_key key;
	struct map *map;
	struct symbol *sym;
	struct inline_node *inlines;
	u64 addr;
	char level;
	bool return_address;
	bool resolved;
};

/**
 * struct frame_cache - The frames that a machine has resolved last.
 * @slots: Each key has one place, and a new frame takes it over.
 * @bits: The base 2 logarithm of their number.
 * @nr_misses: The misses so far, with which the cache grows.
 *
 * Start with a zeroed struct. One thread at a time may use it.
 */
struct frame_cache {
	struct frame *slots;
	unsigned int bits, nr_misses;
};

/* Returns a frame that is valid until the next call, or NULL if there is no memory. */
struct frame *frame_cache__findnew(struct frame_cache *cache, const struct frame_key *key);
void frame_cache__exit(struct frame_cache *cache);

#endif /* __PERF_FRAME_CACHE_H */
