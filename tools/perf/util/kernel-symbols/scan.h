/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_SCAN_H
#define __PERF_KERNEL_SYMBOLS_SCAN_H

#include <stdbool.h>
#include <stdio.h>
#include <linux/string.h>

#include "module-list.h"

/**
 * struct kernel_scan - All that one pass over a kallsyms file finds.
 * @image: The symbols of the kernel image, which is what vmlinux holds.
 * @dynamic: All other symbols, with their owners: those of modules, BPF, ftrace
 *           and kprobes, and the entry trampolines, which have no owner.
 * @modules: The modules, each with a table of its functions.
 * @has_addresses: false if the kernel hid its addresses by printing zeros.
 * @raced: Whether a module came or went during the pass. The kernel finds
 *             a module's line by one index across all modules, so lines of
 *             any module may then be missing. @modules has no tables then.
 *
 * A zeroed struct is an empty scan.
 */
struct kernel_scan {
	struct kernel_symtab *image, *dynamic;
	struct kernel_modlist modules;
	bool has_addresses, raced;
};

/**
 * kernel_scan__read() - Read a kallsyms file from start to end.
 * @scan: An empty scan, whose @modules may be filled from a list of modules.
 * @path: The file. It is read once, so it can be a pipe.
 * @root_dir: If the file is a running kernel's, where that has its proc and
 *            sys directories. @scan->modules is then filled here. Else NULL.
 * @copy: If not NULL, receives the text of the file.
 *
 * Return: 0 or an error of kallsyms__read().
 */
int kernel_scan__read(struct kernel_scan *scan, const char *path, const char *root_dir,
		      FILE *copy);
void kernel_scan__exit(struct kernel_scan *scan);

/* Whether an owner in kallsyms, such as "[xfs]", is a module and not BPF, ftrace or kprobes. */
static inline bool is_module_owner(const char *owner)
{
	return owner[0] && strcmp(owner, "[bpf]") && !strstarts(owner, "[__builtin__");
}

#endif /* __PERF_KERNEL_SYMBOLS_SCAN_H */
