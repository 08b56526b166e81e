/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_NAMES_H
#define __PERF_KERNEL_SYMBOLS_NAMES_H

/*
 * The names section at the end of a perf.data; see Documentation/kernel-names.txt.
 * The functions that return an int return 0 or a negative errno.
 */

#include <stddef.h>
#include <linux/types.h>

struct kernel_scan;
struct kernel_history;
struct kernel_module;
struct placed_symtab;
struct strbuf;

/* Starts a section in @out. */
int kernel_names__begin(struct strbuf *out, u64 tail_offset, struct kernel_history *history);

/* Adds the symbols of @names that cover any of @nr @addrs. @module is NULL for the image. */
int kernel_names__add(struct strbuf *out, const struct kernel_module *module,
		      const struct placed_symtab *names, const u64 *addrs, size_t nr);

/* Appends a section and its footer to a complete perf.data, or leaves that as it is. */
int kernel_names__append(int fd, const struct strbuf *section);

/* Fills an empty @history and @scan, which have to be released even after a failure. */
int kernel_names__decode(const void *data, size_t size, u32 version, u64 *tail_offset,
			 struct kernel_history *history, struct kernel_scan *scan);

#endif /* __PERF_KERNEL_SYMBOLS_NAMES_H */
