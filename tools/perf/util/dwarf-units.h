/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DWARF_UNITS_H
#define __PERF_DWARF_UNITS_H

#include <stdbool.h>
#include <elfutils/libdw.h>

/**
 * struct dwarf_units - Finds the compilation unit that has an address.
 * @ranges: The address ranges of the units that .debug_aranges lacks, sorted.
 * @nr: Their number.
 * @allocated: How many there is room for.
 * @read: Whether they have been read, which waits for a miss in .debug_aranges.
 *
 * libdw before 0.190 knows only the units that are listed in .debug_aranges,
 * which clang and Go do not write. Start with a zeroed struct.
 */
struct dwarf_units {
	struct unit_range *ranges;
	size_t nr, allocated;
	bool read;
};

Dwarf_Die *dwarf_units__find(struct dwarf_units *units, Dwarf *dwarf, Dwarf_Addr addr,
			     Dwarf_Die *die_mem);
void dwarf_units__exit(struct dwarf_units *units);

#endif /* __PERF_DWARF_UNITS_H */
