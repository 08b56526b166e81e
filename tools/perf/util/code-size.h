/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_SIZE_H
#define __PERF_CODE_SIZE_H

#include <stdbool.h>
#include <linux/types.h>

struct machine;

/*
 * kallsyms has no sizes, and the kernel's event for a BPF trampoline always says
 * a page. What follows such code in memory may be a seccomp or socket filter,
 * which has no symbol, so the next symbol does not tell where the code ends.
 */

/* Whether @len in a KSYMBOL event for @name is that page, and not a real size. */
bool ksymbol__claims_page(const char *name, u64 len);

/* Returns how many bytes the code called @name at @addr has for certain. */
u64 ksymbol__least_size(struct machine *machine, const char *name, u64 addr);

#endif /* __PERF_CODE_SIZE_H */
