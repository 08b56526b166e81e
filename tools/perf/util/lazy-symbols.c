// SPDX-License-Identifier: GPL-2.0
#include "lazy-symbols.h"

#include "symbol.h"

void lazy_symbols__init(struct lazy_symbols *lazy, const struct lazy_symbols_ops *ops,
			struct rb_root_cached *tree)
{
	*lazy = (struct lazy_symbols) { .ops = ops, .tree = tree, };
	mutex_init(&lazy->lock);
}

void lazy_symbols__delete(struct lazy_symbols *lazy)
{
	if (lazy) {
		mutex_destroy(&lazy->lock);
		lazy->ops->delete(lazy);
	}
}

struct symbol *lazy_symbols__find(struct lazy_symbols *lazy, u64 addr)
{
	struct symbol *sym;

	mutex_lock(&lazy->lock);
	sym = lazy->ops->find(lazy, addr);
	mutex_unlock(&lazy->lock);
	return sym;
}

void lazy_symbols__make(struct lazy_symbols *lazy, symbol_name_match_t match, void *arg)
{
	mutex_lock(&lazy->lock);
	if (!lazy->all_made)
		lazy->all_made = lazy->ops->make(lazy, match, arg);
	mutex_unlock(&lazy->lock);
}

void lazy_symbols__insert(struct lazy_symbols *lazy, struct symbol *sym)
{
	mutex_lock(&lazy->lock);
	symbols__insert(lazy->tree, sym);
	mutex_unlock(&lazy->lock);
}
