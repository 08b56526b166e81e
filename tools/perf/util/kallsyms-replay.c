// SPDX-License-Identifier: GPL-2.0
#include "kallsyms-replay.h"

#include <errno.h>
#include <stdlib.h>
#include <linux/kernel.h>
#include <symbol/kallsyms.h>

#include "kallsyms-scan.h"
#include "kallsyms-table.h"

static int u64__cmp(const void *va, const void *vb)
{
	u64 a = *(const u64 *)va, b = *(const u64 *)vb;

	return a < b ? -1 : a > b;
}

static int table__replay(const struct kallsyms_table *table, void *arg,
			 int (*process_symbol)(void *arg, const char *name, char type, u64 start))
{
	u32 nr = kallsyms_table__nr(table);
	u64 *order = calloc(nr + 1, sizeof(*order));
	int err = 0;

	if (!order)
		return -ENOMEM;

	for (u32 i = 0; i < nr; i++)
		order[i] = (u64)table->names[i] << 32 | i;
	if (table->unsorted)
		qsort(order, nr, sizeof(*order), u64__cmp);

	for (u32 i = 0; i < nr && !err; i++) {
		u32 idx = order[i];
		const char *name = kallsyms_table__name(table, idx);
		const char *owner = kallsyms_table__owner(table, idx);
		u64 addr = kallsyms_table__addr(table, idx);
		char joined[2 * KSYM_NAME_LEN];

		if (*owner) {
			scnprintf(joined, sizeof(joined), "%s\t%s", name, owner);
			name = joined;
		}
		err = process_symbol(arg, name, table->types[idx], addr);
	}
	free(order);
	return err;
}

int kallsyms__replay(const char *filename, void *arg,
		     int (*process_symbol)(void *arg, const char *name, char type, u64 start))
{
	struct kallsyms_table *core = kallsyms__core(filename), *tail = kallsyms__tail(filename);
	int err = -1;

	if (core && tail) {
		err = table__replay(core, arg, process_symbol) ?:
		      table__replay(tail, arg, process_symbol);
	}
	kallsyms_table__put(core);
	kallsyms_table__put(tail);
	return err;
}
