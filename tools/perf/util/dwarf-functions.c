// SPDX-License-Identifier: GPL-2.0
#include "dwarf-functions.h"

#include <dwarf.h>
#include <stdlib.h>
#include <linux/err.h>
#include <linux/zalloc.h>

#include "hashmap.h"
#include "util.h"

/* A function has one of these for each of its ranges. */
struct function_range {
	Dwarf_Addr start, end;
	Dwarf_Die die;
};

/* A unit has a few dozen functions with code among its many thousand DIEs. */
struct unit_functions {
	struct function_range *ranges;
	size_t nr, allocated;
};

static size_t unit__hash(long key, void *ctx __maybe_unused)
{
	return key;
}

static bool unit__equal(long a, long b, void *ctx __maybe_unused)
{
	return a == b;
}

static void unit_functions__delete(struct unit_functions *functions)
{
	free(functions->ranges);
	free(functions);
}

static int unit_functions__add(Dwarf_Die *die, void *arg)
{
	struct function_range range = { .die = *die, };
	struct unit_functions *functions = arg;
	ptrdiff_t pos = 0;
	Dwarf_Addr base;

	while ((pos = dwarf_ranges(die, pos, &base, &range.start, &range.end)) > 0) {
		if (realloc_array_as_needed(functions->ranges, functions->allocated,
					    functions->nr, NULL))
			return DWARF_CB_ABORT;
		functions->ranges[functions->nr++] = range;
	}
	return DWARF_CB_OK;
}

Dwarf_Die *dwarf_functions__find(struct dwarf_functions *all, Dwarf_Die *unit, Dwarf_Addr addr)
{
	struct unit_functions *functions;

	if (IS_ERR_OR_NULL(all->units))
		all->units = hashmap__new(unit__hash, unit__equal, /*ctx=*/NULL);
	if (IS_ERR(all->units))
		return NULL;

	if (!hashmap__find(all->units, unit->addr, &functions)) {
		functions = zalloc(sizeof(*functions));
		if (!functions || hashmap__add(all->units, unit->addr, functions)) {
			free(functions);
			return NULL;
		}
		dwarf_getfuncs(unit, unit_functions__add, functions, /*offset=*/0);
	}

	for (size_t i = 0; i < functions->nr; i++) {
		if (addr >= functions->ranges[i].start && addr < functions->ranges[i].end)
			return &functions->ranges[i].die;
	}
	return NULL;
}

void dwarf_functions__exit(struct dwarf_functions *all)
{
	struct hashmap_entry *entry;
	size_t bucket;

	if (IS_ERR_OR_NULL(all->units))
		return;

	hashmap__for_each_entry(all->units, entry, bucket)
		unit_functions__delete(entry->pvalue);
	hashmap__free(all->units);
	all->units = NULL;
}
