/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_ELF_H
#define __PERF_KERNEL_ELF_H

#include <stdbool.h>
#include <linux/compiler.h>

struct map;
struct symsrc;

#ifdef HAVE_LIBELF_SUPPORT
/**
 * map__attach_elf() - Use a vmlinux or a .ko for code and debug information only.
 * @map: The map of the kernel or a module, after map__load_names().
 * @syms_ss: The file that has the symbol table.
 * @runtime_ss: The file that has the code, which can be the same.
 *
 * Return: false, with nothing changed, if the file's code cannot be located.
 */
bool map__attach_elf(struct map *map, struct symsrc *syms_ss, struct symsrc *runtime_ss);
#else
static inline bool map__attach_elf(struct map *map __maybe_unused,
				   struct symsrc *syms_ss __maybe_unused,
				   struct symsrc *runtime_ss __maybe_unused)
{
	return false;
}
#endif

#endif /* __PERF_KERNEL_ELF_H */
