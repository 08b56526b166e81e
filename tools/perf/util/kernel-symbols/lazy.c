// SPDX-License-Identifier: GPL-2.0
/*
 * Makes the struct symbol for an entry of a table at its first look-up. Of several entries at
 * one address, a look-up by address finds the last. The others, its aliases, are made only if
 * they are asked for.
 */
#include "lazy.h"

#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <symbol/kallsyms.h>

#include "../dso.h"
#include "../lazy-symbols.h"
#include "../machine.h"
#include "../map.h"
#include "../maps.h"
#include "../symbol.h"
#include "module-list.h"
#include "naming.h"
#include "proof.h"
#include "table.h"

struct kernel_lazy {
	struct lazy_symbols base;
	struct kernel_symbols *ks;
	bool is_module;
	struct kernel_module module;
	struct placed_symtab names;
	/* A recording has only the symbols that were hit. Any other is looked for in @whole. */
	struct placed_symtab whole;
	bool sought_whole;
	/* Recorded addresses, and what to add to one to get the dso's. */
	u64 start, end, offset;
};

static struct kernel_lazy *to_kernel(struct lazy_symbols *base)
{
	return container_of(base, struct kernel_lazy, base);
}

static void lazy__load(struct kernel_lazy *lazy, bool whole, struct placed_symtab *placed)
{
	if (lazy->is_module)
		kernel_symbols__module(lazy->ks, &lazy->module, whole, placed);
	else
		kernel_symbols__image(lazy->ks, whole, placed);

	/* Write the cache now: a closed pipe may kill perf before it exits. */
	kernel_symbols__save(lazy->ks, /*need_copy=*/false);
}

/* Returns the table to search when that of @prev did not have a symbol. */
static const struct placed_symtab *lazy__next_table(struct kernel_lazy *lazy,
						    const struct placed_symtab *prev)
{
	if (!prev->partial)
		return NULL;

	if (!lazy->sought_whole)
		lazy__load(lazy, /*whole=*/true, &lazy->whole);
	lazy->sought_whole = true;
	return lazy->whole.table ? &lazy->whole : NULL;
}

#define for_each_table(lazy, placed) \
	for (placed = &(lazy)->names; placed; placed = lazy__next_table(lazy, placed))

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
static struct symbol *lazy__get(struct kernel_lazy *lazy, const struct placed_symtab *placed,
				u32 idx)
{
	const struct kernel_symtab *table = placed->table;
	u64 addr = kernel_symtab__addr(table, idx), start = addr + placed->bias;
	const char *name = kernel_symtab__name(table, idx);
	char type = kernel_symtab__type(table, idx), *demangled = NULL;
	u32 last = kernel_symtab__nr(table) - 1;
	struct symbol *sym;

	if (type == SYMTAB_GAP || start < lazy->start || start >= lazy->end)
		return NULL;
	if (!symbol_conf.allow_aliases && idx < last &&
	    kernel_symtab__addr(table, idx + 1) == addr)
		return NULL;

	if (symbol_conf.demangle_kernel)
		demangled = dso__demangle_sym(/*dso=*/NULL, /*kmodule=*/true, name);
	sym = tree__find(lazy->base.tree, start + lazy->offset, demangled ?: name);
	if (!sym) {
		u64 end = addr == kernel_symtab__addr(table, last) ? placed->end :
			  kernel_symtab__end(table, idx) + placed->bias;

		sym = symbol__new(start + lazy->offset, min(end, lazy->end) - start,
				  kallsyms2elf_binding(type), kallsyms2elf_type(type),
				  demangled ?: name);
		if (sym)
			symbols__insert(lazy->base.tree, sym);
	}
	free(demangled);
	return sym;
}

static struct symbol *lazy__search(struct kernel_lazy *lazy, u64 addr)
{
	const struct placed_symtab *placed;

	for_each_table(lazy, placed) {
		u32 above = kernel_symtab__count_below(placed->table,
						       addr - lazy->offset - placed->bias + 1);
		struct symbol *sym = above ? lazy__get(lazy, placed, above - 1) : NULL;

		if (sym && addr < sym->end)
			return sym;
	}
	return NULL;
}

static struct symbol *lazy__find(struct lazy_symbols *base, u64 addr)
{
	/* The tree is the smaller to search, but it cannot tell a symbol from its aliases. */
	if (symbol_conf.allow_aliases)
		return lazy__search(to_kernel(base), addr) ?: symbols__find(base->tree, addr);
	return symbols__find(base->tree, addr) ?: lazy__search(to_kernel(base), addr);
}

static bool lazy__make(struct lazy_symbols *base, symbol_name_match_t match, void *arg)
{
	struct kernel_lazy *lazy = to_kernel(base);
	const struct placed_symtab *placed;

	/* The caller matches the demangled name, which is not known yet. */
	if (symbol_conf.demangle_kernel)
		match = NULL;

	for_each_table(lazy, placed) {
		for (u32 idx = 0; idx < kernel_symtab__nr(placed->table); idx++) {
			if (!match || match(kernel_symtab__name(placed->table, idx), arg))
				lazy__get(lazy, placed, idx);
		}
	}
	return !match;
}

static void lazy__delete(struct lazy_symbols *base)
{
	struct kernel_lazy *lazy = to_kernel(base);

	kernel_symtab__put(lazy->names.table);
	kernel_symtab__put(lazy->whole.table);
	free(lazy);
}

bool kernel_lazy__attach(struct map *map)
{
	static const struct lazy_symbols_ops ops = {
		.find = lazy__find, .make = lazy__make, .delete = lazy__delete,
	};
	struct kernel_lazy *lazy = zalloc(sizeof(*lazy));

	if (!lazy)
		return false;

	lazy->ks = maps__machine(map__kmaps(map))->kernel_symbols;
	lazy->is_module = kernel_map__module(map, &lazy->module);
	lazy__load(lazy, /*whole=*/false, &lazy->names);
	if (!lazy->names.table || !kernel_symtab__nr(lazy->names.table)) {
		lazy__delete(&lazy->base);
		return false;
	}

	lazy_symbols__init(&lazy->base, &ops, dso__symbols(map__dso(map)));
	dso__set_lazy_symbols(map__dso(map), &lazy->base);
	return true;
}

const struct placed_symtab *kernel_lazy__table(const struct map *map)
{
	return &to_kernel(dso__lazy_symbols(map__dso(map)))->names;
}

void kernel_map__place(struct map *map)
{
	struct kernel_lazy *lazy = to_kernel(dso__lazy_symbols(map__dso(map)));

	lazy->start = map__start(map);
	lazy->end = map__end(map);
	lazy->offset = map__map_ip(map, lazy->start) - lazy->start;
}

struct symbol *kernel_map__find_by_name(struct map *map, const char *name,
					const struct symbol *prev)
{
	struct kernel_lazy *lazy = to_kernel(dso__lazy_symbols(map__dso(map)));
	const struct placed_symtab *placed;
	struct symbol *sym;
	u32 idx;

	mutex_lock(&lazy->base.lock);
	for_each_table(lazy, placed) {
		kernel_symtab__for_each_named(placed->table, name, idx) {
			sym = lazy__get(lazy, placed, idx);
			if (sym && (!prev || sym->start > prev->start))
				goto out;
		}
	}
	sym = NULL;
out:
	mutex_unlock(&lazy->base.lock);
	return sym;
}
