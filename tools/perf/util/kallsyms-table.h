/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KALLSYMS_TABLE_H
#define __PERF_KALLSYMS_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/refcount.h>
#include <linux/types.h>

struct kallsyms_entry;

/**
 * enum kallsyms_mark - Symbols that describe the kernel's layout.
 * @KALLSYMS_TEXT: _text, which arm64 lists only with CONFIG_KALLSYMS_ALL.
 * @KALLSYMS_STEXT: _stext.
 * @KALLSYMS_ETEXT: _etext.
 * @KALLSYMS_EDATA: _edata, listed only with CONFIG_KALLSYMS_ALL.
 * @KALLSYMS_ENTRY_TRAMPOLINE: _entry_trampoline, the code that x86-64 kernels
 *                             with entry trampolines map once for each CPU.
 * @KALLSYMS_NR_MARKS: Their number.
 */
enum kallsyms_mark {
	KALLSYMS_TEXT,
	KALLSYMS_STEXT,
	KALLSYMS_ETEXT,
	KALLSYMS_EDATA,
	KALLSYMS_ENTRY_TRAMPOLINE,
	KALLSYMS_NR_MARKS,
};

#define KALLSYMS_NONE	0xffffffffU

/**
 * struct kallsyms_shape - The part of a table that is not an array.
 * @marks: Offsets of the marks, whatever their type.
 * @has_marks: A bit for each of @marks that is valid.
 * @nr: Number of symbols.
 * @nr_buckets: Size of the name index.
 * @strings_size: Bytes in the string block.
 */
struct kallsyms_shape {
	u64 marks[KALLSYMS_NR_MARKS];
	u32 has_marks;
	u32 nr;
	u32 nr_buckets;
	u32 strings_size;
};

/**
 * struct kallsyms_table - Symbols sorted by address, and then by file order.
 * @refcnt: A finished table never changes, so threads can share it.
 * @base: What the offsets count from: the start of a page.
 * @base_is_guess: For a module, that @base is the page of its first function, as
 *                 the module's own start was not known.
 * @shape: Marks and sizes.
 * @offsets: For each symbol, its address less @base.
 * @names: For each symbol, where its name is in @strings. Rises in file order.
 * @next: For each symbol, the next in its bucket, or KALLSYMS_NONE.
 * @buckets: For each hash of a name, the first symbol, or KALLSYMS_NONE.
 * @types: For each symbol, its type letter.
 * @strings: The names.
 * @has_owners: Whether each name is followed by the symbol's owner.
 * @mapping: If not NULL, the mmap that the arrays lie in.
 * @mapping_size: Its size.
 * @allocated: Room for symbols while the table is built.
 * @strings_allocated: The same for @strings.
 * @unsorted: Whether the symbols were added out of order.
 *
 * Only @base depends on the boot. Symbols that perf never shows, by their type
 * or their name, are left out.
 */
struct kallsyms_table {
	refcount_t refcnt;
	u64 base;
	bool base_is_guess;
	struct kallsyms_shape shape;
	u64 *offsets;
	u32 *names;
	u32 *next;
	u32 *buckets;
	char *types;
	char *strings;
	bool has_owners;
	void *mapping;
	size_t mapping_size;
	size_t allocated;
	size_t strings_allocated;
	bool unsorted;
};

struct kallsyms_table *kallsyms_table__new(bool has_owners);
struct kallsyms_table *kallsyms_table__get(struct kallsyms_table *table);
void kallsyms_table__put(struct kallsyms_table *table);

/** kallsyms_table__add() - Append a symbol, in any order. Returns 0 or -ENOMEM. */
int kallsyms_table__add(struct kallsyms_table *table, const struct kallsyms_entry *entry);

/**
 * kallsyms_table__finish() - Sort and index the symbols.
 * @table: The table.
 * @origin: The address whose page becomes the base.
 * @low: Symbols below this are dropped.
 * @high: So are those above this.
 *
 * Return: 0 or -ENOMEM.
 */
int kallsyms_table__finish(struct kallsyms_table *table, u64 origin, u64 low, u64 high);

static inline u32 kallsyms_table__nr(const struct kallsyms_table *table)
{
	return table->shape.nr;
}

static inline u64 kallsyms_table__addr(const struct kallsyms_table *table, u32 idx)
{
	return table->base + table->offsets[idx];
}

static inline const char *kallsyms_table__name(const struct kallsyms_table *table, u32 idx)
{
	return table->strings + table->names[idx];
}

/** kallsyms_table__owner() - Returns "[module]" or the like, or "". */
const char *kallsyms_table__owner(const struct kallsyms_table *table, u32 idx);

/**
 * kallsyms_table__end() - Where a symbol ends, as kallsyms has no sizes.
 *
 * That is at the next address, but with the following page at the latest if the
 * symbol is its owner's last before another's. See symbols__fixup_end().
 */
u64 kallsyms_table__end(const struct kallsyms_table *table, u32 idx);

/** kallsyms_table__count_below() - Returns how many symbols start below an address. */
u32 kallsyms_table__count_below(const struct kallsyms_table *table, u64 addr);

/**
 * kallsyms_table__find_name() - Find the symbols with a name, lowest first.
 * @table: The table.
 * @name: The name.
 * @prev: The previous result, or KALLSYMS_NONE to start.
 *
 * Return: An index, or KALLSYMS_NONE.
 */
u32 kallsyms_table__find_name(const struct kallsyms_table *table, const char *name, u32 prev);

#define kallsyms_table__for_each_named(table, name, idx)			\
	for (idx = KALLSYMS_NONE;						\
	     (idx = kallsyms_table__find_name(table, name, idx)) != KALLSYMS_NONE;)

/** kallsyms_entry__mark() - Returns which mark a line is, or KALLSYMS_NR_MARKS. */
enum kallsyms_mark kallsyms_entry__mark(const struct kallsyms_entry *entry);

/** kallsyms_table__mark() - Get the address of a mark, if the table has it. */
bool kallsyms_table__mark(const struct kallsyms_table *table, enum kallsyms_mark mark, u64 *addr);

/** kallsyms_table__lookup() - Get the address of a mark or a symbol by its name. */
bool kallsyms_table__lookup(const struct kallsyms_table *table, const char *name, u64 *addr);

/** kallsyms_table__anchor() - Get _text, else _stext. Returns its name, or NULL. */
const char *kallsyms_table__anchor(const struct kallsyms_table *table, u64 *addr);

#endif /* __PERF_KALLSYMS_TABLE_H */
