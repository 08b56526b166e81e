// SPDX-License-Identifier: GPL-2.0
/*
 * A stack is found by the addresses in the sample and the generations of the
 * maps, without being resolved. Each has one slot, and a new stack takes it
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

/* Where the addresses of a call chain are looked up. */
struct stack_context {
	struct machine *machine;
	u64 kernel_generation, user_generation;
};

/* A stack, and what it was resolved from. The frames follow the addresses. */
struct stack_entry {
	struct stack stack;
	struct stack_context context;
	size_t size, nr_ips;
	u64 ips[];
};

struct stack_table {
	struct stack_entry *slots[1 << SLOT_BITS];
	/* For a stack that takes more than its addresses to resolve. */
	struct stack_entry *unkeyed;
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

	for (size_t i = 0; table->size && i < ARRAY_SIZE(table->slots); i++) {
		if (table->slots[i])
			zfree(&table->slots[i]);
	}
	zfree(&table->unkeyed);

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

/* Puts the call chain of @cursor into a slot, with room for @nr_ips addresses. */
static int stack_table__store(struct stack_table *table, struct stack_entry **slot,
			      struct callchain_cursor *cursor, size_t nr_ips)
{
	size_t size = sizeof(**slot) + nr_ips * sizeof(u64) + cursor->nr * sizeof(void *);
	struct stack_entry *entry = *slot;
	struct callchain_cursor_node *node;

	if (!entry || entry->size < size) {
		table->size += size - (entry ? entry->size : 0);
		free(entry);
		*slot = entry = malloc(size);
		if (!entry)
			return -ENOMEM;
		entry->size = size;
	}
	entry->context.machine = NULL;
	entry->nr_ips = nr_ips;
	entry->stack = (struct stack) { .frames = (void *)&entry->ips[nr_ips], };

	for (callchain_cursor_commit(cursor); (node = callchain_cursor_current(cursor));
	     callchain_cursor_advance(cursor)) {
		struct stack_frame *frame = stack_table__findnew_frame(table, node);

		if (!frame)
			return -ENOMEM;
		entry->stack.frames[entry->stack.nr++] = frame;
	}
	return 0;
}

static struct stack_entry **stack_table__slot(struct stack_table *table,
					      const struct stack_context *context,
					      const struct ip_callchain *chain)
{
	u64 hash = context->user_generation;

	for (u64 i = 0; i < chain->nr; i++)
		hash = hash * 33 + chain->ips[i];
	return &table->slots[hash_64(hash, SLOT_BITS)];
}

static bool stack_entry__is_for(const struct stack_entry *entry,
				const struct stack_context *context,
				const struct ip_callchain *chain)
{
	return entry && entry->context.machine == context->machine &&
	       entry->context.kernel_generation == context->kernel_generation &&
	       entry->context.user_generation == context->user_generation &&
	       entry->nr_ips == chain->nr &&
	       !memcmp(entry->ips, chain->ips, chain->nr * sizeof(u64));
}

bool perf_sample__has_plain_callchain(const struct perf_sample *sample)
{
	return sample->callchain && !sample->branch_stack && !sample->deferred_callchain;
}

static u64 machine__nr_unresolved(const struct machine *machine)
{
	const struct unresolved *unresolved = &machine->unresolved;

	return unresolved->nr_image + unresolved->nr_module + unresolved->nr_other;
}

struct stack *stack_table__findnew(struct stack_table *table, struct addr_location *al,
				   struct perf_sample *sample, int max_stack)
{
	struct maps *maps = thread__maps(al->thread);
	struct machine *machine = maps__machine(maps);
	const struct stack_context context = {
		.machine = machine,
		.kernel_generation = maps__generation(machine__kernel_maps(machine)),
		.user_generation = maps__generation(maps),
	};
	const struct ip_callchain *chain = sample->callchain;
	struct stack_entry **slot = stack_table__slot(table, &context, chain);
	u64 nr_unresolved = machine__nr_unresolved(machine);
	struct callchain_cursor *cursor;
	struct symbol *parent = NULL;
	/* An unwinder reads the registers, and --ignore-callees changes @al. */
	bool keyed = !sample->user_regs && !have_ignore_callees;
	int err;

	if (keyed && stack_entry__is_for(*slot, &context, chain)) {
		table->limit = min_t(size_t, table->limit + chain->nr * BYTES_PER_REPEAT,
				     MAX_LIMIT);
		return &(*slot)->stack;
	}

	cursor = get_tls_callchain_cursor();
	err = thread__resolve_callchain(al->thread, cursor, sample, &parent, al, max_stack);
	if (err)
		return ERR_PTR(err < 0 ? err : -EINVAL);

	/* An unresolved kernel address is to be counted each time. */
	keyed = keyed && machine__nr_unresolved(machine) == nr_unresolved;
	if (!keyed)
		slot = &table->unkeyed;

	err = stack_table__store(table, slot, cursor, keyed ? chain->nr : 0);
	if (err)
		return ERR_PTR(err);

	(*slot)->stack.parent = parent;
	(*slot)->context = context;
	memcpy((*slot)->ips, chain->ips, (*slot)->nr_ips * sizeof(u64));
	return &(*slot)->stack;
}

int callchain_cursor__fill(struct callchain_cursor *cursor, struct thread *thread,
			   struct stack_frame * const *frames, size_t nr)
{
	if (!cursor)
		return -ENOMEM;

	callchain_cursor_rewind(cursor, thread);
	for (size_t i = 0; i < nr; i++) {
		const struct stack_frame *frame = frames[i];
		struct map_symbol ms = { .thread = thread, .map = frame->map, .sym = frame->sym, };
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
