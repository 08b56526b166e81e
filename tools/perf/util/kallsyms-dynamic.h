/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KALLSYMS_DYNAMIC_H
#define __PERF_KALLSYMS_DYNAMIC_H

#include <stdbool.h>
#include <linux/types.h>

struct machine;

/* Maps for the symbols of kallsyms that are neither the image's nor a module's functions. */

/* Maps the BPF, ftrace and kprobe code that a named kallsyms lists, where no event has. */
void machine__map_named_code(struct machine *machine);

/*
 * These map a variable of a module that is where it was recorded. They return
 * whether they found one, and can make a pass over /proc/kallsyms to see.
 */
bool machine__map_variable_at(struct machine *machine, u64 addr);
bool machine__map_variable_named(struct machine *machine, const char *name);

#endif /* __PERF_KALLSYMS_DYNAMIC_H */
