/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KALLSYMS_FILE_H
#define __PERF_KALLSYMS_FILE_H

#include <stdio.h>

struct build_id;
struct kallsyms_table;

/*
 * A table without owners as a file, which is the table as it is in memory less its
 * base. See Documentation/kallsyms-table.txt.
 */

/** kallsyms_file__write() - Write the table of a build. Check @file with ferror(). */
void kallsyms_file__write(FILE *file, const struct kallsyms_table *table,
			  const struct build_id *bid);

/**
 * kallsyms_file__map() - Map the table of a build.
 * @path: The file.
 * @bid: The build that it must be for.
 *
 * Return: The table, at a made-up base that the caller may change by whole pages.
 * NULL if the file is missing, damaged, of another version, or if another user
 * could have written it.
 */
struct kallsyms_table *kallsyms_file__map(const char *path, const struct build_id *bid);

#endif /* __PERF_KALLSYMS_FILE_H */
