/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KALLSYMS_CHECK_H
#define __PERF_KALLSYMS_CHECK_H

/**
 * kallsyms__check() - Read a file that the user named, and say if it cannot serve.
 * @filename: The file, or NULL for none.
 *
 * Return: 0, or -EINVAL after an error message with the file and the cause.
 */
int kallsyms__check(const char *filename);

#endif /* __PERF_KALLSYMS_CHECK_H */
