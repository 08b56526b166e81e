// SPDX-License-Identifier: GPL-2.0
#include "naming.h"

#include <stdlib.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/string.h>

#include "../dso.h"
#include "../lazy-symbols.h"
#include "../machine.h"
#include "../map.h"
#include "../maps.h"
#include "../symbol.h"
#include "module-list.h"
#include "proof.h"
#include "table.h"

/* Which code a dso wants symbols for: the kernel image, or a module. */
struct question {
	struct kernel_symbols *ks;
	bool is_module;
	struct kernel_module module;
};

static enum kernel_names question__ask(struct question *question, bool whole,
				       struct placed_table *placed)
{
	enum kernel_names result;

	if (question->is_module)
		result = kernel_symbols__module(question->ks, &question->module, whole, placed);
	else
		result = kernel_symbols__image(question->ks, whole, placed);

	/* Write the cache now: a closed pipe may kill perf before it exits. */
	kernel_symbols__save(question->ks, /*need_copy=*/false);
	return result;
}

static bool question__load_whole(void *question, struct placed_table *whole)
{
	return question__ask(question, /*whole=*/true, whole) == KERNEL_NAMES_FOUND;
}

bool map__kernel_module(const struct map *map, struct kernel_module *module)
{
	const struct dso *dso = map__dso(map);

	*module = (struct kernel_module) {
		.start = map__start(map),
		.size = map__size(map),
		.bid = *dso__bid(dso),
	};
	strlcpy(module->name, dso__short_name(dso), sizeof(module->name));
	return dso__is_kmod(dso);
}

static char *demangle_kernel_symbol(const char *name)
{
	return dso__demangle_sym(/*dso=*/NULL, /*kmodule=*/true, name);
}

struct kernel_extent {
	struct map *kernel;
	u64 text, start, end;
};

/* A few symbols can be beyond the modules, as 32-bit Arm's vectors are. */
static int kernel_extent__avoid(struct map *map, void *data)
{
	struct kernel_extent *extent = data;

	if (RC_CHK_EQUAL(map__dso(map), map__dso(extent->kernel)))
		return 0;

	if (map__start(map) > extent->text)
		extent->end = min(extent->end, map__start(map));
	else if (map__end(map) <= extent->text)
		extent->start = max(extent->start, map__end(map));
	return 0;
}

static int kernel_extent__apply(struct map *map, void *data)
{
	struct kernel_extent *extent = data;

	map__set_start(map, extent->start);
	map__set_end(map, extent->end);
	return 0;
}

/* The recorded map stops at _etext or _edata, but the kernel has symbols beyond. */
static void map__fit_to_image(struct map *map, const struct placed_table *image)
{
	struct kernel_extent extent = {
		.kernel = map,
		.start = kallsyms_table__addr(image->table, 0) + image->bias,
		/* The map gets a page more than its symbols, as from symbols__fixup_end(). */
		.end = image->end + SZ_4K,
	};
	u64 addr;

	extent.text = kallsyms_table__reference(image->table, &addr) ? addr + image->bias :
								       extent.start;
	maps__for_each_map(map__kmaps(map), kernel_extent__avoid, &extent);
	maps__mutate_mapping(map__kmaps(map), map, kernel_extent__apply, &extent);

	/* With nothing to map, spare the search of all symbols for entry trampolines. */
	if (!kallsyms_table__bound(image->table, KALLSYMS_ENTRY_TRAMPOLINE, &addr))
		maps__machine(map__kmaps(map))->trampolines_mapped = true;
}

bool map__load_names(struct map *map)
{
	struct question question = { .ks = maps__machine(map__kmaps(map))->kernel_symbols, };
	struct dso *dso = map__dso(map);
	struct lazy_config config = {
		.tree = dso__symbols(dso),
		.allow_aliases = symbol_conf.allow_aliases,
		.demangle = symbol_conf.demangle_kernel ? demangle_kernel_symbol : NULL,
	};
	struct placed_table placed;

	question.is_module = map__kernel_module(map, &question.module);
	if (question.is_module && !symbol_conf.use_modules)
		return false;

	dso__set_kernel_names(dso, question__ask(&question, /*whole=*/false, &placed));
	if (dso__kernel_names(dso) > KERNEL_NAMES_MISFIT)
		return false;

	if (!kallsyms_table__nr(placed.table)) {
		kallsyms_table__put(placed.table);
		return false;
	}

	if (!question.is_module)
		map__fit_to_image(map, &placed);

	config.arg = placed.partial ? memdup(&question, sizeof(question)) : NULL;
	config.load_whole = config.arg ? question__load_whole : NULL;
	dso__set_lazy_symbols(dso, lazy_symbols__new(&placed, &config));
	return dso__lazy_symbols(dso);
}

void map__place_names(struct map *map)
{
	lazy_symbols__place(dso__lazy_symbols(map__dso(map)), map__start(map), map__end(map),
			    map__map_ip(map, map__start(map)));
}

bool map__may_have_symbol(struct map *map, const char *name)
{
	struct machine *machine = maps__machine(map__kmaps(map));
	struct kernel_module module;
	struct placed_table names;
	bool found;

	if (dso__loaded(map__dso(map)) || !map__kernel_module(map, &module) ||
	    kernel_symbols__module(machine->kernel_symbols, &module, /*whole=*/true, &names))
		return true;

	found = kallsyms_table__find_name(names.table, name, KALLSYMS_NONE) != KALLSYMS_NONE;
	kallsyms_table__put(names.table);
	return found;
}
