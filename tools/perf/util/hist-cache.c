// SPDX-License-Identifier: GPL-2.0
/*
 * A set-associative cache of struct hist_tail. It holds tails rather than whole
 * stacks, as code without frame pointers has junk for its outer frames, which
 * makes many stacks unique whose inner frames are not.
 */
#include "hist-cache.h"

#include <stdint.h>
#include <sys/mman.h>
#include <linux/hash.h>
#include <linux/perf_event.h>

#include "callchain.h"
#include "map.h"
#include "symbol-generation.h"
#include "util.h"

#define HIST_CACHE_BITS 14
#define HIST_CACHE_WAYS 4
#define HIST_CACHE_DEPTH 512

/* A frame as in struct hist_tail, and the set that its tail belongs in. */
struct hist_key {
	const void *code;
	u64 ip;
	struct hist_tail *set;
};

static struct hist_cache {
	struct hist_tail sets[1 << HIST_CACHE_BITS][HIST_CACHE_WAYS];
	/* Tails with an id below @first_id are void. */
	u64 first_id, next_id;
	unsigned long generation;

	/* Of the present sample. */
	struct hist_key keys[HIST_CACHE_DEPTH + 1];
	struct hist_tail *tails[HIST_CACHE_DEPTH + 1];
} *cache;

/* Which to evict: the void, then those that never came again, the oldest first. */
static u64 hist_tail__worth(const struct hist_tail *tail)
{
	if (tail->id < cache->first_id)
		return 0;
	return tail->id + (tail->node ? 2 * HIST_CACHE_WAYS << HIST_CACHE_BITS : 0);
}

/* @nr tails of the present sample, from @in_use on, must stay. */
static struct hist_tail *hist_cache__findnew(const struct hist_key *key, u64 rest,
					     struct hist_tail **in_use, int nr)
{
	struct hist_tail *tail, *set = key->set, *victim = set;

	for (tail = set; tail < set + HIST_CACHE_WAYS; tail++) {
		if (tail->rest == rest && tail->code == key->code && tail->ip == key->ip &&
		    tail->id >= cache->first_id)
			return tail;
	}

	for (tail = set + 1; tail < set + HIST_CACHE_WAYS; tail++) {
		if (hist_tail__worth(tail) < hist_tail__worth(victim))
			victim = tail;
	}
	while (nr--) {
		if (in_use[nr] == victim)
			return NULL;
	}

	*victim = (struct hist_tail) {
		.rest = rest,
		.code = key->code,
		.ip = key->ip,
		.id = cache->next_id,
	};
	cache->next_id += 2;
	return victim;
}

/**
 * hist_cache__find - Find or add the tails of a sample.
 * @he: The sample's own entry. It stands for all sort keys but those of frames.
 * @cursor: Its frames.
 *
 * Return: NULL, or an array that is valid until the next call. Element 0 is for
 * the call chain of @he, and element n + 1 for the tail that starts at frame n.
 */
struct hist_tail **hist_cache__find(struct hist_entry *he, struct callchain_cursor *cursor)
{
	struct callchain_cursor_node *node = cursor->first;
	u64 rest = (uintptr_t)he, hash = rest;
	struct hist_key *keys;
	int nr = cursor->nr;

	if (!perf_singlethreaded || !nr || nr > HIST_CACHE_DEPTH)
		return NULL;

	if (!cache) {
		/* Its pages are aligned, and cost nothing until they are used. */
		void *pages = mmap(NULL, sizeof(*cache), PROT_READ | PROT_WRITE,
				   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		if (pages == MAP_FAILED)
			return NULL;
		cache = pages;
		cache->first_id = cache->next_id = 1;
	}
	if (cache->generation != symbols__generation()) {
		cache->generation = symbols__generation();
		cache->first_id = cache->next_id;
	}

	/* The key of element 0 is one that no frame has. */
	keys = cache->keys;
	keys[0].code = NULL;
	keys[0].ip = PERF_CONTEXT_MAX;
	for (int i = 1; i <= nr; i++, node = node->next) {
		keys[i].code = node->ms.sym;
		keys[i].ip = node->ms.sym ? 0 : node->ip;
		if (!node->ms.sym && node->ms.map)
			keys[i].code = map__dso(node->ms.map);
	}

	for (int i = nr; i >= 0; i--) {
		hash += (hash >> 32) + keys[i].ip + (uintptr_t)keys[i].code;
		hash *= GOLDEN_RATIO_64;
		keys[i].set = cache->sets[hash >> (64 - HIST_CACHE_BITS)];
		__builtin_prefetch(keys[i].set);
	}

	for (int i = nr; i >= 0; i--) {
		struct hist_tail *tail;

		tail = hist_cache__findnew(&keys[i], rest, &cache->tails[i + 1], nr - i);
		if (!tail)
			return NULL;
		if (tail->node)
			__builtin_prefetch(&tail->node->version);
		cache->tails[i] = tail;
		rest = tail->id;
	}
	return cache->tails;
}

/* To be called when hist entries go, or their order or keys change. */
void hist_cache__clear(void)
{
	if (cache) {
		munmap(cache, sizeof(*cache));
		cache = NULL;
	}
}
