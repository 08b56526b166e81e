// SPDX-License-Identifier: GPL-2.0
#include "hits.h"

#include <stdlib.h>
#include <string.h>
#include <linux/compiler.h>
#include <linux/hash.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "../branch.h"
#include "../event.h"
#include "../evlist.h"
#include "../evsel.h"
#include "../hashmap.h"
#include "../sample.h"
#include "../util.h"
#include "running.h"

#define RECENT_BITS	14

struct kernel_hits {
	struct evlist *evlist;
	u64 start, end;

	struct mutex lock;
	struct hashmap set;
	/* The same addresses in the order of their coming. */
	u64 *addrs;
	size_t nr, allocated;

	/* A cache of the set that needs no lock. It has the addresses of nearly all frames. */
	u64 recent[1 << RECENT_BITS];
};

static size_t addr__hash(long addr, void *ctx __maybe_unused)
{
	return addr;
}

static bool addr__equal(long a, long b, void *ctx __maybe_unused)
{
	return a == b;
}

struct kernel_hits *kernel_hits__new(struct evlist *evlist, u64 start, u64 end)
{
	struct kernel_hits *hits = zalloc(sizeof(*hits));

	if (hits) {
		mutex_init_inheriting(&hits->lock);
		hashmap__init(&hits->set, addr__hash, addr__equal, /*ctx=*/NULL);
		hits->evlist = evlist;
		hits->start = start;
		hits->end = end;
	}
	return hits;
}

void kernel_hits__delete(struct kernel_hits *hits)
{
	if (!hits)
		return;

	mutex_destroy(&hits->lock);
	hashmap__clear(&hits->set);
	free(hits->addrs);
	free(hits);
}

static noinline bool kernel_hits__insert(struct kernel_hits *hits, u64 addr)
{
	bool is_new;

	/* With skid, a user address can come with the kernel's mode. */
	if ((s64)(addr ^ hits->start) < 0)
		return false;

	mutex_lock(&hits->lock);
	is_new = !realloc_array_as_needed(hits->addrs, hits->allocated, hits->nr, NULL) &&
		 !hashmap__add(&hits->set, (long)addr, 0);
	if (is_new)
		hits->addrs[hits->nr++] = addr;
	mutex_unlock(&hits->lock);
	return is_new && addr - hits->start >= hits->end - hits->start;
}

static __always_inline bool kernel_hits__add(struct kernel_hits *hits, u64 addr)
{
	u64 *recent = &hits->recent[hash_64(addr, RECENT_BITS)];

	if (likely(__atomic_load_n(recent, __ATOMIC_RELAXED) == addr) || !addr)
		return false;

	__atomic_store_n(recent, addr, __ATOMIC_RELAXED);
	return kernel_hits__insert(hits, addr);
}

/* Data can be printed as a symbol too. It can be any number, so keep only the image's. */
static void kernel_hits__add_number(struct kernel_hits *hits, u64 number)
{
	if (number - hits->start < KERNEL_MAX_IMAGE_SIZE)
		kernel_hits__add(hits, number);
}

static void kernel_hits__add_data(struct kernel_hits *hits, struct perf_sample *sample)
{
	kernel_hits__add_number(hits, sample->addr);

	for (u32 pos = 0; sample->raw_data && pos + sizeof(u64) <= sample->raw_size;
	     pos += sizeof(u64)) {
		u64 field;

		memcpy(&field, sample->raw_data + pos, sizeof(field));
		kernel_hits__add_number(hits, field);
	}
}

static bool kernel_hits__add_stacks(struct kernel_hits *hits, struct perf_sample *sample)
{
	bool outside = false, in_kernel = false;

	for (u64 i = 0; sample->callchain && i < sample->callchain->nr; i++) {
		u64 ip = sample->callchain->ips[i];

		if (ip >= PERF_CONTEXT_MAX)
			in_kernel = ip == PERF_CONTEXT_KERNEL;
		else if (in_kernel)
			outside |= kernel_hits__add(hits, ip);
	}

	for (u64 i = 0; sample->branch_stack && i < sample->branch_stack->nr; i++) {
		const struct branch_entry *branch = &perf_sample__branch_entries(sample)[i];

		outside |= kernel_hits__add(hits, branch->from);
		outside |= kernel_hits__add(hits, branch->to);
	}
	return outside;
}

bool kernel_hits__add_sample(struct kernel_hits *hits, union perf_event *event)
{
	struct evsel *evsel = evlist__event2evsel(hits->evlist, event);
	u64 type = evsel ? evsel->core.attr.sample_type : 0;
	int ip_pos = type & PERF_SAMPLE_IDENTIFIER ? 1 : 0;
	struct perf_sample sample;
	bool outside = false;

	/* The address is at the front, and not worth parsing the whole sample for. */
	if ((type & PERF_SAMPLE_IP) &&
	    (event->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL)
		outside = kernel_hits__add(hits, event->sample.array[ip_pos]);

	if (!(type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_ADDR |
		      PERF_SAMPLE_RAW)))
		return outside;

	perf_sample__init(&sample, /*all=*/false);
	if (!evsel__parse_sample(evsel, event, &sample)) {
		outside |= kernel_hits__add_stacks(hits, &sample);
		kernel_hits__add_data(hits, &sample);
	}
	perf_sample__exit(&sample);
	return outside;
}

bool kernel_hits__get(struct kernel_hits *hits, size_t idx, u64 *addr)
{
	bool found;

	mutex_lock(&hits->lock);
	found = idx < hits->nr;
	if (found)
		*addr = hits->addrs[idx];
	mutex_unlock(&hits->lock);
	return found;
}

u64 *kernel_hits__take(struct kernel_hits *hits, size_t *nr)
{
	u64 *addrs = hits->addrs;

	*nr = hits->nr;
	hashmap__clear(&hits->set);
	for (; hits->nr; hits->nr--)
		hits->recent[hash_64(addrs[hits->nr - 1], RECENT_BITS)] = 0;
	hits->addrs = NULL;
	hits->allocated = 0;
	return addrs;
}
