// SPDX-License-Identifier: GPL-2.0
/* Decodes the kernel names of a recording, and looks each of them up again. */
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "kallsyms-scan.h"
#include "kallsyms-table.h"
#include "machine.h"
#include "recorded-names.h"
#include "symbol.h"
#include "util.h"

/* These stand in for the parts of perf that the decoder calls. */
bool kallsyms__is_shown(char type, const char *name)
{
	return type != 'r';
}

const char *arch__normalize_symbol_name(const char *name)
{
	return name;
}

int arch__compare_symbol_names(const char *namea, const char *nameb)
{
	return strcmp(namea, nameb);
}

static void check_table(const struct kallsyms_table *table)
{
	for (u32 i = 0; i < kallsyms_table__nr(table); i++) {
		u64 addr = kallsyms_table__addr(table, i);

		assert(kallsyms_table__find_name(table, kallsyms_table__name(table, i),
						 KALLSYMS_NONE) <= i);
		assert(kallsyms_table__count_below(table, addr) <= i);
		assert(kallsyms_table__end(table, i) >= addr);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct kallsyms_scan scan = {};
	struct kernel_module *module;

	if (recorded_names__decode(data, size, &scan)) {
		check_table(scan.image);
		module_list__for_each(&scan.modules, module)
			check_table(module->table);
	}
	kallsyms_scan__exit(&scan);
	return 0;
}
