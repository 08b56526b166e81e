// SPDX-License-Identifier: GPL-2.0
#include "naming.h"

#include <linux/kernel.h>
#include <linux/sizes.h>
#include <symbol/kallsyms.h>

#include "../dso.h"
#include "../machine.h"
#include "../map.h"
#include "../maps.h"
#include "../symbol.h"
#include "proof.h"
#include "scan.h"
#include "table.h"

void kernel_maps__add_listed(struct machine *machine)
{
	struct kernel_symtab *table = kernel_symbols__dynamic(machine->kernel_symbols, NULL,
							      /*named_only=*/true);

	for (u32 i = 0; table && i < kernel_symtab__nr(table); i++) {
		const char *owner = kernel_symtab__owner(table, i);
		const char *name = kernel_symtab__name(table, i);
		u64 addr = kernel_symtab__addr(table, i);
		struct map *map;

		if (!owner[0] || is_module_owner(owner))
			continue;

		map = maps__find(machine__kernel_maps(machine), addr);
		if (!map || (!dso__is_ksymbol(map__dso(map)) && map__start(map) != addr)) {
			machine__add_ksymbol(machine, name, addr,
					     kernel_code__least_size(machine, name, addr),
					     /*exact=*/false, /*ool=*/strcmp(owner, "[bpf]"));
		}
		map__put(map);
	}
	kernel_symtab__put(table);
}

static int map__is_module_near(struct map *map, void *addr)
{
	return dso__is_kmod(map__dso(map)) &&
	       (!addr || *(u64 *)addr - map__start(map) + SZ_2G < 2ULL * SZ_2G);
}

/* Returns the symbols that may have a module's variable at *@addr, or anywhere if NULL. */
static struct kernel_symtab *machine__variables(struct machine *machine, u64 *addr)
{
	if (!machine__for_each_kernel_map(machine, map__is_module_near, addr))
		return NULL;

	return kernel_symbols__dynamic(machine->kernel_symbols, NULL, /*named_only=*/false);
}

static bool machine__has_in_place(struct machine *machine, const char *name,
				  const struct kernel_symtab *table)
{
	struct kernel_symtab *proven = NULL;
	struct kernel_module module;
	struct map *map;
	u64 addr = 0;

	while (!proven && (map = maps__find_after(machine__kernel_maps(machine), addr))) {
		if (kernel_map__module(map, &module) && !strcmp(module.name, name))
			proven = kernel_symbols__dynamic(machine->kernel_symbols, &module, false);
		addr = map__start(map);
		map__put(map);
	}
	kernel_symtab__put(proven);
	return proven == table;
}

/* Maps the symbol @idx if it is a variable that reaches @addr. */
static bool machine__map_variable(struct machine *machine, const struct kernel_symtab *table,
				  u32 idx, u64 addr)
{
	u64 start = kernel_symtab__addr(table, idx), end = kernel_symtab__end(table, idx);
	const char *owner = kernel_symtab__owner(table, idx);
	char type = kernel_symtab__type(table, idx);
	struct symbol *sym;
	struct map *map;
	struct dso *dso;
	bool mapped;

	/* Each kind of section may be allocated apart. */
	if (idx + 1 < kernel_symtab__nr(table) &&
	    tolower(kernel_symtab__type(table, idx + 1)) != tolower(type))
		end = min(end, round_up(start + 1, SZ_4K));

	if (addr >= end || kallsyms__is_function(type) || !is_module_owner(owner) ||
	    !machine__has_in_place(machine, owner, table))
		return false;

	dso = dso__new(owner);
	if (!dso)
		return false;

	dso__set_kernel(dso, DSO_SPACE__KERNEL);
	dso__set_is_ksymbol(dso);
	dso__set_loaded(dso);
	sym = symbol__new(start, end - start, kallsyms2elf_binding(type), kallsyms2elf_type(type),
			  kernel_symtab__name(table, idx));
	if (sym)
		dso__insert_symbol(dso, sym);

	map = sym ? map__new2(start, dso) : NULL;
	if (map) {
		map__set_end(map, end);
		map__set_mapping_type(map, MAPPING_TYPE__IDENTITY);
	}
	mapped = map && !kernel_maps__insert_code(machine, map, /*exact=*/false);
	map__put(map);
	dso__put(dso);
	return mapped;
}

bool kernel_maps__add_var_at(struct machine *machine, u64 addr)
{
	struct kernel_symtab *table = machine__variables(machine, &addr);
	u32 above = table ? kernel_symtab__count_below(table, addr + 1) : 0;
	bool mapped = above && machine__map_variable(machine, table, above - 1, addr);

	kernel_symtab__put(table);
	return mapped;
}

bool kernel_maps__add_var_named(struct machine *machine, const char *name)
{
	struct kernel_symtab *table = machine__variables(machine, NULL);
	bool mapped = false;
	u32 idx;

	if (!table)
		return false;

	kernel_symtab__for_each_named(table, name, idx)
		mapped |= machine__map_variable(machine, table, idx, /*addr=*/0);
	kernel_symtab__put(table);
	return mapped;
}
