// SPDX-License-Identifier: GPL-2.0
#include "stack-counts.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/err.h>
#include <linux/list.h>
#include <linux/zalloc.h>

#include "addr_location.h"
#include "callchain.h"
#include "evsel.h"
#include "hashmap.h"
#include "hist.h"
#include "map.h"
#include "sample.h"
#include "sort.h"
#include "stack-table.h"
#include "symbol.h"

/* The samples that have one entry and, as far as the report can tell, one call chain. */
struct stack_count {
	struct hist_entry *he;
	size_t nr;
	struct stack_frame **frames;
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
};

static size_t stack_count__hash(long key, void *ctx __maybe_unused)
{
	const struct stack_count *count = (void *)key;
	size_t hash = (uintptr_t)count->he;

	for (size_t i = 0; i < count->nr; i++)
		hash = hash * 33 + (uintptr_t)count->frames[i];
	return hash;
}

static bool stack_count__equal(long key_a, long key_b, void *ctx __maybe_unused)
{
	const struct stack_count *a = (void *)key_a, *b = (void *)key_b;

	return a->he == b->he && a->nr == b->nr &&
	       !memcmp(a->frames, b->frames, a->nr * sizeof(*a->frames));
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
	INIT_LIST_HEAD(&counts->list);
	counts->table = stack_table__new(/*free_priv=*/NULL);
	if (!counts->table)
		zfree(&counts);
	return counts;
}

static void stack_counts__clear(struct stack_counts *counts)
{
	struct stack_count *count, *next;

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

int stack_counts__flush(struct stack_counts *counts)
{
	struct stack_count *count;
	int err = 0;

	list_for_each_entry(count, &counts->list, node) {
		struct he_stat stat = {
			.period = count->period,
			.latency = count->latency,
			.nr_events = count->nr_events,
		};

		err = callchain_cursor__fill(get_tls_callchain_cursor(), count->he->thread,
					     count->frames, count->nr) ?:
		      hist_entry__add_callers(count->he, &stat);
		if (err)
			break;
	}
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

static struct stack_count *stack_counts__findnew(struct stack_counts *counts,
						 struct hist_entry *he, struct stack *stack)
{
	struct stack_count *count = stack->priv;
	struct stack_count key = { .he = he, .nr = stack->nr, .frames = stack->frames, };
	size_t size = stack->nr * sizeof(*stack->frames);

	if (count && count->he == he)
		return count;

	for (size_t i = 0; i < stack->nr; i++) {
		struct stack_frame *frame = stack->frames[i];

		if (!frame->priv)
			frame->priv = stack_counts__alike(counts, frame, he);
		stack->frames[i] = frame->priv;
	}

	if (!hashmap__find(&counts->index, &key, &count)) {
		count = malloc(sizeof(*count) + size);
		if (!count)
			return NULL;

		*count = key;
		count->frames = memcpy(count + 1, stack->frames, size);
		if (hashmap__add(&counts->index, count, count)) {
			free(count);
			return NULL;
		}
		list_add_tail(&count->node, &counts->list);
		stack_table__charge(counts->table, sizeof(*count) + size);
	}
	stack->priv = count;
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
	struct stack *stack;
	int err = 0;

	if (!hist_entry_iter__can_count(iter))
		return hist_entry_iter__add(iter, al, max_stack, arg);

	stack = stack_table__findnew(counts->table, al, sample, max_stack);
	if (IS_ERR(stack))
		return PTR_ERR(stack);

	iter->he = hists__add_entry(hists, al, stack->parent, /*bi=*/NULL, /*mi=*/NULL,
				    /*ki=*/NULL, sample, /*sample_self=*/true);
	count = iter->he ? stack_counts__findnew(counts, iter->he, stack) : NULL;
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
