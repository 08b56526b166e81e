// SPDX-License-Identifier: GPL-2.0
#include "kallsyms-layout.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <symbol/kallsyms.h>
#include <tools/libc_compat.h> /* reallocarray */

const char * const kallsyms_bound_names[KALLSYMS_NR_BOUNDS] = {
	[KALLSYMS_TEXT]			= "_text",
	[KALLSYMS_STEXT]		= "_stext",
	[KALLSYMS_ETEXT]		= "_etext",
	[KALLSYMS_EDATA]		= "_edata",
	[KALLSYMS_ENTRY_TRAMPOLINE]	= "_entry_trampoline",
};

enum kallsyms_bound kallsyms__bound(const char *name, char type)
{
	enum kallsyms_bound bound = 0;

	/* This runs for every symbol, and the first two letters rule out most. */
	if (name[0] != '_' || name[1] == '_')
		return KALLSYMS_NR_BOUNDS;

	while (bound < KALLSYMS_NR_BOUNDS && strcmp(name, kallsyms_bound_names[bound]))
		bound++;

	/* The start must be a symbol that kallsyms__get_function_start() finds again. */
	if (bound <= KALLSYMS_STEXT && !kallsyms__is_function(type) && type != 'A')
		return KALLSYMS_NR_BOUNDS;
	if (bound == KALLSYMS_ENTRY_TRAMPOLINE && kallsyms2elf_binding(type) != STB_GLOBAL)
		return KALLSYMS_NR_BOUNDS;
	return bound;
}

static bool kallsyms_layout__has(const struct kallsyms_layout *layout, enum kallsyms_bound bound)
{
	return layout->has_bounds & 1U << bound;
}

int kallsyms_layout__add_entry_trampoline(struct kallsyms_layout *layout, u64 start)
{
	u64 *addrs = reallocarray(layout->entry_trampolines, layout->nr_entry_trampolines + 1,
				  sizeof(*addrs));

	if (!addrs)
		return -ENOMEM;

	addrs[layout->nr_entry_trampolines++] = start;
	layout->entry_trampolines = addrs;
	return 0;
}

void kallsyms_layout__exit(struct kallsyms_layout *layout)
{
	free(layout->entry_trampolines);
	memset(layout, 0, sizeof(*layout));
}

static const char *kallsyms_layout__either(const struct kallsyms_layout *layout,
					   enum kallsyms_bound best, enum kallsyms_bound fallback,
					   u64 *addr)
{
	enum kallsyms_bound bound = kallsyms_layout__has(layout, best) ? best : fallback;

	if (!kallsyms_layout__has(layout, bound))
		return NULL;

	*addr = layout->bounds[bound];
	return kallsyms_bound_names[bound];
}

const char *kallsyms_layout__start(const struct kallsyms_layout *layout, u64 *addr)
{
	return kallsyms_layout__either(layout, KALLSYMS_TEXT, KALLSYMS_STEXT, addr);
}

const char *kallsyms_layout__end(const struct kallsyms_layout *layout, u64 *addr)
{
	return kallsyms_layout__either(layout, KALLSYMS_EDATA, KALLSYMS_ETEXT, addr);
}
