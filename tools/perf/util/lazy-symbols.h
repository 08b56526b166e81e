/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_LAZY_SYMBOLS_H
#define __PERF_LAZY_SYMBOLS_H

#include <stdbool.h>
#include <linux/types.h>

struct kallsyms_table;
struct rb_root_cached;
struct symbol;

/**
 * struct lazy_symbols - The symbols of a dso, made from tables when first needed.
 *
 * The dso's tree owns the symbols that have been made. Of several at one address
 * the last in the table is the one that a look-up by address finds, and the
 * others exist only with symbol_conf.allow_aliases. Threads may share it.
 */
struct lazy_symbols;

/**
 * struct lazy_range - A part of a dso's addresses, and the table that describes it.
 * @start: The first address, in the dso.
 * @end: The one after the last.
 * @bias: What to add to an address of the table to get the dso's.
 * @table: NULL to keep later ranges out, without giving symbols.
 * @owner: If not NULL, only the symbols with this owner. It must stay valid.
 */
struct lazy_range {
	u64 start, end, bias;
	struct kallsyms_table *table;
	const char *owner;
};

/**
 * struct lazy_source - Supplies the ranges that are too costly to add in advance.
 * @extend: Called when nothing is found at *addr, or with NULL when all symbols
 *          are wanted. May call lazy_symbols__add(), and returns whether it did.
 * @release: Called when the symbols are deleted.
 */
struct lazy_source {
	bool (*extend)(struct lazy_source *source, struct lazy_symbols *lazy, const u64 *addr);
	void (*release)(struct lazy_source *source);
};

/** lazy_symbols__new() - Start with no ranges. @source can be NULL. */
struct lazy_symbols *lazy_symbols__new(struct rb_root_cached *tree, struct lazy_source *source);
void lazy_symbols__delete(struct lazy_symbols *lazy);

/**
 * lazy_symbols__add() - Add the parts of a range that no earlier one has.
 *
 * Call this from @extend, or before the symbols are shared. Returns 0 or -ENOMEM.
 */
int lazy_symbols__add(struct lazy_symbols *lazy, const struct lazy_range *range);

struct symbol *lazy_symbols__find(struct lazy_symbols *lazy, u64 addr);

/**
 * lazy_symbols__find_by_name() - Find the lowest symbol with a name.
 *
 * The ranges that were added in advance come before those from the source.
 */
struct symbol *lazy_symbols__find_by_name(struct lazy_symbols *lazy, const char *name);

/** lazy_symbols__make() - Put in the tree all that @match accepts, or all if it is NULL. */
void lazy_symbols__make(struct lazy_symbols *lazy, bool (*match)(const char *name, void *arg),
			void *arg);

/** lazy_symbols__insert() - Add a symbol to the tree, for an address that has none. */
void lazy_symbols__insert(struct lazy_symbols *lazy, struct symbol *sym);

/** lazy_symbols__erase() - Take a symbol from the tree. It is not made again. */
void lazy_symbols__erase(struct lazy_symbols *lazy, struct symbol *sym);

#endif /* __PERF_LAZY_SYMBOLS_H */
