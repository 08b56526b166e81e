/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_CACHE_H
#define __PERF_KERNEL_SYMBOLS_CACHE_H

#include <stdbool.h>
#include <stddef.h>

#include "table.h"

struct build_id;
struct kernel_scan;
struct kernel_module;

/*
 * The symbols of one build keep their distances from boot to boot, so the tables of
 * a kernel and its modules are kept in the kernel's entry in the build-id cache.
 * In all of these functions, @kernel is the build id that names that entry.
 */

/* These return a table with an arbitrary base, or NULL if no valid one is cached. */
struct kernel_symtab *kernel_cache__image(const struct build_id *kernel,
					  enum symtab_access access);
/* This one has the bounds of the image but no symbols, and so is quick to read. */
struct kernel_symtab *kernel_cache__bounds(const struct build_id *kernel);
struct kernel_symtab *kernel_cache__module(const struct build_id *kernel,
					   const struct kernel_module *module);

/* Whether the entry has a table for a module of this name with another build id. */
bool kernel_cache__knows_other_build(const struct build_id *kernel,
				     const struct kernel_module *module);

/* Whether the cache may be written without harm to its owner or to this process. */
bool kernel_cache__is_writable(void);

/**
 * kernel_cache__save() - Store what a pass over a running kernel's kallsyms found.
 * @kernel: The build id of that kernel.
 * @scan: The result of the pass.
 * @text: If not NULL, the text that was read, to be the entry's copy of kallsyms.
 * @size: The length of @text.
 *
 * A failure costs a later command a pass and nothing else, so it is not reported.
 */
void kernel_cache__save(const struct build_id *kernel, const struct kernel_scan *scan,
			const char *text, size_t size);

#endif /* __PERF_KERNEL_SYMBOLS_CACHE_H */
