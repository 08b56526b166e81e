// SPDX-License-Identifier: GPL-2.0
/*
 * Decodes the names section of a recording in each version. It looks each symbol up again,
 * and sees that the history, once sorted, survives being stored again.
 */
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "kernel-symbols/history.h"
#include "kernel-symbols/names.h"
#include "kernel-symbols/recording.h"
#include "kernel-symbols/scan.h"
#include "kernel-symbols/table.h"
#include "machine.h"
#include "strbuf.h"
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

static void check_table(const struct kernel_symtab *table)
{
	for (u32 i = 0; i < kernel_symtab__nr(table); i++) {
		u64 addr = kernel_symtab__addr(table, i);

		assert(kernel_symtab__find_name(table, kernel_symtab__name(table, i),
						SYMTAB_NONE) <= i);
		assert(kernel_symtab__count_below(table, addr) <= i);
		assert(kernel_symtab__end(table, i) >= addr);
	}
}

static void check_history(struct kernel_history *history)
{
	struct kernel_history *copy = kernel_history__new(KERNEL_CLOCK_SAMPLES);
	struct strbuf first = STRBUF_INIT, second = STRBUF_INIT;

	assert(!kernel_history__encode(history, NULL, &first));
	assert(kernel_history__decode(copy, first.buf, first.len) == (ssize_t)first.len);
	assert(!kernel_history__encode(copy, NULL, &second));
	assert(first.len == second.len && !memcmp(first.buf, second.buf, first.len));
	strbuf_release(&first);
	strbuf_release(&second);
	kernel_history__delete(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	for (u32 version = 1; version <= 2; version++) {
		struct kernel_history *history = kernel_history__new(KERNEL_CLOCK_SAMPLES);
		struct kernel_scan scan = {};
		struct kernel_module *module;
		u64 tail_offset;

		if (!kernel_names__decode(data, size, version, &tail_offset, history, &scan)) {
			check_history(history);
			if (scan.image)
				check_table(scan.image);
			kernel_modlist__for_each(&scan.modules, module)
				check_table(module->table);
		}
		kernel_scan__exit(&scan);
		kernel_history__delete(history);
	}
	return 0;
}
