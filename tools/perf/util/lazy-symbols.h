/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_LAZY_SYMBOLS_H
#define __PERF_LAZY_SYMBOLS_H

#include <stdbool.h>
#include <linux/types.h>

struct elf_table;
struct placed_table;
struct rb_root_cached;
struct symbol;

/**
 * struct lazy_symbols - The symbols of a dso, made from a table when first needed.
 *
 * The dso's tree owns the symbols that have been made. Of several at one address,
 * a look-up by address finds the last in the table. The others, its aliases,
 * exist only if they are asked for. Threads may share the struct.
 */
struct lazy_symbols;

/**
 * struct lazy_config - How to make the symbols.
 * @tree: The dso's tree.
 * @allow_aliases: Whether to make aliases.
 * @demangle: If not NULL, returns the readable form of a name to free, or NULL.
 * @load_whole: Called at most once, when a partial table lacks a symbol. Fills
 *              in the whole table and returns true, if there is one.
 * @arg: The first argument of @load_whole. It is freed with the symbols.
 */
struct lazy_config {
	struct rb_root_cached *tree;
	bool allow_aliases;
	char *(*demangle)(const char *name);
	bool (*load_whole)(void *arg, struct placed_table *whole);
	void *arg;
};

/* Takes over the reference to the table and @config->arg, also if it returns NULL. */
struct lazy_symbols *lazy_symbols__new(const struct placed_table *table,
				       const struct lazy_config *config);
/* The same for a user program, whose symbols need no placing and are not found by name. */
struct lazy_symbols *lazy_symbols__new_elf(struct elf_table *table, struct rb_root_cached *tree);
void lazy_symbols__delete(struct lazy_symbols *lazy);

/*
 * Confines the symbols to the recorded addresses [@start, @end), the first of which
 * is @dso_start in the dso. Call this once, before any symbol is made.
 */
void lazy_symbols__place(struct lazy_symbols *lazy, u64 start, u64 end, u64 dso_start);

/* Returns the table that the symbols were created with. */
const struct placed_table *lazy_symbols__table(const struct lazy_symbols *lazy);

struct symbol *lazy_symbols__find(struct lazy_symbols *lazy, u64 addr);

/* Returns the lowest symbol called @name that is above @prev, which may be NULL. */
struct symbol *lazy_symbols__find_by_name(struct lazy_symbols *lazy, const char *name,
					  const struct symbol *prev);

/* Puts in the tree each symbol whose name @match accepts, or all if @match is NULL. */
void lazy_symbols__make(struct lazy_symbols *lazy, bool (*match)(const char *name, void *arg),
			void *arg);

/* Adds a symbol to the tree, for an address that has none. */
void lazy_symbols__insert(struct lazy_symbols *lazy, struct symbol *sym);

#endif /* __PERF_LAZY_SYMBOLS_H */
