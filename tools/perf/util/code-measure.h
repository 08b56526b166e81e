/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_MEASURE_H
#define __PERF_CODE_MEASURE_H

#include <linux/types.h>

/**
 * ksymbol__measure() - Find where a BPF trampoline or program ends, by reading it.
 * @name: The ksymbol.
 * @addr: Its address in the running kernel.
 *
 * Return: A size that is not more than the code's. 0 if no code is there, as the
 * kernel announces a trampoline before it writes it. -1 if the size cannot be
 * had, as without access to /proc/kcore.
 */
int ksymbol__measure(const char *name, u64 addr);

#endif /* __PERF_CODE_MEASURE_H */
