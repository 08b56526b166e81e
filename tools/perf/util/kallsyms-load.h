/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KALLSYMS_LOAD_H
#define __PERF_KALLSYMS_LOAD_H

#include <stdbool.h>

struct map;

/*
 * The dso of the kernel or of a module is loaded in three steps:
 *
 * 1. map__load_names() gives it symbols, to be made on demand.
 * 2. Its code is attached, if a kcore or an ELF file has it. That changes how the
 *    map turns an address into an offset in the dso, but not what the map covers.
 * 3. map__place_names() moves the symbols to those offsets.
 */

/* Returns whether there are symbols. dso__kernel_names() tells why not. */
bool map__load_names(struct map *map);
void map__place_names(struct map *map);

#endif /* __PERF_KALLSYMS_LOAD_H */
