// SPDX-License-Identifier: GPL-2.0
#include "code-map.h"

#include "dso.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "symbol.h"

/* With kcore, the kernel's dso covers all code that has no map of its own. */
static bool map__is_kcore_segment(struct machine *machine, struct map *map)
{
	struct map *kernel_map = machine__kernel_map(machine);

	return kernel_map && RC_CHK_EQUAL(map__dso(map), map__dso(kernel_map)) &&
	       dso__is_kcore(map__dso(map));
}

static void map__end_at(struct map *map, u64 end)
{
	struct symbol *sym;

	map__set_end(map, end);

	sym = __map__is_bpf_image(map) ? dso__first_symbol(map__dso(map)) : NULL;
	if (sym)
		sym->end = sym->start + map__size(map);
}

static void map__end_at_next(struct machine *machine, struct map *map)
{
	u64 addr = map__start(map);
	struct map *next;

	while (addr < map__end(map) &&
	       (next = maps__find_after(machine__kernel_maps(machine), addr))) {
		addr = map__start(next);
		if (addr < map__end(map) && !map__is_kcore_segment(machine, next))
			map__end_at(map, addr);
		map__put(next);
	}
}

int machine__insert_code_map(struct machine *machine, struct map *map, bool exact)
{
	struct maps *kmaps = machine__kernel_maps(machine);
	u64 start = map__start(map);
	struct map *old = maps__find(kmaps, start);

	if (old) {
		bool is_kernel = RC_CHK_EQUAL(old, machine__kernel_map(machine));
		bool is_kcore = map__is_kcore_segment(machine, old);

		/* The machine points to the kernel's map, so that cannot be split or replaced. */
		if (is_kernel && (is_kcore || map__start(old) == start)) {
			map__put(old);
			return 0;
		}

		if (!is_kcore && map__start(old) == start)
			maps__remove(kmaps, old);
		else if (!is_kcore)
			map__end_at(old, start);
		map__put(old);
	}

	if (!exact)
		map__end_at_next(machine, map);

	return maps__fixup_overlap_and_insert(kmaps, map);
}
