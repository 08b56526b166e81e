// SPDX-License-Identifier: GPL-2.0
#include "kernel-hits.h"

#include <stdlib.h>
#include <string.h>
#include <linux/compiler.h>
#include <linux/hash.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/zalloc.h>
#include <internal/lib.h>

#include "branch.h"
#include "event.h"
#include "evlist.h"
#include "evsel.h"
#include "mmap.h"
#include "mutex.h"
#include "sample.h"
#include "util.h"

#define RECENT_BITS	14
#define FIRST_SET_BITS	8
/* The bss lies past the end of the kernel's map, but no further than this from its start. */
#define MAX_IMAGE_SIZE	SZ_256M

struct kernel_hits {
	struct evlist *evlist;
	u64 start, end;
	bool in_image;

	struct mutex lock;
	/* A hash set with linear probing, at most half full. 0 is a free slot. */
	u64 *set;
	unsigned int set_bits;
	size_t nr;
	/* The addresses outside the image. Those before nr_checked have been checked. */
	u64 *outside;
	size_t nr_outside, nr_checked, allocated;

	/* A cache of the set that needs no lock. It has the addresses of nearly all frames. */
	u64 recent[1 << RECENT_BITS];
};

struct kernel_hits *kernel_hits__new(struct evlist *evlist, u64 start, u64 end, bool in_image)
{
	struct kernel_hits *hits = zalloc(sizeof(*hits));

	if (hits) {
		mutex_init(&hits->lock);
		hits->evlist = evlist;
		hits->start = start;
		hits->end = end;
		hits->in_image = in_image;
	}
	return hits;
}

void kernel_hits__delete(struct kernel_hits *hits)
{
	if (!hits)
		return;

	mutex_destroy(&hits->lock);
	free(hits->set);
	free(hits->outside);
	free(hits);
}

static u64 *set__slot(u64 *set, unsigned int bits, u64 addr)
{
	size_t pos = hash_64(addr, bits);

	while (set[pos] && set[pos] != addr)
		pos = (pos + 1) & ((1UL << bits) - 1);
	return &set[pos];
}

static bool kernel_hits__make_room(struct kernel_hits *hits)
{
	unsigned int bits = hits->set ? hits->set_bits + 1 : FIRST_SET_BITS;
	u64 *set;

	if (hits->set && hits->nr < 1UL << (hits->set_bits - 1))
		return true;

	set = calloc(1UL << bits, sizeof(*set));
	if (!set)
		return false;

	for (size_t i = 0; hits->set && i < 1UL << hits->set_bits; i++) {
		if (hits->set[i])
			*set__slot(set, bits, hits->set[i]) = hits->set[i];
	}
	free(hits->set);
	hits->set = set;
	hits->set_bits = bits;
	return true;
}

static bool kernel_hits__is_image(const struct kernel_hits *hits, u64 addr)
{
	return addr - hits->start < hits->end - hits->start;
}

static noinline bool kernel_hits__insert(struct kernel_hits *hits, u64 addr, bool is_code)
{
	bool outside = !kernel_hits__is_image(hits, addr), news = false;
	u64 *slot;

	/* With skid, a user address can come with the kernel's mode. */
	if (outside ? (s64)(addr ^ hits->start) < 0 : !hits->in_image)
		return false;

	mutex_lock(&hits->lock);
	slot = kernel_hits__make_room(hits) ? set__slot(hits->set, hits->set_bits, addr) : NULL;
	if (slot && !*slot) {
		*slot = addr;
		hits->nr++;
		news = outside && is_code &&
		       !realloc_array_as_needed(hits->outside, hits->allocated, hits->nr_outside,
						NULL);
		if (news)
			hits->outside[hits->nr_outside++] = addr;
	}
	mutex_unlock(&hits->lock);
	return news;
}

static __always_inline bool kernel_hits__add(struct kernel_hits *hits, u64 addr)
{
	u64 *recent = &hits->recent[hash_64(addr, RECENT_BITS)];

	if (likely(__atomic_load_n(recent, __ATOMIC_RELAXED) == addr) || !addr)
		return false;

	__atomic_store_n(recent, addr, __ATOMIC_RELAXED);
	return kernel_hits__insert(hits, addr, /*is_code=*/true);
}

/* Data can be printed as a symbol too. It can be any number, so keep only the image's. */
static void kernel_hits__add_number(struct kernel_hits *hits, u64 number)
{
	if (kernel_hits__is_image(hits, number))
		kernel_hits__add(hits, number);
	else if (number - hits->start < MAX_IMAGE_SIZE)
		kernel_hits__insert(hits, number, /*is_code=*/false);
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
	bool news = false, in_kernel = false;

	for (u64 i = 0; sample->callchain && i < sample->callchain->nr; i++) {
		u64 ip = sample->callchain->ips[i];

		if (ip >= PERF_CONTEXT_MAX)
			in_kernel = ip == PERF_CONTEXT_KERNEL;
		else if (in_kernel)
			news |= kernel_hits__add(hits, ip);
	}

	for (u64 i = 0; sample->branch_stack && i < sample->branch_stack->nr; i++) {
		const struct branch_entry *branch = &perf_sample__branch_entries(sample)[i];

		news |= kernel_hits__add(hits, branch->from);
		news |= kernel_hits__add(hits, branch->to);
	}
	return news;
}

static bool kernel_hits__add_sample(struct kernel_hits *hits, union perf_event *event)
{
	struct evsel *evsel = evlist__event2evsel(hits->evlist, event);
	u64 type = evsel ? evsel->core.attr.sample_type : 0;
	u64 wanted = PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_BRANCH_STACK;
	int ip_pos = type & PERF_SAMPLE_IDENTIFIER ? 1 : 0;
	struct perf_sample sample;
	bool news = false;

	/* The address is at the front, and not worth parsing the whole sample for. */
	if ((type & PERF_SAMPLE_IP) &&
	    (event->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL)
		news = kernel_hits__add(hits, event->sample.array[ip_pos]);

	if (hits->in_image)
		wanted |= PERF_SAMPLE_ADDR | PERF_SAMPLE_RAW;
	if (!(type & wanted))
		return news;

	perf_sample__init(&sample, /*all=*/false);
	if (!evsel__parse_sample(evsel, event, &sample)) {
		news |= kernel_hits__add_stacks(hits, &sample);
		kernel_hits__add_data(hits, &sample);
	}
	perf_sample__exit(&sample);
	return news;
}

bool kernel_hits__scan(struct kernel_hits *hits, struct mmap *ring, void *data, size_t size,
		       size_t *skip)
{
	size_t pos = *skip;
	bool news = false;

	while (pos + sizeof(struct perf_event_header) <= size) {
		union perf_event *event = data + pos, *whole;
		size_t len = event->header.size, here = size - pos;

		if (!len)
			break;

		pos += len;
		if (event->header.type != PERF_RECORD_SAMPLE)
			continue;

		if (len <= here) {
			news |= kernel_hits__add_sample(hits, event);
			continue;
		}

		whole = malloc(len);
		if (whole) {
			memcpy(whole, event, here);
			memcpy((void *)whole + here, ring->core.base + page_size, len - here);
			news |= kernel_hits__add_sample(hits, whole);
			free(whole);
		}
	}

	*skip = pos > size ? pos - size : 0;
	return news;
}

bool kernel_hits__unchecked(struct kernel_hits *hits, u64 *addr)
{
	bool waits;

	mutex_lock(&hits->lock);
	waits = hits->nr_checked < hits->nr_outside;
	if (waits)
		*addr = hits->outside[hits->nr_checked];
	mutex_unlock(&hits->lock);
	return waits;
}

void kernel_hits__checked(struct kernel_hits *hits)
{
	mutex_lock(&hits->lock);
	if (++hits->nr_checked == hits->nr_outside) {
		hits->nr_checked = 0;
		hits->nr_outside = 0;
	}
	mutex_unlock(&hits->lock);
}

u64 *kernel_hits__take(struct kernel_hits *hits, size_t *nr)
{
	u64 *addrs;

	mutex_lock(&hits->lock);
	addrs = hits->set;
	*nr = 0;
	for (size_t i = 0; addrs && i < 1UL << hits->set_bits; i++) {
		u64 addr = addrs[i];

		if (addr) {
			hits->recent[hash_64(addr, RECENT_BITS)] = 0;
			addrs[(*nr)++] = addr;
		}
	}
	hits->set = NULL;
	hits->nr = 0;
	mutex_unlock(&hits->lock);
	return addrs;
}
