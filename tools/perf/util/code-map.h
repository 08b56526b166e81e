/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_MAP_H
#define __PERF_CODE_MAP_H

#include <stdbool.h>

struct machine;
struct map;

/**
 * machine__insert_code_map() - Add code that the kernel allocated at run time.
 * @machine: Whose kernel.
 * @map: A module, a BPF program or a trampoline.
 * @exact: Whether the map's size is the code's, rather than a limit.
 *
 * The start of such code is always known, its size often not: /proc/modules
 * counts a module's data, which is allocated apart, and a BPF trampoline claims
 * a page though it is packed with its neighbours (bpf_prog_pack_alloc()). So of
 * two maps that overlap, the lower one ends where the higher one starts.
 *
 * Return: 0, also if the kernel's own map has the address and @map was left out,
 * or a negative error.
 */
int machine__insert_code_map(struct machine *machine, struct map *map, bool exact);

#endif /* __PERF_CODE_MAP_H */
