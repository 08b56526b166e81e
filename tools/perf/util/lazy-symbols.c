// SPDX-License-Identifier: GPL-2.0
#include "lazy-symbols.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <symbol/kallsyms.h>

#include "kallsyms-table.h"
#include "mutex.h"
#include "symbol.h"
#include "util.h"

#define ERASED ((struct symbol *)1)

/* A range, with the symbols [first, last) of its table that start in it. */
struct window {
	struct lazy_range range;
	u32 first, last;
	bool from_source;
	/* For each of those: NULL, the symbol, or ERASED. */
	struct symbol **made;
};

struct lazy_symbols {
	struct mutex lock;
	struct rb_root_cached *tree;
	struct lazy_source *source;
	/* Sorted and disjoint. */
	struct window *windows;
	size_t nr, allocated;
	bool allow_aliases, extending, all_made;
};

struct lazy_symbols *lazy_symbols__new(struct rb_root_cached *tree, struct lazy_source *source)
{
	struct lazy_symbols *lazy = zalloc(sizeof(*lazy));

	if (lazy) {
		mutex_init(&lazy->lock);
		lazy->tree = tree;
		lazy->source = source;
		lazy->allow_aliases = symbol_conf.allow_aliases;
	}
	return lazy;
}

void lazy_symbols__delete(struct lazy_symbols *lazy)
{
	if (!lazy)
		return;

	for (size_t i = 0; i < lazy->nr; i++) {
		kallsyms_table__put(lazy->windows[i].range.table);
		free(lazy->windows[i].made);
	}
	if (lazy->source)
		lazy->source->release(lazy->source);
	mutex_destroy(&lazy->lock);
	free(lazy->windows);
	free(lazy);
}

/* Returns the position of the first window that ends above addr. */
static size_t windows__search(const struct lazy_symbols *lazy, u64 addr)
{
	size_t low = 0, high = lazy->nr;

	while (low < high) {
		size_t mid = low + (high - low) / 2;

		if (lazy->windows[mid].range.end <= addr)
			low = mid + 1;
		else
			high = mid;
	}
	return low;
}

static struct window *windows__find(const struct lazy_symbols *lazy, u64 addr)
{
	size_t pos = windows__search(lazy, addr);

	return pos < lazy->nr && lazy->windows[pos].range.start <= addr ?
	       &lazy->windows[pos] : NULL;
}

static int windows__insert(struct lazy_symbols *lazy, size_t pos, const struct lazy_range *range)
{
	struct window window = { .range = *range, .from_source = lazy->extending, };

	if (range->table) {
		const struct kallsyms_table *table = range->table;

		window.first = kallsyms_table__count_below(table, range->start - range->bias);
		window.last = kallsyms_table__count_below(table, range->end - range->bias);
		if (window.first >= window.last)
			return 0;

		window.made = calloc(window.last - window.first, sizeof(*window.made));
		if (!window.made)
			return -ENOMEM;
	}

	if (realloc_array_as_needed(lazy->windows, lazy->allocated, lazy->nr, NULL)) {
		free(window.made);
		return -ENOMEM;
	}

	kallsyms_table__get(range->table);
	memmove(&lazy->windows[pos + 1], &lazy->windows[pos], (lazy->nr++ - pos) * sizeof(window));
	lazy->windows[pos] = window;
	return 0;
}

int lazy_symbols__add(struct lazy_symbols *lazy, const struct lazy_range *range)
{
	struct lazy_range gap = *range;
	int err = 0;

	while (!err && gap.start < range->end) {
		size_t pos = windows__search(lazy, gap.start);
		u64 resume = range->end;

		gap.end = range->end;
		if (pos < lazy->nr) {
			gap.end = min(gap.end, lazy->windows[pos].range.start);
			resume = lazy->windows[pos].range.end;
		}
		if (gap.start < gap.end)
			err = windows__insert(lazy, pos, &gap);
		gap.start = resume;
	}
	return err;
}

static bool lazy_symbols__extend(struct lazy_symbols *lazy, const u64 *addr)
{
	bool extended;

	lazy->extending = true;
	extended = lazy->source && lazy->source->extend(lazy->source, lazy, addr);
	lazy->extending = false;
	return extended;
}

/* Returns the symbol with this index in the window's table, if it is to exist. */
static struct symbol *window__symbol(struct window *window, struct lazy_symbols *lazy, u32 idx)
{
	const struct kallsyms_table *table = window->range.table;
	struct symbol **made = &window->made[idx - window->first];
	u64 start, len;

	if (*made)
		return *made == ERASED ? NULL : *made;

	start = kallsyms_table__addr(table, idx);
	if (!lazy->allow_aliases && idx + 1 < window->last &&
	    kallsyms_table__addr(table, idx + 1) == start)
		return NULL;
	if (window->range.owner && strcmp(kallsyms_table__owner(table, idx), window->range.owner))
		return NULL;

	len = kallsyms_table__end(table, idx) - start;
	start += window->range.bias;
	*made = symbol__new(start, min(len, window->range.end - start),
			    kallsyms2elf_binding(table->types[idx]),
			    kallsyms2elf_type(table->types[idx]), kallsyms_table__name(table, idx));
	if (*made)
		symbols__insert(lazy->tree, *made);
	return *made;
}

static struct symbol *window__find(struct window *window, struct lazy_symbols *lazy, u64 addr)
{
	struct symbol *sym;
	u32 above;

	if (!window || !window->range.table)
		return NULL;

	above = kallsyms_table__count_below(window->range.table, addr - window->range.bias + 1);
	if (above <= window->first || above > window->last)
		return NULL;

	sym = window__symbol(window, lazy, above - 1);
	return sym && addr < sym->end ? sym : NULL;
}

struct symbol *lazy_symbols__find(struct lazy_symbols *lazy, u64 addr)
{
	struct window *window;
	struct symbol *sym;

	mutex_lock(&lazy->lock);
	do {
		window = windows__find(lazy, addr);
	} while (!window && lazy_symbols__extend(lazy, &addr));

	sym = window__find(window, lazy, addr) ?: symbols__find(lazy->tree, addr);
	mutex_unlock(&lazy->lock);
	return sym;
}

static struct symbol *windows__find_by_name(struct lazy_symbols *lazy, const char *name,
					    bool from_source)
{
	for (struct window *window = lazy->windows; window < lazy->windows + lazy->nr; window++) {
		u32 idx;

		if (!window->range.table || window->from_source != from_source)
			continue;

		kallsyms_table__for_each_named(window->range.table, name, idx) {
			struct symbol *sym = idx >= window->first && idx < window->last ?
					     window__symbol(window, lazy, idx) : NULL;

			if (sym)
				return sym;
		}
	}
	return NULL;
}

struct symbol *lazy_symbols__find_by_name(struct lazy_symbols *lazy, const char *name)
{
	struct symbol *sym;

	mutex_lock(&lazy->lock);
	sym = windows__find_by_name(lazy, name, /*from_source=*/false);
	if (!sym) {
		lazy_symbols__extend(lazy, NULL);
		sym = windows__find_by_name(lazy, name, /*from_source=*/true);
	}
	mutex_unlock(&lazy->lock);
	return sym;
}

void lazy_symbols__make(struct lazy_symbols *lazy, bool (*match)(const char *name, void *arg),
			void *arg)
{
	mutex_lock(&lazy->lock);
	lazy_symbols__extend(lazy, NULL);

	for (size_t i = 0; i < lazy->nr && !lazy->all_made; i++) {
		struct window *window = &lazy->windows[i];

		for (u32 idx = window->first; idx < window->last; idx++) {
			if (!match || match(kallsyms_table__name(window->range.table, idx), arg))
				window__symbol(window, lazy, idx);
		}
	}
	lazy->all_made |= !match;
	mutex_unlock(&lazy->lock);
}

void lazy_symbols__insert(struct lazy_symbols *lazy, struct symbol *sym)
{
	mutex_lock(&lazy->lock);
	symbols__insert(lazy->tree, sym);
	mutex_unlock(&lazy->lock);
}

void lazy_symbols__erase(struct lazy_symbols *lazy, struct symbol *sym)
{
	struct window *window;

	mutex_lock(&lazy->lock);
	window = windows__find(lazy, sym->start);
	if (window && window->range.table) {
		u32 idx;

		kallsyms_table__for_each_named(window->range.table, sym->name, idx) {
			if (idx >= window->first && idx < window->last &&
			    window->made[idx - window->first] == sym)
				window->made[idx - window->first] = ERASED;
		}
	}
	rb_erase_cached(&sym->rb_node, lazy->tree);
	mutex_unlock(&lazy->lock);
}
