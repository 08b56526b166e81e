/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_MAP_H
#define __PERF_CODE_MAP_H

#include <stdbool.h>
#include <linux/types.h>

struct machine;
struct map;

/**
 * machine__insert_code_map() - Add code that the kernel allocated at run time.
 * @machine: The machine whose kernel maps get it.
 * @map: A module, or a ksymbol such as a BPF program or a trampoline.
 * @exact: Whether the map's size is the code's, rather than a limit.
 *
 * The start of such code is always known, but its size often is not: /proc/modules
 * counts a module's data, which is allocated apart from it. So of two maps that
 * overlap, the lower ends where the higher starts. Only an exact size shows that
 * code which started within it has gone.
 *
 * A map that is empty, wraps around or starts within the kernel image is left out.
 *
 * Return: 0, also if the map was left out, or a negative error.
 */
int machine__insert_code_map(struct machine *machine, struct map *map, bool exact);

/* Removes the ksymbol that starts at @addr, or the module called @name that was loaded there. */
void machine__remove_code_map(struct machine *machine, u64 addr, const char *name);

#endif /* __PERF_CODE_MAP_H */
