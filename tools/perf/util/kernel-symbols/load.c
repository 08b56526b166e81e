// SPDX-License-Identifier: GPL-2.0
#include "naming.h"

#include <linux/kernel.h>
#include <linux/sizes.h>

#include "../dso.h"
#include "../machine.h"
#include "../map.h"
#include "../maps.h"
#include "../symbol.h"
#include "lazy.h"
#include "module-list.h"
#include "owner.h"
#include "proof.h"
#include "table.h"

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
static void map__fit_to_image(struct map *map, const struct placed_symtab *image)
{
	struct kernel_extent extent = {
		.kernel = map,
		.start = kernel_symtab__addr(image->table, 0) + image->bias,
		/* The map gets a page more than its symbols, as from symbols__fixup_end(). */
		.end = image->end + SZ_4K,
	};
	u64 addr;

	extent.text = kernel_symtab__reference(image->table, &addr) ? addr + image->bias :
								      extent.start;
	maps__for_each_map(map__kmaps(map), kernel_extent__avoid, &extent);
	maps__mutate_mapping(map__kmaps(map), map, kernel_extent__apply, &extent);

	/* With nothing to map, spare the search of all symbols for entry trampolines. */
	if (!kernel_symtab__bound(image->table, KALLSYMS_ENTRY_TRAMPOLINE, &addr))
		maps__machine(map__kmaps(map))->trampolines_mapped = true;
}

bool kernel_map__load(struct map *map)
{
	struct kernel_symbols *ks = maps__machine(map__kmaps(map))->kernel_symbols;
	struct dso *dso = map__dso(map);
	bool found;

	if (dso__is_kmod(dso))
		return symbol_conf.use_modules && kernel_lazy__attach(map);

	found = kernel_lazy__attach(map);
	if (found)
		map__fit_to_image(map, kernel_lazy__table(map));

	/* If the running kernel is the recorded one, a vmlinux can be checked against it. */
	if (ks->sources[SYMSRC_RUNNING] && !dso__has_build_id(dso))
		dso__set_build_id(dso, &ks->bid);
	return found;
}

bool kernel_map__may_have(struct map *map, const char *name)
{
	struct machine *machine = maps__machine(map__kmaps(map));
	struct kernel_module module;
	struct placed_symtab names;
	bool found;

	if (dso__loaded(map__dso(map)) || !kernel_map__module(map, &module) ||
	    !kernel_symbols__module(machine->kernel_symbols, &module, /*whole=*/true, &names))
		return true;

	found = kernel_symtab__find_name(names.table, name, SYMTAB_NONE) != SYMTAB_NONE;
	kernel_symtab__put(names.table);
	return found;
}
