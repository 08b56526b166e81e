// SPDX-License-Identifier: GPL-2.0
#include "naming.h"

#include <string.h>

#include "../dso.h"
#include "../machine.h"
#include "../map.h"
#include "../maps.h"
#include "../symbol.h"

static bool map__is_code(struct map *map)
{
	return dso__is_kmod(map__dso(map)) || dso__is_ksymbol(map__dso(map));
}

/* For trace decoders, kcore covers all addresses that have no other map. */
static bool map__is_filler(struct map *map)
{
	return dso__is_kcore(map__dso(map)) && !dso__has_symbols(map__dso(map));
}

static int map__apply_end(struct map *map, void *end)
{
	map__set_end(map, *(u64 *)end);
	return 0;
}

/* Makes room at @start, and returns false if the kernel image has that address. */
static bool maps__clear_start(struct maps *kmaps, u64 start)
{
	struct map *old = maps__find(kmaps, start);
	bool clear = true;

	if (!old || map__is_filler(old))
		goto out;

	/* A kernel map that runs to the last address is one whose end was not known. */
	if (!map__is_code(old) && (map__end(old) != ~0ULL || map__start(old) == start))
		clear = false;
	else if (map__start(old) == start)
		maps__remove(kmaps, old);
	else
		maps__mutate_mapping(kmaps, old, map__apply_end, &start);
out:
	map__put(old);
	return clear;
}

int kernel_maps__insert_code(struct machine *machine, struct map *map, bool exact)
{
	struct maps *kmaps = machine__kernel_maps(machine);
	u64 addr = map__start(map);
	struct map *next;

	if (map__end(map) <= addr || !maps__clear_start(kmaps, addr))
		return 0;

	while (addr < map__end(map) && (next = maps__find_after(kmaps, addr))) {
		addr = map__start(next);
		if (addr < map__end(map) && exact && map__is_code(next))
			maps__remove(kmaps, next);
		else if (addr < map__end(map) && !map__is_filler(next))
			map__set_end(map, addr);
		map__put(next);
	}

	return maps__fixup_overlap_and_insert(kmaps, map);
}

static bool map__is_named(struct map *map, void *name)
{
	return map__is_code(map) && !strcmp(dso__short_name(map__dso(map)), name);
}

void kernel_maps__remove_code(struct machine *machine, u64 addr, const char *name)
{
	struct maps *kmaps = machine__kernel_maps(machine);
	struct map *map = maps__find(kmaps, addr);

	/* The unload of a BPF program must not remove a module, nor the reverse. */
	if (map && map__start(map) == addr && map__is_code(map) &&
	    dso__is_kmod(map__dso(map)) == (name[0] == '['))
		maps__remove(kmaps, map);
	map__put(map);

	/* A module's map starts later if a PLT comes first, and its variables have their own. */
	if (name[0] == '[')
		maps__remove_maps(kmaps, map__is_named, (void *)name);
}
