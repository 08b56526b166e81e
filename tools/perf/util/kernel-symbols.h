/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_H
#define __PERF_KERNEL_SYMBOLS_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct kallsyms_layout;
struct kallsyms_source;
struct kallsyms_table;
struct kernel_module;
struct machine;
struct placed_table;

/**
 * struct kernel_symbols - Decides which symbols may name a machine's kernel.
 *
 * Each machine has one. It holds the sources (see enum kallsyms_kind), and takes
 * symbols from the first that has proof of describing the recorded code:
 *
 * - For the kernel image, the recorded build id. If there is none, the size of the
 *   recorded map must be the running kernel's, and so must the release and the
 *   architecture in the header.
 * - For a module, its recorded build id. A saved kallsyms has no build ids, so it
 *   must be from the recorded boot and have the module at the recorded address.
 * - For either, that the user named the file.
 *
 * Threads may share it. A call may make a pass over /proc/kallsyms, and others
 * wait for that.
 */
struct kernel_symbols;

/**
 * enum kernel_names - Whether there are symbols for some code, or why not.
 * @KERNEL_NAMES_FOUND: There are.
 * @KERNEL_NAMES_MISFIT: There are, but only on the user's word: the file that
 *                       they named ends elsewhere than the recorded kernel.
 * @KERNEL_NAMES_ABSENT: No source has them.
 * @KERNEL_NAMES_HIDDEN: The running kernel has them, but hides its addresses.
 * @KERNEL_NAMES_OTHER_BUILD: Another kernel is running, and none is cached.
 * @KERNEL_NAMES_UNPROVEN: The recording does not say enough to choose a source.
 * @KERNEL_NAMES_UNLOCATED: The recording does not say where the kernel was.
 * @KERNEL_NAMES_NO_REFERENCE: The named file lacks the symbol that locates it.
 */
enum kernel_names {
	KERNEL_NAMES_FOUND,
	KERNEL_NAMES_MISFIT,
	KERNEL_NAMES_ABSENT,
	KERNEL_NAMES_HIDDEN,
	KERNEL_NAMES_OTHER_BUILD,
	KERNEL_NAMES_UNPROVEN,
	KERNEL_NAMES_UNLOCATED,
	KERNEL_NAMES_NO_REFERENCE,
};

struct kernel_symbols *kernel_symbols__new(struct machine *machine);
void kernel_symbols__delete(struct kernel_symbols *ks);

/* Hands over the source of kind KALLSYMS_RECORDED, before any question is asked. */
void kernel_symbols__set_recorded(struct kernel_symbols *ks, struct kallsyms_source *source);

/*
 * Fills in the layout of the machine's own kernel. Its BPF images take a pass, so
 * they are there only with @bpf_images. Returns 0 or a negative number.
 */
int kernel_symbols__read_layout(struct kernel_symbols *ks, struct kallsyms_layout *layout,
				bool bpf_images);

/* Discards what was read of the running kernel's code, which comes and goes. */
void kernel_symbols__expire(struct kernel_symbols *ks);

/*
 * These find the symbols of the image and of a module. @placed gets a table if they
 * return KERNEL_NAMES_FOUND or KERNEL_NAMES_MISFIT, a partial one only without @whole.
 */
enum kernel_names kernel_symbols__image(struct kernel_symbols *ks, bool whole,
					struct placed_table *placed);
enum kernel_names kernel_symbols__module(struct kernel_symbols *ks,
					 const struct kernel_module *module, bool whole,
					 struct placed_table *placed);

/**
 * kernel_symbols__dynamic() - Get the symbols that are not in the image, to put.
 * @ks: The machine's kernel symbols.
 * @module: If not NULL, the source must have this module at its recorded place.
 * @named_only: Whether only a file that the user named will do.
 *
 * These symbols cannot be moved, so they come only from the recorded boot. Even
 * so, what the kernel lists now proves nothing about code that ran earlier.
 *
 * Return: The table, or NULL.
 */
struct kallsyms_table *kernel_symbols__dynamic(struct kernel_symbols *ks,
					       const struct kernel_module *module, bool named_only);

/* Gets the path of a kcore that has the recorded image, or @module, at its recorded place. */
bool kernel_symbols__kcore(struct kernel_symbols *ks, const struct kernel_module *module,
			   char *path, size_t size);

/*
 * Writes to the build-id cache what a pass has found. That also happens at deletion.
 * @need_copy makes a pass if the cache would otherwise have no copy of kallsyms.
 */
void kernel_symbols__save(struct kernel_symbols *ks, bool need_copy);

#endif /* __PERF_KERNEL_SYMBOLS_H */
