/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_TABLE_H
#define __PERF_KERNEL_SYMBOLS_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/refcount.h>
#include <linux/types.h>

#include "../kallsyms-layout.h"

struct kallsyms_entry;

/* The index of no symbol. */
#define SYMTAB_NONE	0xffffffffU
/* The type of a nameless entry that only ends the symbol before it. */
#define SYMTAB_GAP	'-'

/**
 * struct module_sizes - What tells a stripped module from the same build with all symbols.
 * @core: The memory that it takes, in whole pages, with its symbols.
 * @symtab: The size of its .symtab, which only root can see.
 *
 * Either is 0 if it is not known.
 */
struct module_sizes {
	u64 core, symtab;
};

static inline bool module_sizes__exceed(const struct module_sizes *a, const struct module_sizes *b)
{
	return a->core > b->core || a->symtab > b->symtab;
}

/**
 * struct symtab_header - The fixed-size part of a table, as it is cached.
 * @bounds: The offset of each enum kallsyms_bound, whatever its type letter.
 * @module: In place of @bounds, how large the module was that a table was made from.
 * @has_bounds: A bit for each of @bounds that the kernel lists.
 * @nr: The number of symbols.
 * @nr_buckets: The size of the hash table of names.
 * @strings_size: The number of bytes that the names take.
 */
struct symtab_header {
	union {
		u64 bounds[KALLSYMS_NR_BOUNDS];
		struct module_sizes module;
	};
	u32 has_bounds;
	u32 nr;
	u32 nr_buckets;
	u32 strings_size;
};

/**
 * struct kernel_symtab - Symbols sorted by address, and then by file order.
 * @refcnt: The references. A finished table never changes, so threads share it.
 * @base: The page-aligned address that the offsets count from.
 * @base_is_guess: For a module, says that @base is the page of its first
 *                 function, because the module's own start was not known.
 * @header: The bounds, and the sizes of the arrays below.
 * @offsets: For each symbol, its address less @base.
 * @names: For each symbol, where its name is in @strings. Rises in file order.
 * @next: For each symbol, the next in its bucket, or SYMTAB_NONE.
 * @buckets: For each hash of a name, the first symbol, or SYMTAB_NONE.
 * @types: For each symbol, its type letter.
 * @strings: The names, each ending in a NUL.
 * @has_owners: Whether each name is followed by its owner, such as "[xfs]".
 * @block: If not NULL, the one allocation that holds all of the arrays.
 * @mapped_size: If not 0, the size of @block, which is then a mapping of a file.
 * @allocated: How many symbols fit in the arrays while the table is built.
 * @strings_allocated: How many bytes fit in @strings.
 * @unsorted: Whether the symbols were added out of address order.
 *
 * Only @base differs from boot to boot. Symbols that perf never shows, by
 * their type or their name, are left out.
 */
struct kernel_symtab {
	refcount_t refcnt;
	u64 base;
	bool base_is_guess;
	struct symtab_header header;
	u64 *offsets;
	u32 *names;
	u32 *next;
	u32 *buckets;
	char *types;
	char *strings;
	bool has_owners;
	void *block;
	size_t mapped_size;
	size_t allocated;
	size_t strings_allocated;
	bool unsorted;
};

/**
 * enum symtab_access - How to get at a table that is in a file.
 * @SYMTAB_READ: Copy it, so that nothing that happens to the file matters.
 * @SYMTAB_MAP: Map it, which is much faster. Use it only briefly, as SIGBUS comes if
 *                someone truncates the file meanwhile. perf itself only replaces it.
 */
enum symtab_access {
	SYMTAB_READ,
	SYMTAB_MAP,
};

/**
 * struct placed_symtab - A table, and where its symbols were in a recording.
 * @table: The symbols. The holder of this struct has a reference.
 * @bias: What to add to an address of the table to get the recorded one.
 * @end: The recorded address at which the last symbol ends.
 * @partial: Whether the table has only the symbols that samples hit.
 */
struct placed_symtab {
	struct kernel_symtab *table;
	u64 bias, end;
	bool partial;
};

struct kernel_symtab *kernel_symtab__new(bool has_owners);
struct kernel_symtab *kernel_symtab__get(struct kernel_symtab *table);
void kernel_symtab__put(struct kernel_symtab *table);

/* Appends a symbol, in any order. Returns 0 or -ENOMEM. */
int kernel_symtab__add(struct kernel_symtab *table, const struct kallsyms_entry *entry);

/**
 * kernel_symtab__finish() - Sort and index the symbols, so that they can be searched.
 * @table: A table that all symbols have been added to.
 * @origin: The address whose page becomes the base.
 * @low: Symbols below this address are dropped.
 * @high: Symbols above this address are dropped.
 *
 * Return: 0 or -ENOMEM.
 */
int kernel_symtab__finish(struct kernel_symtab *table, u64 origin, u64 low, u64 high);

static inline u32 kernel_symtab__nr(const struct kernel_symtab *table)
{
	return table->header.nr;
}

static inline u64 kernel_symtab__addr(const struct kernel_symtab *table, u32 idx)
{
	return table->base + table->offsets[idx];
}

static inline const char *kernel_symtab__name(const struct kernel_symtab *table, u32 idx)
{
	return table->strings + table->names[idx];
}

static inline char kernel_symtab__type(const struct kernel_symtab *table, u32 idx)
{
	return table->types[idx];
}

/* Returns a symbol's owner, such as "[xfs]" or "[bpf]", or "" if it has none. */
const char *kernel_symtab__owner(const struct kernel_symtab *table, u32 idx);

/*
 * Returns where a symbol ends. kallsyms has no sizes, so that is at the next
 * symbol. The last one of an owner ends with the page that it starts in, as
 * the following page can be anyone's.
 */
u64 kernel_symtab__end(const struct kernel_symtab *table, u32 idx);

/* Returns how many symbols start below an address. */
u32 kernel_symtab__count_below(const struct kernel_symtab *table, u64 addr);

/*
 * Returns the index of the lowest symbol called @name, or of the next one after
 * the previous result @prev. SYMTAB_NONE both starts and ends the search.
 */
u32 kernel_symtab__find_name(const struct kernel_symtab *table, const char *name, u32 prev);

#define kernel_symtab__for_each_named(table, name, idx)			\
	for (idx = SYMTAB_NONE;						\
	     (idx = kernel_symtab__find_name(table, name, idx)) != SYMTAB_NONE;)

/* These set *addr and return true if the table has the symbol. */
bool kernel_symtab__bound(const struct kernel_symtab *table, enum kallsyms_bound bound,
			  u64 *addr);
bool kernel_symtab__lookup(const struct kernel_symtab *table, const char *name, u64 *addr);

/* Sets the bounds of @layout to the table's, plus @bias. */
void kernel_symtab__layout(const struct kernel_symtab *table, u64 bias,
			   struct kallsyms_layout *layout);

/* Finds the reference symbol, _text or else _stext. Returns its name, or NULL. */
const char *kernel_symtab__reference(const struct kernel_symtab *table, u64 *addr);

#endif /* __PERF_KERNEL_SYMBOLS_TABLE_H */
