/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DWARF_FUNCTIONS_H
#define __PERF_DWARF_FUNCTIONS_H

#include <elfutils/libdw.h>

struct hashmap;

/* The functions that have code, for each unit that has been asked. Start with a zeroed struct. */
struct dwarf_functions {
	struct hashmap *units;
};

/* As die_find_realfunc(), but reads through each unit only once. */
Dwarf_Die *dwarf_functions__find(struct dwarf_functions *all, Dwarf_Die *unit, Dwarf_Addr addr);
void dwarf_functions__exit(struct dwarf_functions *all);

#endif /* __PERF_DWARF_FUNCTIONS_H */
