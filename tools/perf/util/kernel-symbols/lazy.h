/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_LAZY_H
#define __PERF_KERNEL_SYMBOLS_LAZY_H

#include <stdbool.h>

struct map;
struct placed_symtab;

/* Gives the dso of the kernel or a module its table. Returns false if no source has one. */
bool kernel_lazy__attach(struct map *map);

/* Returns that table. */
const struct placed_symtab *kernel_lazy__table(const struct map *map);

#endif /* __PERF_KERNEL_SYMBOLS_LAZY_H */
