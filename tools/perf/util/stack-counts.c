// SPDX-License-Identifier: GPL-2.0
#include "stack-counts.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/list.h>
#include <linux/zalloc.h>

#include "addr_location.h"
#include "callchain.h"
#include "dso.h"
#include "evsel.h"
#include "hashmap.h"
#include "hist.h"
#include "map.h"
#include "sample.h"
#include "sort.h"
#include "stack-table.h"
#include "symbol.h"

/* The frames of a part of a stack, as far as the report can tell them apart. */
struct frame_list {
	size_t nr;
	struct stack_frame **frames;
};

/* The samples that have one entry and one call chain. */
struct stack_count {
	struct hist_entry *he;
	const struct frame_list *parts[STACK_PARTS];
	u64 period, latency;
	u32 nr_events;
	struct list_head node;
};

struct stack_counts {
	struct stack_table *table;
	struct hashmap index;
	/* In the order first seen, so that a caller's entry is made from the first sample's. */
	struct list_head list;
	/* The first frame that was seen in each function. */
	struct hashmap functions;
	struct hashmap frame_lists;
};

static size_t stack_count__hash(long key, void *ctx __maybe_unused)
{
	const struct stack_count *count = (void *)key;

	return ((uintptr_t)count->he * 33 + (uintptr_t)count->parts[0]) * 33 +
	       (uintptr_t)count->parts[1];
}

static bool stack_count__equal(long key_a, long key_b, void *ctx __maybe_unused)
{
	const struct stack_count *a = (void *)key_a, *b = (void *)key_b;

	return a->he == b->he && a->parts[0] == b->parts[0] && a->parts[1] == b->parts[1];
}

static size_t frame_list__hash(long key, void *ctx __maybe_unused)
{
	const struct frame_list *list = (void *)key;
	size_t hash = 0;

	for (size_t i = 0; i < list->nr; i++)
		hash = hash * 33 + (uintptr_t)list->frames[i];
	return hash;
}

static bool frame_list__equal(long key_a, long key_b, void *ctx __maybe_unused)
{
	const struct frame_list *a = (void *)key_a, *b = (void *)key_b;

	return a->nr == b->nr &&
	       (!a->nr || !memcmp(a->frames, b->frames, a->nr * sizeof(*a->frames)));
}

static size_t function__hash(long key, void *ctx __maybe_unused)
{
	const struct stack_frame *frame = (void *)key;

	return frame->sym->start + frame->sym->namelen;
}

static bool function__equal(long key_a, long key_b, void *ctx __maybe_unused)
{
	const struct stack_frame *a = (void *)key_a, *b = (void *)key_b;

	return RC_CHK_EQUAL(map__dso(a->map), map__dso(b->map)) && a->kernel == b->kernel &&
	       !_sort__sym_cmp(a->sym, b->sym);
}

struct stack_counts *stack_counts__new(void)
{
	struct stack_counts *counts = zalloc(sizeof(*counts));

	if (!counts)
		return NULL;

	hashmap__init(&counts->index, stack_count__hash, stack_count__equal, NULL);
	hashmap__init(&counts->functions, function__hash, function__equal, NULL);
	hashmap__init(&counts->frame_lists, frame_list__hash, frame_list__equal, NULL);
	INIT_LIST_HEAD(&counts->list);
	counts->table = stack_table__new(/*free_priv=*/NULL);
	if (!counts->table)
		zfree(&counts);
	return counts;
}

static void stack_counts__clear(struct stack_counts *counts)
{
	struct stack_count *count, *next;
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry(&counts->frame_lists, entry, bucket)
		free(entry->pvalue);
	hashmap__clear(&counts->frame_lists);

	list_for_each_entry_safe(count, next, &counts->list, node)
		free(count);
	INIT_LIST_HEAD(&counts->list);
	hashmap__clear(&counts->index);
	hashmap__clear(&counts->functions);
	stack_table__clear(counts->table);
}

void stack_counts__delete(struct stack_counts *counts)
{
	if (!counts)
		return;

	stack_counts__clear(counts);
	stack_table__delete(counts->table);
	free(counts);
}

static int stack_count__add_callers(const struct stack_count *count)
{
	struct callchain_cursor *cursor = get_tls_callchain_cursor();
	struct he_stat stat = {
		.period = count->period,
		.latency = count->latency,
		.nr_events = count->nr_events,
	};

	if (!cursor)
		return -ENOMEM;

	callchain_cursor_rewind(cursor, count->he->thread);
	for (int i = 0; i < STACK_PARTS; i++) {
		if (callchain_cursor__append_frames(cursor, count->parts[i]->frames,
						    count->parts[i]->nr))
			return -ENOMEM;
	}
	return hist_entry__add_callers(count->he, &stat);
}

int stack_counts__flush(struct stack_counts *counts)
{
	struct stack_count *count;
	int err = 0;

	list_for_each_entry(count, &counts->list, node)
		err = err ?: stack_count__add_callers(count);
	stack_counts__clear(counts);
	return err;
}

static struct addr_location stack_frame__place(const struct stack_frame *frame)
{
	return (struct addr_location) {
		.map = frame->map,
		.sym = frame->sym,
		.addr = frame->ip,
		.srcline = frame->srcline,
	};
}

/*
 * Returns the first frame of the same function, if neither the call chains nor
 * the sort keys tell the two apart. As a rule they do not, even across processes.
 */
static struct stack_frame *stack_counts__alike(struct stack_counts *counts,
					       struct stack_frame *frame, struct hist_entry *he)
{
	struct addr_location left, right;
	struct stack_frame *first;

	if (!frame->sym || callchain_param.key != CCKEY_FUNCTION)
		return frame;

	if (!hashmap__find(&counts->functions, frame, &first)) {
		if (!hashmap__add(&counts->functions, frame, frame))
			stack_table__charge(counts->table, 0);
		return frame;
	}

	left = stack_frame__place(first);
	right = stack_frame__place(frame);
	return hist_entry__is_same_caller(he, &left, &right) ? first : frame;
}

static struct frame_list *stack_counts__frame_list(struct stack_counts *counts,
						   struct stack_part *part, struct hist_entry *he)
{
	struct frame_list *list, key = { .nr = part->nr, .frames = part->frames, };

	for (size_t i = 0; i < part->nr; i++) {
		struct stack_frame *frame = part->frames[i];

		if (!frame->priv)
			frame->priv = stack_counts__alike(counts, frame, he);
		part->frames[i] = frame->priv;
	}

	if (hashmap__find(&counts->frame_lists, &key, &list))
		return list;

	list = malloc(sizeof(*list) + key.nr * sizeof(*key.frames));
	if (!list)
		return NULL;

	*list = (struct frame_list) { .nr = key.nr, .frames = (void *)(list + 1), };
	for (size_t i = 0; i < key.nr; i++)
		list->frames[i] = key.frames[i];
	if (hashmap__add(&counts->frame_lists, list, list))
		zfree(&list);
	stack_table__charge(counts->table, sizeof(*list) + key.nr * sizeof(*key.frames));
	return list;
}

static struct stack_count *stack_counts__findnew(struct stack_counts *counts,
						 struct hist_entry *he, const struct stack *stack)
{
	struct stack_count *count, key = { .he = he, };

	for (int i = 0; i < STACK_PARTS; i++) {
		struct stack_part *part = stack->parts[i];

		if (!part->priv)
			part->priv = stack_counts__frame_list(counts, part, he);
		if (!part->priv)
			return NULL;
		key.parts[i] = part->priv;
	}

	if (hashmap__find(&counts->index, &key, &count))
		return count;

	count = malloc(sizeof(*count));
	if (!count)
		return NULL;

	*count = key;
	if (hashmap__add(&counts->index, count, count)) {
		free(count);
		return NULL;
	}
	list_add_tail(&count->node, &counts->list);
	stack_table__charge(counts->table, sizeof(*count));
	return count;
}

/* Branch and memory reports, and --samples, want more of a sample than its weight. */
static bool hist_entry_iter__can_count(const struct hist_entry_iter *iter)
{
	return (iter->ops == &hist_iter_normal || iter->ops == &hist_iter_cumulative) &&
	       (symbol_conf.use_callchain || symbol_conf.cumulate_callchain) &&
	       !symbol_conf.res_sample && perf_sample__has_plain_callchain(iter->sample);
}

int stack_counts__add(struct stack_counts *counts, struct hist_entry_iter *iter,
		      struct addr_location *al, int max_stack, void *arg)
{
	struct perf_sample *sample = iter->sample;
	struct hists *hists = evsel__hists(sample->evsel);
	struct stack_count *count;
	struct stack stack;
	int err;

	if (!hist_entry_iter__can_count(iter))
		return hist_entry_iter__add(iter, al, max_stack, arg);

	err = stack_table__findnew(counts->table, al, sample, max_stack, &stack);
	if (err)
		return err;

	iter->parent = stack.parts[0]->parent ?: stack.parts[1]->parent;
	iter->he = hists__add_entry(hists, al, iter->parent, /*bi=*/NULL, /*mi=*/NULL,
				    /*ki=*/NULL, sample, /*sample_self=*/true);
	count = iter->he ? stack_counts__findnew(counts, iter->he, &stack) : NULL;
	if (!count)
		return -ENOMEM;

	hists__inc_nr_samples(hists, iter->he->filtered);
	count->period += sample->period;
	count->latency += al->latency;
	count->nr_events++;

	if (iter->add_entry_cb)
		err = iter->add_entry_cb(iter, al, /*single=*/true, arg);
	if (!err && stack_table__is_full(counts->table))
		err = stack_counts__flush(counts);
	return err;
}
