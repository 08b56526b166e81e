/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_PROOF_H
#define __PERF_KERNEL_SYMBOLS_PROOF_H

#include <stdbool.h>
#include <stddef.h>

struct kernel_symsrc;
struct kernel_symtab;
struct kernel_module;
struct kernel_symbols;
struct map;
struct placed_symtab;

/*
 * Which symbols may name a kernel address. struct kernel_symbols takes them from
 * the first of its sources that has proof of describing the recorded code:
 *
 * - For the kernel image, the recorded build id. If there is none, the size of the
 *   recorded map must be the running kernel's, and so must the release and the
 *   architecture in the header.
 * - For a module, its recorded build id. A saved kallsyms has no build ids, so it
 *   must be from the recorded boot and have the module at the recorded address.
 * - For either, that the user named the file.
 */

/* Hands over the source of kind SYMSRC_RECORDED, before any symbol is looked up. */
void kernel_symbols__set_recorded(struct kernel_symbols *ks, struct kernel_symsrc *source);

/* If @map is a module's, describes that module and returns true. */
bool kernel_map__module(const struct map *map, struct kernel_module *module);

/*
 * These find the symbols of the image and of a module, and return whether @placed has got
 * a table. With @whole, they pass over the recording, which has only the sampled symbols.
 */
bool kernel_symbols__image(struct kernel_symbols *ks, bool whole, struct placed_symtab *placed);
bool kernel_symbols__module(struct kernel_symbols *ks, const struct kernel_module *module,
			    bool whole, struct placed_symtab *placed);

/* Finds all symbols of the image for a moment's use. See SYMTAB_MAP. */
bool kernel_symbols__map_image(struct kernel_symbols *ks, struct placed_symtab *placed);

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
struct kernel_symtab *kernel_symbols__dynamic(struct kernel_symbols *ks,
					      const struct kernel_module *module, bool named_only);

/* Gets the path of a kcore that has the recorded image, or @module, at its recorded place. */
bool kernel_symbols__kcore(struct kernel_symbols *ks, const struct kernel_module *module,
			   char *path, size_t size);

#endif /* __PERF_KERNEL_SYMBOLS_PROOF_H */
