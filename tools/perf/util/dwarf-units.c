// SPDX-License-Identifier: GPL-2.0
#include "dwarf-units.h"

#include <stdlib.h>
#include <linux/zalloc.h>

#include "util.h"

struct unit_range {
	Dwarf_Addr start, end;
	Dwarf_Off unit;
};

static int unit_range__cmp(const void *va, const void *vb)
{
	const struct unit_range *a = va, *b = vb;

	return a->start < b->start ? -1 : a->start > b->start;
}

static int unit_range__match(const void *key, const void *elem)
{
	const struct unit_range *range = elem;
	const Dwarf_Addr *addr = key;

	return *addr < range->start ? -1 : *addr >= range->end;
}

static int offset__cmp(const void *va, const void *vb)
{
	const Dwarf_Off *a = va, *b = vb;

	return *a < *b ? -1 : *a > *b;
}

/* Returns the sorted offsets of the units in .debug_aranges, or NULL. */
static Dwarf_Off *dwarf__listed_units(Dwarf *dwarf, size_t *nr)
{
	Dwarf_Aranges *aranges;
	Dwarf_Off *listed;

	if (dwarf_getaranges(dwarf, &aranges, nr) || !*nr)
		return NULL;

	listed = calloc(*nr, sizeof(*listed));
	if (!listed)
		return NULL;

	for (size_t i = 0; i < *nr; i++)
		dwarf_getarangeinfo(dwarf_onearange(aranges, i), NULL, NULL, &listed[i]);
	qsort(listed, *nr, sizeof(*listed), offset__cmp);
	return listed;
}

static void dwarf_units__add(struct dwarf_units *units, Dwarf_Die *die)
{
	struct unit_range range = { .unit = dwarf_dieoffset(die) };
	ptrdiff_t pos = 0;
	Dwarf_Addr base;

	while ((pos = dwarf_ranges(die, pos, &base, &range.start, &range.end)) > 0) {
		/* Code that the linker has discarded is left at address 0. */
		if (range.start && range.start < range.end &&
		    !realloc_array_as_needed(units->ranges, units->allocated, units->nr, NULL))
			units->ranges[units->nr++] = range;
	}
}

static void dwarf_units__read(struct dwarf_units *units, Dwarf *dwarf)
{
	size_t nr_listed, header_size;
	Dwarf_Off *listed = dwarf__listed_units(dwarf, &nr_listed), next;

	for (Dwarf_Off off = 0; !dwarf_nextcu(dwarf, off, &next, &header_size, NULL, NULL, NULL);
	     off = next) {
		Dwarf_Off unit = off + header_size;
		Dwarf_Die die;

		if ((!listed || !bsearch(&unit, listed, nr_listed, sizeof(unit), offset__cmp)) &&
		    dwarf_offdie(dwarf, unit, &die))
			dwarf_units__add(units, &die);
	}
	free(listed);
}

Dwarf_Die *dwarf_units__find(struct dwarf_units *units, Dwarf *dwarf, Dwarf_Addr addr,
			     Dwarf_Die *die_mem)
{
	const struct unit_range *range;

	if (dwarf_addrdie(dwarf, addr, die_mem))
		return die_mem;

	if (!units->read) {
		units->read = true;
		dwarf_units__read(units, dwarf);
		if (units->nr)
			qsort(units->ranges, units->nr, sizeof(*range), unit_range__cmp);
	}
	if (!units->nr)
		return NULL;

	range = bsearch(&addr, units->ranges, units->nr, sizeof(*range), unit_range__match);
	return range ? dwarf_offdie(dwarf, range->unit, die_mem) : NULL;
}

void dwarf_units__exit(struct dwarf_units *units)
{
	zfree(&units->ranges);
}
