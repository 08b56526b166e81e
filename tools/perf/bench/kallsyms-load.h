/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BENCH_KALLSYMS_LOAD_H
#define __PERF_BENCH_KALLSYMS_LOAD_H

/* Times the steps from a kallsyms file to a name, and prints a line for each. */
int bench_kallsyms_load(const char *filename, unsigned int iterations);

#endif /* __PERF_BENCH_KALLSYMS_LOAD_H */
