// SPDX-License-Identifier: GPL-2.0
#include "kallsyms-table.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/hash.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/zalloc.h>
#include <sys/mman.h>
#include <symbol/kallsyms-read.h>
#include <symbol/kallsyms.h>

#include "symbol.h"

static const char * const mark_names[KALLSYMS_NR_MARKS] = {
	[KALLSYMS_TEXT]			= "_text",
	[KALLSYMS_STEXT]		= "_stext",
	[KALLSYMS_ETEXT]		= "_etext",
	[KALLSYMS_EDATA]		= "_edata",
	[KALLSYMS_ENTRY_TRAMPOLINE]	= "_entry_trampoline",
};

static enum kallsyms_mark mark_by_name(const char *name)
{
	enum kallsyms_mark mark = 0;

	if (name[0] != '_' || name[1] == '_')
		return KALLSYMS_NR_MARKS;

	while (mark < KALLSYMS_NR_MARKS && strcmp(name, mark_names[mark]))
		mark++;
	return mark;
}

enum kallsyms_mark kallsyms_entry__mark(const struct kallsyms_entry *entry)
{
	enum kallsyms_mark mark = entry->owner ? KALLSYMS_NR_MARKS : mark_by_name(entry->name);

	/* An anchor must be one that kallsyms__get_function_start() finds. */
	if (mark <= KALLSYMS_STEXT && !kallsyms__is_function(entry->type) && entry->type != 'A')
		return KALLSYMS_NR_MARKS;
	return mark;
}

bool kallsyms_table__mark(const struct kallsyms_table *table, enum kallsyms_mark mark, u64 *addr)
{
	if (!(table->shape.has_marks & 1U << mark))
		return false;

	*addr = table->base + table->shape.marks[mark];
	return true;
}

const char *kallsyms_table__anchor(const struct kallsyms_table *table, u64 *addr)
{
	for (enum kallsyms_mark mark = KALLSYMS_TEXT; mark <= KALLSYMS_STEXT; mark++) {
		if (kallsyms_table__mark(table, mark, addr))
			return mark_names[mark];
	}
	return NULL;
}

struct kallsyms_table *kallsyms_table__new(bool has_owners)
{
	struct kallsyms_table *table = zalloc(sizeof(*table));

	if (table) {
		refcount_set(&table->refcnt, 1);
		table->has_owners = has_owners;
	}
	return table;
}

struct kallsyms_table *kallsyms_table__get(struct kallsyms_table *table)
{
	if (table)
		refcount_inc(&table->refcnt);
	return table;
}

void kallsyms_table__put(struct kallsyms_table *table)
{
	if (!table || !refcount_dec_and_test(&table->refcnt))
		return;

	if (table->mapping) {
		munmap(table->mapping, table->mapping_size);
	} else {
		free(table->offsets);
		free(table->names);
		free(table->next);
		free(table->buckets);
		free(table->types);
		free(table->strings);
	}
	free(table);
}

#define resize(array, nr) ({						\
	void *__new = reallocarray(array, nr, sizeof(*(array)));	\
									\
	if (__new)							\
		(array) = __new;					\
	__new != NULL;							\
})

static bool kallsyms_table__make_room(struct kallsyms_table *table, size_t bytes)
{
	size_t size;

	if (table->shape.nr == table->allocated) {
		size = table->allocated * 2 ?: 64;
		if (!resize(table->offsets, size) || !resize(table->names, size) ||
		    !resize(table->types, size))
			return false;
		table->allocated = size;
	}

	size = table->shape.strings_size + bytes;
	if (size > table->strings_allocated) {
		if (!resize(table->strings, size * 2))
			return false;
		table->strings_allocated = size * 2;
	}
	return true;
}

static void kallsyms_table__add_string(struct kallsyms_table *table, const char *str, size_t size)
{
	memcpy(table->strings + table->shape.strings_size, str, size);
	table->shape.strings_size += size;
}

int kallsyms_table__add(struct kallsyms_table *table, const struct kallsyms_entry *entry)
{
	enum kallsyms_mark mark = kallsyms_entry__mark(entry);
	struct kallsyms_shape *shape = &table->shape;
	const char *owner = entry->owner ?: "";
	size_t owner_size = table->has_owners ? strlen(owner) + 1 : 0;
	size_t size = entry->name_len + 1;
	u32 idx = shape->nr;

	if (mark < KALLSYMS_NR_MARKS && !(shape->has_marks & 1U << mark)) {
		shape->has_marks |= 1U << mark;
		shape->marks[mark] = entry->addr;
	}

	if (!kallsyms__is_shown(entry->type, entry->name))
		return 0;

	if (!kallsyms_table__make_room(table, size + owner_size))
		return -ENOMEM;

	/* Where each function follows its __pfx_ or __cfi_ symbol, they share a string. */
	if (idx && !owner_size && shape->strings_size - table->names[idx - 1] > size &&
	    !memcmp(table->strings + shape->strings_size - size, entry->name, size)) {
		table->names[idx] = shape->strings_size - size;
	} else {
		table->names[idx] = shape->strings_size;
		kallsyms_table__add_string(table, entry->name, size);
		kallsyms_table__add_string(table, owner, owner_size);
	}

	table->offsets[idx] = entry->addr;
	table->types[idx] = entry->type;
	table->unsorted |= idx && entry->addr < table->offsets[idx - 1];
	shape->nr++;
	return 0;
}

struct row {
	u64 addr;
	u32 name;
	char type;
};

static int row__cmp(const void *va, const void *vb)
{
	const struct row *a = va, *b = vb;

	if (a->addr != b->addr)
		return a->addr < b->addr ? -1 : 1;
	return a->name < b->name ? -1 : a->name > b->name;
}

static int kallsyms_table__sort(struct kallsyms_table *table)
{
	u32 nr = table->shape.nr;
	struct row *rows = calloc(nr, sizeof(*rows));

	if (!rows)
		return -ENOMEM;

	for (u32 i = 0; i < nr; i++)
		rows[i] = (struct row) { table->offsets[i], table->names[i], table->types[i] };

	qsort(rows, nr, sizeof(*rows), row__cmp);

	for (u32 i = 0; i < nr; i++) {
		table->offsets[i] = rows[i].addr;
		table->names[i] = rows[i].name;
		table->types[i] = rows[i].type;
	}
	free(rows);
	return 0;
}

/* Three words of a name tell enough, and cost a quarter of hashing each byte. */
static u32 name__hash(const char *name)
{
	size_t len = strlen(name);
	u64 words[3] = {}, hash = len;

	if (len < sizeof(u64)) {
		memcpy(words, name, len);
	} else {
		memcpy(&words[0], name, sizeof(u64));
		memcpy(&words[1], name + (len - sizeof(u64)) / 2, sizeof(u64));
		memcpy(&words[2], name + len - sizeof(u64), sizeof(u64));
	}

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		hash = ((hash ^ hash >> 32) + words[i]) * GOLDEN_RATIO_64;
	return hash >> 32;
}

static u32 *kallsyms_table__bucket(const struct kallsyms_table *table, const char *name)
{
	u64 hash = name__hash(arch__normalize_symbol_name(name));

	return &table->buckets[hash * table->shape.nr_buckets >> 32];
}

int kallsyms_table__finish(struct kallsyms_table *table, u64 origin, u64 low, u64 high)
{
	struct kallsyms_shape *shape = &table->shape;
	u32 nr = 0;

	if (table->unsorted && kallsyms_table__sort(table))
		return -ENOMEM;

	table->base = round_down(origin, SZ_4K);
	for (enum kallsyms_mark mark = 0; mark < KALLSYMS_NR_MARKS; mark++) {
		if (shape->has_marks & 1U << mark)
			shape->marks[mark] -= table->base;
	}

	for (u32 i = 0; i < shape->nr; i++) {
		if (table->offsets[i] < low || table->offsets[i] > high)
			continue;
		table->offsets[nr] = table->offsets[i] - table->base;
		table->names[nr] = table->names[i];
		table->types[nr++] = table->types[i];
	}
	shape->nr = nr;

	/* Chains rather than probing: some names occur thousands of times. */
	shape->nr_buckets = nr / 4 + 1;
	if (!resize(table->next, nr + 1) || !resize(table->buckets, shape->nr_buckets))
		return -ENOMEM;

	memset(table->buckets, 0xff, shape->nr_buckets * sizeof(*table->buckets));
	while (nr--) {
		u32 *bucket = kallsyms_table__bucket(table, kallsyms_table__name(table, nr));

		table->next[nr] = *bucket;
		*bucket = nr;
	}
	return 0;
}

const char *kallsyms_table__owner(const struct kallsyms_table *table, u32 idx)
{
	const char *name = kallsyms_table__name(table, idx);

	return table->has_owners ? name + strlen(name) + 1 : "";
}

u32 kallsyms_table__count_below(const struct kallsyms_table *table, u64 addr)
{
	u32 low = 0, high = table->shape.nr;

	while (low < high) {
		u32 mid = low + (high - low) / 2;

		if (kallsyms_table__addr(table, mid) < addr)
			low = mid + 1;
		else
			high = mid;
	}
	return low;
}

u64 kallsyms_table__end(const struct kallsyms_table *table, u32 idx)
{
	u64 start = kallsyms_table__addr(table, idx);
	u64 end = round_up(start + SZ_4K, SZ_4K);
	u32 next = idx + 1;

	if (end < start)
		end = ~0ULL;
	if (next < table->shape.nr && kallsyms_table__addr(table, next) == start)
		next = kallsyms_table__count_below(table, start + 1);
	if (next <= idx || next == table->shape.nr)
		return end;

	if (strcmp(kallsyms_table__owner(table, next - 1), kallsyms_table__owner(table, next)))
		return min(end, kallsyms_table__addr(table, next));
	return kallsyms_table__addr(table, next);
}

u32 kallsyms_table__find_name(const struct kallsyms_table *table, const char *name, u32 prev)
{
	u32 idx = prev == KALLSYMS_NONE ? *kallsyms_table__bucket(table, name) : table->next[prev];

	while (idx != KALLSYMS_NONE &&
	       arch__compare_symbol_names(kallsyms_table__name(table, idx), name))
		idx = table->next[idx];
	return idx;
}

bool kallsyms_table__lookup(const struct kallsyms_table *table, const char *name, u64 *addr)
{
	enum kallsyms_mark mark = mark_by_name(name);
	u32 idx;

	if (mark < KALLSYMS_NR_MARKS)
		return kallsyms_table__mark(table, mark, addr);

	idx = kallsyms_table__find_name(table, name, KALLSYMS_NONE);
	if (idx != KALLSYMS_NONE)
		*addr = kallsyms_table__addr(table, idx);
	return idx != KALLSYMS_NONE;
}
