// SPDX-License-Identifier: GPL-2.0
#include "table.h"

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

#include "../symbol.h"

bool kernel_symtab__bound(const struct kernel_symtab *table, enum kallsyms_bound bound,
			  u64 *addr)
{
	if (!(table->header.has_bounds & 1U << bound))
		return false;

	*addr = table->base + table->header.bounds[bound];
	return true;
}

void kernel_symtab__layout(const struct kernel_symtab *table, u64 bias,
			   struct kallsyms_layout *layout)
{
	layout->has_bounds = table->header.has_bounds;
	for (enum kallsyms_bound bound = 0; bound < KALLSYMS_NR_BOUNDS; bound++) {
		if (kernel_symtab__bound(table, bound, &layout->bounds[bound]))
			layout->bounds[bound] += bias;
	}
}

const char *kernel_symtab__reference(const struct kernel_symtab *table, u64 *addr)
{
	struct kallsyms_layout layout = {};

	kernel_symtab__layout(table, /*bias=*/0, &layout);
	return kallsyms_layout__start(&layout, addr);
}

struct kernel_symtab *kernel_symtab__new(bool has_owners)
{
	struct kernel_symtab *table = zalloc(sizeof(*table));

	if (table) {
		refcount_set(&table->refcnt, 1);
		table->has_owners = has_owners;
	}
	return table;
}

struct kernel_symtab *kernel_symtab__get(struct kernel_symtab *table)
{
	if (table)
		refcount_inc(&table->refcnt);
	return table;
}

void kernel_symtab__put(struct kernel_symtab *table)
{
	if (!table || !refcount_dec_and_test(&table->refcnt))
		return;

	if (table->mapped_size) {
		munmap(table->block, table->mapped_size);
	} else if (table->block) {
		free(table->block);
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

static bool kernel_symtab__make_room(struct kernel_symtab *table, size_t bytes)
{
	size_t size;

	if (table->header.nr == table->allocated) {
		size = table->allocated * 2 ?: 64;
		if (!resize(table->offsets, size) || !resize(table->names, size) ||
		    !resize(table->types, size))
			return false;
		table->allocated = size;
	}

	size = table->header.strings_size + bytes;
	if (size > table->strings_allocated) {
		if (!resize(table->strings, size * 2))
			return false;
		table->strings_allocated = size * 2;
	}
	return true;
}

static void kernel_symtab__add_string(struct kernel_symtab *table, const char *str, size_t size)
{
	memcpy(table->strings + table->header.strings_size, str, size);
	table->header.strings_size += size;
}

int kernel_symtab__add(struct kernel_symtab *table, const struct kallsyms_entry *entry)
{
	enum kallsyms_bound bound = kallsyms__bound(entry->name, entry->type);
	struct symtab_header *header = &table->header;
	const char *owner = entry->owner ?: "";
	size_t owner_size = table->has_owners ? strlen(owner) + 1 : 0;
	size_t size = entry->name_len + 1;
	u32 idx = header->nr;

	if (bound < KALLSYMS_NR_BOUNDS && !entry->owner && !(header->has_bounds & 1U << bound)) {
		header->has_bounds |= 1U << bound;
		header->bounds[bound] = entry->addr;
	}

	if (entry->type != SYMTAB_GAP && !kallsyms__is_shown(entry->type, entry->name))
		return 0;

	if (!kernel_symtab__make_room(table, size + owner_size))
		return -ENOMEM;

	/* Where each function follows its __pfx_ or __cfi_ symbol, they share a string. */
	if (idx && !owner_size && header->strings_size - table->names[idx - 1] > size &&
	    !memcmp(table->strings + header->strings_size - size, entry->name, size)) {
		table->names[idx] = header->strings_size - size;
	} else {
		table->names[idx] = header->strings_size;
		kernel_symtab__add_string(table, entry->name, size);
		kernel_symtab__add_string(table, owner, owner_size);
	}

	table->offsets[idx] = entry->addr;
	table->types[idx] = entry->type;
	table->unsorted |= idx && entry->addr < table->offsets[idx - 1];
	header->nr++;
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

static int kernel_symtab__sort(struct kernel_symtab *table)
{
	u32 nr = table->header.nr;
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

/* Hashes the first, middle and last 8 bytes, in a quarter of the time for all bytes. */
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

static u32 *kernel_symtab__bucket(const struct kernel_symtab *table, const char *name)
{
	u64 hash = name__hash(arch__normalize_symbol_name(name));

	return &table->buckets[hash * table->header.nr_buckets >> 32];
}

int kernel_symtab__finish(struct kernel_symtab *table, u64 origin, u64 low, u64 high)
{
	struct symtab_header *header = &table->header;
	u32 nr = 0;

	if (table->unsorted && kernel_symtab__sort(table))
		return -ENOMEM;

	table->base = round_down(origin, SZ_4K);
	for (enum kallsyms_bound bound = 0; bound < KALLSYMS_NR_BOUNDS; bound++) {
		if (header->has_bounds & 1U << bound)
			header->bounds[bound] -= table->base;
	}

	for (u32 i = 0; i < header->nr; i++) {
		if (table->offsets[i] < low || table->offsets[i] > high)
			continue;
		table->offsets[nr] = table->offsets[i] - table->base;
		table->names[nr] = table->names[i];
		table->types[nr++] = table->types[i];
	}
	header->nr = nr;

	/* Chains rather than probing: some names occur thousands of times. */
	header->nr_buckets = nr / 4 + 1;
	if (!resize(table->next, nr + 1) || !resize(table->buckets, header->nr_buckets))
		return -ENOMEM;

	memset(table->buckets, 0xff, header->nr_buckets * sizeof(*table->buckets));
	while (nr--) {
		u32 *bucket = kernel_symtab__bucket(table, kernel_symtab__name(table, nr));

		table->next[nr] = *bucket;
		*bucket = nr;
	}
	return 0;
}

const char *kernel_symtab__owner(const struct kernel_symtab *table, u32 idx)
{
	const char *name = kernel_symtab__name(table, idx);

	return table->has_owners ? name + strlen(name) + 1 : "";
}

u32 kernel_symtab__count_below(const struct kernel_symtab *table, u64 addr)
{
	u32 low = 0, high = table->header.nr;

	while (low < high) {
		u32 mid = low + (high - low) / 2;

		if (kernel_symtab__addr(table, mid) < addr)
			low = mid + 1;
		else
			high = mid;
	}
	return low;
}

u64 kernel_symtab__end(const struct kernel_symtab *table, u32 idx)
{
	u64 start = kernel_symtab__addr(table, idx);
	u64 end = round_up(start + 1, SZ_4K);
	u32 next = idx + 1;

	if (table->types[idx] == SYMTAB_GAP)
		return start;
	if (end < start)
		end = ~0ULL;
	if (next < table->header.nr && kernel_symtab__addr(table, next) == start)
		next = kernel_symtab__count_below(table, start + 1);
	if (next <= idx || next == table->header.nr)
		return end;

	if (strcmp(kernel_symtab__owner(table, next - 1), kernel_symtab__owner(table, next)))
		return min(end, kernel_symtab__addr(table, next));
	return kernel_symtab__addr(table, next);
}

u32 kernel_symtab__find_name(const struct kernel_symtab *table, const char *name, u32 prev)
{
	u32 idx = prev == SYMTAB_NONE ? *kernel_symtab__bucket(table, name) : table->next[prev];

	while (idx != SYMTAB_NONE &&
	       arch__compare_symbol_names(kernel_symtab__name(table, idx), name))
		idx = table->next[idx];
	return idx;
}

bool kernel_symtab__lookup(const struct kernel_symtab *table, const char *name, u64 *addr)
{
	enum kallsyms_bound bound = kallsyms__bound(name, 'T');
	u32 idx;

	if (bound < KALLSYMS_NR_BOUNDS)
		return kernel_symtab__bound(table, bound, addr);

	idx = kernel_symtab__find_name(table, name, SYMTAB_NONE);
	if (idx != SYMTAB_NONE)
		*addr = kernel_symtab__addr(table, idx);
	return idx != SYMTAB_NONE;
}
