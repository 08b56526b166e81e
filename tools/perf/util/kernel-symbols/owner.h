/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_OWNER_H
#define __PERF_KERNEL_SYMBOLS_OWNER_H

/* Only the files that implement struct kernel_symbols include this. */

#include "../build-id.h"
#include "../mutex.h"
#include "source.h"

struct kernel_symbols {
	struct mutex lock;
	struct machine *machine;
	/* The sources that describe the recorded kernel's build. */
	struct kallsyms_source *sources[KALLSYMS_NR_KINDS];
	/* The running kernel, whether or not it is the recorded one. */
	struct kallsyms_source *running;
	/* A named file is symbol_conf's if it has been read already, as it may be a pipe. */
	struct kallsyms_source *own_named;
	bool chosen;

	/* The recorded kernel, as it was before loading changed its map. */
	struct build_id bid;
	char *ref_name;
	u64 ref_addr;
	/* Where its map ended, or 0 if that is not at _edata or _etext. */
	u64 end;
};

/* The caller of these functions holds the lock. Each returns NULL if there is no answer. */

/* Returns the file that the user named for this machine. */
struct kallsyms_source *ks__named(struct kernel_symbols *ks);

/* Returns the running kernel, whether or not it is the recorded one. */
struct kallsyms_source *ks__running(struct kernel_symbols *ks);

/* Returns a table with the running kernel's bounds, to put. *@bias gets what to add to them. */
struct kallsyms_table *ks__running_bounds(struct kernel_symbols *ks, u64 *bias);

#endif /* __PERF_KERNEL_SYMBOLS_OWNER_H */
