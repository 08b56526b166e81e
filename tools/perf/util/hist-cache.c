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
#include "hist-hints.h"
#include "symbol-generation.h"
#include "util.h"

/* The part in use grows with the tails, so that a short profile touches few pages. */
#define HIST_CACHE_MIN_BITS 6
#define HIST_CACHE_MAX_BITS 14
#define HIST_CACHE_WAYS 4
#define HIST_CACHE_DEPTH 512

/* A frame as in struct hist_tail, and the set that its tail belongs in. */
struct hist_key {
	const void *code;
	u64 ip;
	struct hist_tail *set;
};

static struct hist_cache {
	struct hist_tail sets[1 << HIST_CACHE_MAX_BITS][HIST_CACHE_WAYS];
	unsigned int bits;
	/* Tails with an id below @first_id are invalid. */
	u64 first_id, next_id;
	unsigned long generation;

	/* The keys and the tails of the sample that is being added. */
	struct hist_key keys[HIST_CACHE_DEPTH + 1];
	struct hist_tail *tails[HIST_CACHE_DEPTH + 1];
} *cache;

/* Invalid tails are evicted first, then those that were seen only once, then the oldest. */
static u64 hist_tail__worth(const struct hist_tail *tail)
{
	if (tail->id < cache->first_id)
		return 0;
	return tail->id + (tail->node ? 2 * HIST_CACHE_WAYS << cache->bits : 0);
}

/* Returns NULL rather than evict one of the @nr tails at @in_use, which this sample has. */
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

static bool hist_cache__prepare(void)
{
	if (!perf_singlethreaded)
		return false;

	if (!cache) {
		/* Its pages are aligned, and cost nothing until they are used. */
		void *pages = mmap(NULL, sizeof(*cache), PROT_READ | PROT_WRITE,
				   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		if (pages == MAP_FAILED)
			return false;
		cache = pages;
		cache->bits = HIST_CACHE_MIN_BITS;
		cache->first_id = 1;
		cache->next_id = 1;
	}
	if (cache->generation != symbols__generation()) {
		cache->generation = symbols__generation();
		cache->first_id = cache->next_id;
	}
	if (cache->bits < HIST_CACHE_MAX_BITS &&
	    (cache->next_id - cache->first_id) / 2 > (u64)HIST_CACHE_WAYS << cache->bits)
		cache->bits++;
	return true;
}

struct hist_tail **hist_cache__find(struct hist_entry *he, struct callchain_cursor *cursor)
{
	struct callchain_cursor_node *node = cursor->first;
	u64 rest = (uintptr_t)he, hash = rest;
	struct hist_key *keys;
	int nr = cursor->nr;

	if (!nr || nr > HIST_CACHE_DEPTH || !hist_cache__prepare())
		return NULL;

	/* The key of element 0 is one that no frame has. */
	keys = cache->keys;
	keys[0].code = NULL;
	keys[0].ip = PERF_CONTEXT_MAX;
	for (int i = 1; i <= nr; i++, node = node->next) {
		keys[i].code = map_symbol__code(&node->ms);
		keys[i].ip = node->ms.sym ? 0 : node->ip;
	}

	for (int i = nr; i >= 0; i--) {
		hash += (hash >> 32) + keys[i].ip + (uintptr_t)keys[i].code;
		hash *= GOLDEN_RATIO_64;
		keys[i].set = cache->sets[hash >> (64 - cache->bits)];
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

void hist_cache__clear(void)
{
	if (cache) {
		munmap(cache, sizeof(*cache));
		cache = NULL;
	}
}
