/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RECORDED_NAMES_H
#define __PERF_RECORDED_NAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct kallsyms_scan;
struct kernel_module;
struct placed_table;
struct strbuf;

/* The kernel symbols at the end of a perf.data. See Documentation/kernel-names.txt. */

/**
 * recorded_names__add() - Encode those symbols of the image or a module that are hit.
 * @out: Gets an object, unless it is for a module and nothing is hit.
 * @module: The module, or NULL for the kernel image.
 * @names: All of its symbols.
 * @addrs: The sampled addresses, in any order.
 * @nr: The length of @addrs.
 *
 * Return: 0 or a negative error.
 */
int recorded_names__add(struct strbuf *out, const struct kernel_module *module,
			const struct placed_table *names, const u64 *addrs, size_t nr);

/* Decodes objects into an empty scan, which needs kallsyms_scan__exit() even after a failure. */
bool recorded_names__decode(const void *objects, size_t size, struct kallsyms_scan *scan);

/* Appends objects and a footer to a complete perf.data, or leaves it as it is. */
int recorded_names__append(int fd, const void *objects, size_t size);

/**
 * recorded_names__read() - Get the objects at the end of a perf.data.
 * @fd: The file, whose position is left alone.
 * @objects: Gets them, to be freed, or NULL if the file has none.
 * @size: Gets their size in bytes.
 *
 * Return: false if the file has names that are damaged or of another version.
 */
bool recorded_names__read(int fd, void **objects, size_t *size);

#endif /* __PERF_RECORDED_NAMES_H */
