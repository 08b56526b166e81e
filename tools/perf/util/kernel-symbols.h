/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_H
#define __PERF_KERNEL_SYMBOLS_H

#include <stdbool.h>

struct kallsyms_layout;
struct machine;

/**
 * struct kernel_symbols - The owner of the sources of a machine's kernel symbols.
 *
 * Each machine has one. It opens the sources (see enum kallsyms_kind) when they
 * are needed, so that none is read twice, and it alone chooses among them.
 *
 * Threads may share it. A call may make a pass over /proc/kallsyms, and other
 * calls wait for that.
 */
struct kernel_symbols;

struct kernel_symbols *kernel_symbols__new(struct machine *machine);
void kernel_symbols__delete(struct kernel_symbols *ks);

/*
 * Fills in the layout of the machine's own kernel. Its BPF images take a pass, so
 * they are there only with @bpf_images. Returns 0 or a negative number.
 */
int kernel_symbols__read_layout(struct kernel_symbols *ks, struct kallsyms_layout *layout,
				bool bpf_images);

/* Discards what was read of the running kernel's code, which comes and goes. */
void kernel_symbols__expire(struct kernel_symbols *ks);

/*
 * Writes to the build-id cache what a pass has found. That also happens at deletion.
 * @need_copy makes a pass if the cache would otherwise have no copy of kallsyms.
 */
void kernel_symbols__save(struct kernel_symbols *ks, bool need_copy);

#endif /* __PERF_KERNEL_SYMBOLS_H */
