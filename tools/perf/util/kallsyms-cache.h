/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KALLSYMS_CACHE_H
#define __PERF_KALLSYMS_CACHE_H

#include <stdbool.h>

struct build_id;
struct kallsyms_table;
struct machine;

/*
 * The symbols of a build keep their distances from boot to boot, so the tables of
 * a running kernel and its modules are kept in its entry in the build-id cache.
 * Whatever is wrong with the cache costs a pass and nothing else.
 */

/**
 * kallsyms_cache__core() - Like kallsyms__core(), without the pass if possible.
 * @machine: Whose kernel.
 * @filename: The running kernel's kallsyms, or the cached copy of the recorded
 *            kernel's, to be helped. Any other file is just read.
 */
struct kallsyms_table *kallsyms_cache__core(struct machine *machine, const char *filename);

/**
 * kallsyms_cache__module() - Returns the functions of one build of a module, or NULL.
 * @machine: Whose module.
 * @name: The module, in brackets.
 * @bid: The build. If it is loaded but not cached, this makes the pass and caches it.
 */
struct kallsyms_table *kallsyms_cache__module(struct machine *machine, const char *name,
					      const struct build_id *bid);

/**
 * kallsyms_cache__has_other_build() - Whether another build of a module was seen.
 *
 * The cached copy of kallsyms, which has only names, may then describe that one.
 */
bool kallsyms_cache__has_other_build(struct machine *machine, const char *name,
				     const struct build_id *bid);

#endif /* __PERF_KALLSYMS_CACHE_H */
