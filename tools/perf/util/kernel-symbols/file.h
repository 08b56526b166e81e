/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_FILE_H
#define __PERF_KERNEL_SYMBOLS_FILE_H

#include <stdio.h>
#include <linux/types.h>

#include "table.h"

struct build_id;

/*
 * The file format of a table that has no owners. It is the table as it is in
 * memory, less its base. See Documentation/kallsyms-table.txt.
 */

/* Returns how many bytes kernel_file__write() will write. */
u64 kernel_file__size(const struct kernel_symtab *table);

/* Writes the table of the build @bid. Check @file with ferror() afterwards. */
void kernel_file__write(FILE *file, const struct kernel_symtab *table,
			const struct build_id *bid);

/*
 * Reads the table of the build @bid, and gives it a made-up base. Returns NULL if
 * the file is missing, damaged or of another version or build, or if another user
 * could have written it.
 */
struct kernel_symtab *kernel_file__read(const char *path, const struct build_id *bid,
					enum symtab_access access);

#endif /* __PERF_KERNEL_SYMBOLS_FILE_H */
