/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_OWNER_H
#define __PERF_KERNEL_SYMBOLS_OWNER_H

#include "../build-id.h"
#include "../mutex.h"
#include "source.h"

struct dso;

/**
 * enum names_status - Whether there are symbols for the image, or why not.
 * @NAMES_FOUND: There are.
 * @NAMES_WRONG_SIZE: There are, but only on the user's word: the file that
 *                       they named ends elsewhere than the recorded kernel.
 * @NAMES_ABSENT: No source has them.
 * @NAMES_HIDDEN: The running kernel has them, but hides its addresses.
 * @NAMES_OTHER_BUILD: Another kernel is running, and none is cached.
 * @NAMES_UNPROVEN: The recording does not say enough to choose a source.
 * @NAMES_UNLOCATED: The recording does not say where the kernel was.
 * @NAMES_NO_REFERENCE: The named file lacks the symbol that locates it.
 */
enum names_status {
	NAMES_FOUND,
	NAMES_WRONG_SIZE,
	NAMES_ABSENT,
	NAMES_HIDDEN,
	NAMES_OTHER_BUILD,
	NAMES_UNPROVEN,
	NAMES_UNLOCATED,
	NAMES_NO_REFERENCE,
};

/**
 * struct unresolved - The kernel addresses of a machine that got no name.
 * @nr_samples: How many kernel samples were looked up, with a name or without.
 * @nr_image: Addresses that are unresolved because the kernel has no symbols.
 * @nr_module: Addresses that are unresolved because their module has none.
 * @nr_other: Addresses in code that no symbol covers.
 * @nr_lost: Those of @nr_other from a time for which the events of ksymbols were lost.
 * @in_loss: Whether the sample at hand is from such a time.
 * @module: The dso of the first module without symbols.
 * @other_ip: The first address in code that no symbol covers.
 * @sample_ip: The last sample's address, which its call chain will repeat.
 */
struct unresolved {
	u64 nr_samples, nr_image, nr_module, nr_other, nr_lost;
	bool in_loss;
	struct dso *module;
	u64 other_ip, sample_ip;
};

struct kernel_symbols {
	struct mutex lock;
	struct machine *machine;
	/* The sources that describe the recorded kernel's build. */
	struct kernel_symsrc *sources[SYMSRC_NR_KINDS];
	/* The running kernel, whether or not it is the recorded one. */
	struct kernel_symsrc *running;
	/* A named file is symbol_conf's if it has been read already, as it may be a pipe. */
	struct kernel_symsrc *own_named;
	bool chosen;

	/* The recorded kernel, as it was before loading changed its map. */
	struct build_id bid;
	char *ref_name;
	u64 ref_addr;
	/* Where its map ended, or 0 if that is not at _edata or _etext. */
	u64 end;

	/* For the warning. The thread that resolves samples has these to itself. */
	enum names_status image_status;
	struct unresolved unresolved;
};

/* The caller of these functions holds the lock. Each returns NULL if there is no answer. */

/* Returns the file that the user named for this machine. */
struct kernel_symsrc *kernel_owner__named(struct kernel_symbols *ks);

/* Returns the running kernel, whether or not it is the recorded one. */
struct kernel_symsrc *kernel_owner__running(struct kernel_symbols *ks);

/* Returns a table with the running kernel's bounds, to put. *@bias gets what to add to them. */
struct kernel_symtab *kernel_owner__running_bounds(struct kernel_symbols *ks, u64 *bias);

#endif /* __PERF_KERNEL_SYMBOLS_OWNER_H */
