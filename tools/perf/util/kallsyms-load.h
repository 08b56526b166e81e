/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KALLSYMS_LOAD_H
#define __PERF_KALLSYMS_LOAD_H

#include <stdbool.h>
#include <linux/types.h>

struct kallsyms_table;
struct machine;
struct map;

/**
 * module__kallsyms_bias() - Get how far to move a module's functions.
 * @machine: Whose module.
 * @text: The functions.
 * @start: Where the module was recorded.
 * @end: Where its map ends.
 * @bias: What to add to their addresses.
 *
 * Return: false if that cannot be known.
 */
bool module__kallsyms_bias(struct machine *machine, const struct kallsyms_table *text,
			   u64 start, u64 end, u64 *bias);

/*
 * These give a dso its symbols from kallsyms tables, to be made on demand. They
 * return how many there are to begin with, or a negative error.
 */

/**
 * map__load_kernel_table() - Load the kernel, and fit its map to the symbols.
 * @map: The kernel's map.
 * @core: The symbols.
 * @delta: How much higher they are in @core than in the recording.
 */
int map__load_kernel_table(struct map *map, struct kallsyms_table *core, u64 delta);

/** map__load_module_table() - Load a module, wherever it was when kallsyms was read. */
int map__load_module_table(struct map *map);

/** struct module_spans - Where the modules were before kcore replaced their maps. */
struct module_spans;

struct module_spans *module_spans__new(struct machine *machine);
void module_spans__delete(struct module_spans *spans);

/**
 * map__load_kcore_tables() - Load a kernel whose maps are those of kcore.
 * @map: The kernel's map.
 * @core: The symbols of the image, at their recorded addresses.
 * @spans: The modules. This takes them over.
 *
 * One dso then has all symbols, at their offsets in kcore. Those of a module, and
 * those with no recorded place, are not looked for until they are needed.
 */
int map__load_kcore_tables(struct map *map, struct kallsyms_table *core,
			   struct module_spans *spans);

#endif /* __PERF_KALLSYMS_LOAD_H */
