// SPDX-License-Identifier: GPL-2.0
#include "frame-cache.h"

#include <stdlib.h>
#include <string.h>
#include <linux/hash.h>
#include <linux/zalloc.h>

#include "map.h"

/* From 16 KB to 1 MB. */
#define FRAME_CACHE_MIN_BITS 8
#define FRAME_CACHE_MAX_BITS 14

void frame_cache__exit(struct frame_cache *cache)
{
	for (size_t i = 0; cache->slots && i < 1UL << cache->bits; i++)
		map__put(cache->slots[i].map);
	zfree(&cache->slots);
}

static int frame_cache__grow(struct frame_cache *cache)
{
	unsigned int bits = cache->slots ? cache->bits + 2 : FRAME_CACHE_MIN_BITS;

	frame_cache__exit(cache);
	cache->bits = bits;
	/* On a 64-bit machine, each frame then has one cache line. */
	cache->slots = aligned_alloc(64, sizeof(*cache->slots) << bits);
	if (!cache->slots)
		return -1;

	memset(cache->slots, 0, sizeof(*cache->slots) << bits);
	return 0;
}

struct frame *frame_cache__findnew(struct frame_cache *cache, const struct frame_key *key)
{
	u64 hash = key->ip + (key->inner << 20) + (key->generation << 36);
	struct frame *frame;

	if ((!cache->slots ||
	     (cache->bits < FRAME_CACHE_MAX_BITS && cache->nr_misses >> cache->bits)) &&
	    frame_cache__grow(cache))
		return NULL;

	frame = &cache->slots[hash_64(hash, cache->bits)];
	if (memcmp(&frame->key, key, sizeof(*key))) {
		map__put(frame->map);
		*frame = (struct frame) { .key = *key, };
		cache->nr_misses++;
	}
	return frame;
}
