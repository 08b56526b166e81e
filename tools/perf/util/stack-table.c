// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel's part of a call chain and the user's are kept apart, as all
 * processes share the former. A part is found by its addresses and the generation
 * of its maps, without being resolved. Each has one slot, and a new part takes it
 * over: most of those that it displaces are of processes that have ended.
 */
#include "stack-table.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/err.h>
#include <linux/hash.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/zalloc.h>

#include "addr_location.h"
#include "callchain.h"
#include "kernel-symbols/naming.h"
#include "event.h"
#include "hashmap.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "sample.h"
#include "sort.h"
#include "thread.h"

/* A table earns its memory: the limit rises by this much for each frame that comes again. */
#define BYTES_PER_REPEAT	8
#define MIN_LIMIT		SZ_1M
#define MAX_LIMIT		SZ_4M
/* What malloc() and a hashmap take for each object. */
#define OVERHEAD		64
#define SLOT_BITS		14

/* The longest call chain that is split. */
#define MAX_IPS			(PERF_MAX_STACK_DEPTH + 2)

/* What a part is resolved from. The first address is that of its context. */
struct part_key {
	struct machine *machine;
	u64 generation;
	size_t nr;
	const u64 *ips;
};

/* The frames follow the addresses. */
struct part_entry {
	struct stack_part part;
	struct part_key key;
	size_t size;
	u64 ips[];
};

/* The index of each context in the arrays below. */
enum { KERNEL, USER };

struct stack_table {
	struct part_entry *slots[1 << SLOT_BITS][STACK_PARTS];
	/* For a part that takes more than its addresses to resolve. */
	struct part_entry *unkeyed[STACK_PARTS];
	struct stack_part empty;
	struct hashmap frames;
	void (*free_priv)(void *priv);
	size_t size, limit;
};

static size_t stack_frame__hash(long key, void *ctx __maybe_unused)
{
	const struct stack_frame *frame = (void *)key;

	return frame->ip + (uintptr_t)frame->sym;
}

static bool stack_frame__equal(long key_a, long key_b, void *ctx __maybe_unused)
{
	const struct stack_frame *a = (void *)key_a, *b = (void *)key_b;

	return a->ip == b->ip && a->sym == b->sym && RC_CHK_EQUAL(a->map, b->map) &&
	       a->srcline == b->srcline && a->kernel == b->kernel &&
	       a->return_address == b->return_address;
}

struct stack_table *stack_table__new(void (*free_priv)(void *priv))
{
	struct stack_table *table = zalloc(sizeof(*table));

	if (table) {
		hashmap__init(&table->frames, stack_frame__hash, stack_frame__equal, NULL);
		table->free_priv = free_priv;
		table->limit = MIN_LIMIT;
	}
	return table;
}

void stack_table__clear(struct stack_table *table)
{
	struct hashmap_entry *entry;
	size_t bucket;

	for (int context = KERNEL; table->size && context <= USER; context++) {
		for (size_t i = 0; i < ARRAY_SIZE(table->slots); i++) {
			if (table->slots[i][context])
				zfree(&table->slots[i][context]);
		}
		zfree(&table->unkeyed[context]);
	}
	table->empty.priv = NULL;

	hashmap__for_each_entry(&table->frames, entry, bucket) {
		struct stack_frame *frame = entry->pvalue;

		map__put(frame->map);
		if (table->free_priv)
			table->free_priv(frame->priv);
		free(frame);
	}
	hashmap__clear(&table->frames);
	table->size = 0;
}

void stack_table__delete(struct stack_table *table)
{
	if (!table)
		return;

	stack_table__clear(table);
	free(table);
}

void stack_table__charge(struct stack_table *table, size_t size)
{
	table->size += size + OVERHEAD;
}

bool stack_table__is_full(const struct stack_table *table)
{
	return table->size > table->limit;
}

static struct stack_frame *stack_table__findnew_frame(struct stack_table *table,
						      const struct callchain_cursor_node *node)
{
	struct stack_frame *frame, key = {
		.ip = node->ip,
		.map = node->ms.map,
		.sym = node->ms.sym,
		.srcline = node->srcline,
		.kernel = node->kernel,
		.return_address = node->return_address,
	};

	if (hashmap__find(&table->frames, &key, &frame))
		return frame;

	frame = malloc(sizeof(*frame));
	if (!frame)
		return NULL;

	*frame = key;
	if (hashmap__add(&table->frames, frame, frame)) {
		free(frame);
		return NULL;
	}
	frame->map = map__get(key.map);
	stack_table__charge(table, sizeof(*frame));
	return frame;
}

/* Puts the call chain of @cursor into a slot, under @key if that is not NULL. */
static struct stack_part *stack_table__store(struct stack_table *table, struct part_entry **slot,
					     const struct part_key *key,
					     struct callchain_cursor *cursor)
{
	size_t nr_ips = key ? key->nr : 0;
	size_t size = sizeof(**slot) + nr_ips * sizeof(u64) + cursor->nr * sizeof(void *);
	struct part_entry *entry = *slot;
	struct callchain_cursor_node *node;

	if (!entry || entry->size < size) {
		table->size += size - (entry ? entry->size : 0);
		free(entry);
		*slot = entry = malloc(size);
		if (!entry)
			return ERR_PTR(-ENOMEM);
		entry->size = size;
	}
	entry->key.nr = 0;
	entry->part = (struct stack_part) { .frames = (void *)&entry->ips[nr_ips], };

	for (callchain_cursor_commit(cursor); (node = callchain_cursor_current(cursor));
	     callchain_cursor_advance(cursor)) {
		struct stack_frame *frame = stack_table__findnew_frame(table, node);

		if (!frame)
			return ERR_PTR(-ENOMEM);
		entry->part.frames[entry->part.nr++] = frame;
	}

	if (key) {
		entry->key = *key;
		entry->key.ips = memcpy(entry->ips, key->ips, nr_ips * sizeof(u64));
	}
	return &entry->part;
}

static struct part_entry **stack_table__slot(struct stack_table *table, int context,
					     const struct part_key *key)
{
	u64 hash = key->generation;

	for (size_t i = 0; i < key->nr; i++)
		hash = hash * 33 + key->ips[i];
	return &table->slots[hash_64(hash, SLOT_BITS)][context];
}

static bool part_key__equal(const struct part_key *a, const struct part_key *b)
{
	return a->nr == b->nr && a->machine == b->machine && a->generation == b->generation &&
	       !memcmp(a->ips, b->ips, a->nr * sizeof(u64));
}

bool perf_sample__has_plain_callchain(const struct perf_sample *sample)
{
	return sample->callchain && !sample->branch_stack && !sample->deferred_callchain;
}

/* Resolves the call chain of @sample, and keeps it under @key if that is not NULL. */
static struct stack_part *stack_table__resolve(struct stack_table *table, int context,
					       const struct part_key *key, struct addr_location *al,
					       struct perf_sample *sample, int max_stack)
{
	struct machine *machine = maps__machine(thread__maps(al->thread));
	struct callchain_cursor *cursor = get_tls_callchain_cursor();
	u64 nr_unresolved = kernel_unresolved__nr(machine);
	struct part_entry **slot = &table->unkeyed[context];
	struct symbol *parent = NULL;
	struct stack_part *part;
	int err;

	err = thread__resolve_callchain(al->thread, cursor, sample, &parent, al, max_stack);
	if (err)
		return ERR_PTR(err < 0 ? err : -EINVAL);

	/* An unresolved kernel address is to be counted each time. */
	if (key && kernel_unresolved__nr(machine) == nr_unresolved)
		slot = stack_table__slot(table, context, key);
	else
		key = NULL;

	part = stack_table__store(table, slot, key, cursor);
	if (!IS_ERR(part))
		part->parent = parent;
	return part;
}

static struct stack_part *stack_table__findnew_part(struct stack_table *table, int context,
						    const u64 *ips, size_t nr,
						    struct addr_location *al,
						    struct perf_sample *sample, int max_stack)
{
	struct maps *maps = thread__maps(al->thread);
	struct machine *machine = maps__machine(maps);
	const struct part_key key = {
		.machine = machine,
		.generation = maps__generation(context == USER ? maps :
								 machine__kernel_maps(machine)),
		.nr = nr,
		.ips = ips,
	};
	/* An unwinder reads the registers. */
	bool keyed = context == KERNEL || !sample->user_regs;
	struct part_entry *entry = *stack_table__slot(table, context, &key);
	struct perf_sample half;
	u64 chain[1 + MAX_IPS];

	if (keyed && !nr)
		return &table->empty;

	if (keyed && entry && part_key__equal(&entry->key, &key)) {
		table->limit = min_t(size_t, table->limit + nr * BYTES_PER_REPEAT, MAX_LIMIT);
		return &entry->part;
	}

	chain[0] = nr;
	memcpy(&chain[1], ips, nr * sizeof(u64));
	half = *sample;
	half.callchain = (struct ip_callchain *)chain;
	if (keyed)
		half.user_regs = NULL;
	return stack_table__resolve(table, context, keyed ? &key : NULL, al, &half, max_stack);
}

/*
 * Returns where the user's part of a call chain starts, or -1 if the parts cannot
 * be resolved one by one: if the chain is cut short, is corrupt or has other contexts.
 */
static int ip_callchain__split(const struct ip_callchain *chain, int max_stack)
{
	int user = chain->nr;

#ifdef HAVE_SKIP_CALLCHAIN_IDX
	/* The entry to skip is found by its place in the whole. */
	max_stack = 0;
#endif
	if (chain->nr > MAX_IPS || (s64)chain->nr > max_stack)
		return -1;

	for (int i = chain->nr; i--;) {
		u64 ip = chain->ips[i];

		if (ip == PERF_CONTEXT_USER && user == (int)chain->nr)
			user = i;
		else if (i ? ip >= PERF_CONTEXT_MAX : ip != PERF_CONTEXT_KERNEL)
			return -1;
	}
	return user;
}

int stack_table__findnew(struct stack_table *table, struct addr_location *al,
			 struct perf_sample *sample, int max_stack, struct stack *stack)
{
	const struct ip_callchain *chain = sample->callchain;
	/* --ignore-callees drops frames of either part, and changes @al. */
	int split = have_ignore_callees ? -1 : ip_callchain__split(chain, max_stack);
	struct stack_part *kernel = &table->empty, *user;

	if (split < 0) {
		user = stack_table__resolve(table, USER, /*key=*/NULL, al, sample, max_stack);
	} else {
		kernel = stack_table__findnew_part(table, KERNEL, chain->ips, split, al, sample,
						   max_stack);
		user = stack_table__findnew_part(table, USER, chain->ips + split, chain->nr - split,
						 al, sample, max_stack);
	}

	stack->parts[callchain_param.order != ORDER_CALLEE] = kernel;
	stack->parts[callchain_param.order == ORDER_CALLEE] = user;
	return PTR_ERR_OR_ZERO(kernel) ?: PTR_ERR_OR_ZERO(user);
}

int callchain_cursor__append_frames(struct callchain_cursor *cursor,
				    struct stack_frame * const *frames, size_t nr)
{
	for (size_t i = 0; i < nr; i++) {
		const struct stack_frame *frame = frames[i];
		struct map_symbol ms = {
			.thread = cursor->thread,
			.map = frame->map,
			.sym = frame->sym,
		};
		struct callchain_cursor_node **node = cursor->last;

		if (callchain_cursor_append(cursor, frame->ip, &ms, /*branch=*/false,
					    /*flags=*/NULL, /*nr_loop_iter=*/0, /*iter_cycles=*/0,
					    /*branch_from=*/0, frame->srcline))
			return -ENOMEM;

		(*node)->kernel = frame->kernel;
		(*node)->return_address = frame->return_address;
	}
	return 0;
}
