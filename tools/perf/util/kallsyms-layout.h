/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KALLSYMS_LAYOUT_H
#define __PERF_KALLSYMS_LAYOUT_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

/**
 * enum kallsyms_bound - The symbols that tell where the kernel image lies.
 * @KALLSYMS_TEXT: _text, which arm64 lists only with CONFIG_KALLSYMS_ALL.
 * @KALLSYMS_STEXT: _stext.
 * @KALLSYMS_ETEXT: _etext.
 * @KALLSYMS_EDATA: _edata, listed only with CONFIG_KALLSYMS_ALL.
 * @KALLSYMS_ENTRY_TRAMPOLINE: _entry_trampoline. Some x86-64 kernels with page
 *	table isolation enter system calls through this page, and map it at
 *	another address for each CPU.
 * @KALLSYMS_NR_BOUNDS: The number of these symbols.
 */
enum kallsyms_bound {
	KALLSYMS_TEXT,
	KALLSYMS_STEXT,
	KALLSYMS_ETEXT,
	KALLSYMS_EDATA,
	KALLSYMS_ENTRY_TRAMPOLINE,
	KALLSYMS_NR_BOUNDS,
};

extern const char * const kallsyms_bound_names[KALLSYMS_NR_BOUNDS];

/* Returns which bound a symbol of the image is, or KALLSYMS_NR_BOUNDS for none. */
enum kallsyms_bound kallsyms__bound(const char *name, char type);

/**
 * struct kallsyms_layout - Where the kernel's code is, according to kallsyms.
 * @bounds: The address of the first symbol that is each enum kallsyms_bound.
 * @has_bounds: A bit for each of @bounds that the kernel lists.
 * @entry_trampolines: The address of the entry trampoline for each CPU.
 * @nr_entry_trampolines: Their number.
 *
 * This is all that perf needs from kallsyms until it has to name an address.
 * A zeroed struct is an empty layout.
 */
struct kallsyms_layout {
	u64 bounds[KALLSYMS_NR_BOUNDS];
	u32 has_bounds;
	u64 *entry_trampolines;
	size_t nr_entry_trampolines;
};

/* Returns 0 or -ENOMEM. */
int kallsyms_layout__add_entry_trampoline(struct kallsyms_layout *layout, u64 start);

/* Frees what the layout holds, and leaves it empty. */
void kallsyms_layout__exit(struct kallsyms_layout *layout);

/* Gets _text, or else _stext. Returns its name, or NULL if there is neither. */
const char *kallsyms_layout__start(const struct kallsyms_layout *layout, u64 *addr);

/* The same for _edata, or else _etext. */
const char *kallsyms_layout__end(const struct kallsyms_layout *layout, u64 *addr);

#endif /* __PERF_KALLSYMS_LAYOUT_H */
