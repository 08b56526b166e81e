/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KALLSYMS_CHECK_H
#define __PERF_KALLSYMS_CHECK_H

struct kallsyms_source;

/**
 * kallsyms__check() - Read a file that the user named, and say if it is of no use.
 * @filename: The file, or NULL for none.
 * @source: Where to keep what was read. If that is set already, nothing is done.
 *
 * Return: 0, or -EINVAL after an error message with the file and the cause.
 */
int kallsyms__check(const char *filename, struct kallsyms_source **source);

#endif /* __PERF_KALLSYMS_CHECK_H */
