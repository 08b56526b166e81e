/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_LAZY_SYMBOLS_H
#define __PERF_LAZY_SYMBOLS_H

#include <stdbool.h>
#include <linux/types.h>

#include "mutex.h"

struct lazy_symbols;
struct rb_root_cached;
struct symbol;

typedef bool (*symbol_name_match_t)(const char *name, void *arg);

/**
 * struct lazy_symbols_ops - What one kind of table does.
 * @find: Returns the symbol at an address, which it may have to make.
 * @make: Makes at least the symbols that match. Returns whether all are made now.
 * @delete: Frees the table, and the struct lazy_symbols in it.
 */
struct lazy_symbols_ops {
	struct symbol *(*find)(struct lazy_symbols *lazy, u64 addr);
	bool (*make)(struct lazy_symbols *lazy, symbol_name_match_t match, void *arg);
	void (*delete)(struct lazy_symbols *lazy);
};

/**
 * struct lazy_symbols - The symbols of a dso, made from a table when first needed.
 * @ops: The operations of the table that this is part of.
 * @tree: The dso's tree, which owns the symbols that have been made.
 * @lock: Held during @ops->find and @ops->make, as threads share a dso.
 * @all_made: Whether the tree is complete.
 */
struct lazy_symbols {
	const struct lazy_symbols_ops *ops;
	struct rb_root_cached *tree;
	struct mutex lock;
	bool all_made;
};

void lazy_symbols__init(struct lazy_symbols *lazy, const struct lazy_symbols_ops *ops,
			struct rb_root_cached *tree);
void lazy_symbols__delete(struct lazy_symbols *lazy);

struct symbol *lazy_symbols__find(struct lazy_symbols *lazy, u64 addr);

/* Puts in the tree each symbol whose name @match accepts, or all if @match is NULL. */
void lazy_symbols__make(struct lazy_symbols *lazy, symbol_name_match_t match, void *arg);

/* Adds a symbol to the tree, for an address that has none. */
void lazy_symbols__insert(struct lazy_symbols *lazy, struct symbol *sym);

#endif /* __PERF_LAZY_SYMBOLS_H */
