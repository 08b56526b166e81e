// SPDX-License-Identifier: GPL-2.0
#include "lazy-symbols.h"

#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <symbol/kallsyms.h>

#include "elf-table.h"
#include "kernel-symbols/table.h"
#include "mutex.h"
#include "symbol.h"

struct lazy_symbols {
	struct mutex lock;
	struct lazy_config config;
	/* The table given at creation and, if that is partial, the whole one. */
	struct placed_table tables[2];
	/* A user program has this table in their place. */
	struct elf_table *elf;
	/* Recorded addresses, and what to add to one to get the dso's. */
	u64 start, end, offset;
	bool all_made;
};

struct lazy_symbols *lazy_symbols__new(const struct placed_table *table,
				       const struct lazy_config *config)
{
	struct lazy_symbols *lazy = zalloc(sizeof(*lazy));

	if (!lazy) {
		kallsyms_table__put(table->table);
		free(config->arg);
		return NULL;
	}

	mutex_init(&lazy->lock);
	lazy->config = *config;
	lazy->tables[0] = *table;
	if (!table->partial)
		lazy->config.load_whole = NULL;
	return lazy;
}

struct lazy_symbols *lazy_symbols__new_elf(struct elf_table *table, struct rb_root_cached *tree)
{
	struct lazy_symbols *lazy = lazy_symbols__new(&(struct placed_table) {},
						      &(struct lazy_config) { .tree = tree, });

	if (lazy)
		lazy->elf = table;
	else
		elf_table__delete(table);
	return lazy;
}

void lazy_symbols__delete(struct lazy_symbols *lazy)
{
	if (!lazy)
		return;

	kallsyms_table__put(lazy->tables[0].table);
	kallsyms_table__put(lazy->tables[1].table);
	elf_table__delete(lazy->elf);
	mutex_destroy(&lazy->lock);
	free(lazy->config.arg);
	free(lazy);
}

void lazy_symbols__place(struct lazy_symbols *lazy, u64 start, u64 end, u64 dso_start)
{
	lazy->start = start;
	lazy->end = end;
	lazy->offset = dso_start - start;
}

const struct placed_table *lazy_symbols__table(const struct lazy_symbols *lazy)
{
	return &lazy->tables[0];
}

/* Returns the table to search after @prev, which is NULL at first. */
static const struct placed_table *lazy_symbols__next_table(struct lazy_symbols *lazy,
							   const struct placed_table *prev)
{
	if (!prev)
		return lazy->elf ? NULL : &lazy->tables[0];

	if (lazy->config.load_whole) {
		lazy->config.load_whole(lazy->config.arg, &lazy->tables[1]);
		lazy->config.load_whole = NULL;
	}
	return prev == lazy->tables && lazy->tables[1].table ? &lazy->tables[1] : NULL;
}

#define for_each_table(lazy, placed) \
	for (placed = NULL; (placed = lazy_symbols__next_table(lazy, placed));)

static struct symbol *tree__find(struct rb_root_cached *tree, u64 start, const char *name)
{
	struct rb_node *node = tree->rb_root.rb_node, *first = NULL;

	while (node) {
		if (rb_entry(node, struct symbol, rb_node)->start < start) {
			node = node->rb_right;
		} else {
			first = node;
			node = node->rb_left;
		}
	}

	for (node = first; node; node = rb_next(node)) {
		struct symbol *sym = rb_entry(node, struct symbol, rb_node);

		if (sym->start != start)
			break;
		if (!strcmp(sym->name, name))
			return sym;
	}
	return NULL;
}

/* Returns the symbol for an entry of a table, or NULL if that is not to have one. */
static struct symbol *lazy_symbols__get(struct lazy_symbols *lazy,
					const struct placed_table *placed, u32 idx)
{
	const struct kallsyms_table *table = placed->table;
	u32 last = kallsyms_table__nr(table) - 1;
	u64 start = kallsyms_table__addr(table, idx) + placed->bias;
	const char *name = kallsyms_table__name(table, idx);
	char type = table->types[idx], *demangled;
	struct symbol *sym;

	if (type == KALLSYMS_GAP || start < lazy->start || start >= lazy->end)
		return NULL;
	if (!lazy->config.allow_aliases && idx < last &&
	    table->offsets[idx + 1] == table->offsets[idx])
		return NULL;

	demangled = lazy->config.demangle ? lazy->config.demangle(name) : NULL;
	sym = tree__find(lazy->config.tree, start + lazy->offset, demangled ?: name);
	if (!sym) {
		u64 end = table->offsets[idx] == table->offsets[last] ? placed->end :
			  kallsyms_table__end(table, idx) + placed->bias;

		sym = symbol__new(start + lazy->offset, min(end, lazy->end) - start,
				  kallsyms2elf_binding(type), kallsyms2elf_type(type),
				  demangled ?: name);
		if (sym)
			symbols__insert(lazy->config.tree, sym);
	}
	free(demangled);
	return sym;
}

static struct symbol *tables__find(struct lazy_symbols *lazy, u64 addr)
{
	const struct placed_table *placed;

	for_each_table(lazy, placed) {
		u32 above = kallsyms_table__count_below(placed->table,
							addr - lazy->offset - placed->bias + 1);
		struct symbol *sym = above ? lazy_symbols__get(lazy, placed, above - 1) : NULL;

		if (sym && addr < sym->end)
			return sym;
	}
	return NULL;
}

struct symbol *lazy_symbols__find(struct lazy_symbols *lazy, u64 addr)
{
	struct symbol *sym;

	/* The tree is the smaller to search, but it cannot tell a symbol from its aliases. */
	mutex_lock(&lazy->lock);
	if (lazy->elf)
		sym = elf_table__find(lazy->elf, addr, lazy->config.tree) ?:
		      symbols__find(lazy->config.tree, addr);
	else if (lazy->config.allow_aliases)
		sym = tables__find(lazy, addr) ?: symbols__find(lazy->config.tree, addr);
	else
		sym = symbols__find(lazy->config.tree, addr) ?: tables__find(lazy, addr);
	mutex_unlock(&lazy->lock);
	return sym;
}

struct symbol *lazy_symbols__find_by_name(struct lazy_symbols *lazy, const char *name,
					  const struct symbol *prev)
{
	const struct placed_table *placed;
	struct symbol *sym;
	u32 idx;

	mutex_lock(&lazy->lock);
	for_each_table(lazy, placed) {
		kallsyms_table__for_each_named(placed->table, name, idx) {
			sym = lazy_symbols__get(lazy, placed, idx);
			if (sym && (!prev || sym->start > prev->start))
				goto out;
		}
	}
	sym = NULL;
out:
	mutex_unlock(&lazy->lock);
	return sym;
}

void lazy_symbols__make(struct lazy_symbols *lazy, bool (*match)(const char *name, void *arg),
			void *arg)
{
	const struct placed_table *placed;

	mutex_lock(&lazy->lock);
	for_each_table(lazy, placed) {
		u32 nr = lazy->all_made ? 0 : kallsyms_table__nr(placed->table);

		for (u32 idx = 0; idx < nr; idx++) {
			/* The caller matches the demangled name, which is not known yet. */
			if (!match || lazy->config.demangle ||
			    match(kallsyms_table__name(placed->table, idx), arg))
				lazy_symbols__get(lazy, placed, idx);
		}
	}
	if (lazy->elf && !lazy->all_made)
		elf_table__make_all(lazy->elf, lazy->config.tree);
	lazy->all_made |= !match || lazy->elf;
	mutex_unlock(&lazy->lock);
}

void lazy_symbols__insert(struct lazy_symbols *lazy, struct symbol *sym)
{
	mutex_lock(&lazy->lock);
	symbols__insert(lazy->config.tree, sym);
	mutex_unlock(&lazy->lock);
}
