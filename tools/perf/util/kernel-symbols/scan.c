// SPDX-License-Identifier: GPL-2.0
#include "scan.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <api/fs/fs.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/string.h>
#include <symbol/kallsyms-read.h>
#include <symbol/kallsyms.h>

#include "../map.h"
#include "../symbol.h"
#include "table.h"

struct scanner {
	struct kallsyms_scan *scan;
	const char *root_dir;
	/* The module that the previous function belonged to. */
	struct kernel_module *module;
};

static int scanner__finish_module(struct scanner *scanner, struct kernel_module *module)
{
	struct kallsyms_table *table = module->table;
	u64 start = ~0ULL;

	if (table->buckets)
		return 0;

	for (u32 i = 0; i < kallsyms_table__nr(table); i++)
		start = min(start, kallsyms_table__addr(table, i));

	/* A saved list of modules need not be from the same boot as the file. */
	if (module->start && (scanner->root_dir || start - module->start < module->size))
		start = module->start;
	else
		table->base_is_guess = true;

	return kallsyms_table__finish(table, start, start, ~0ULL);
}

static int scanner__add_module_function(struct scanner *scanner, struct kallsyms_entry *entry)
{
	struct kallsyms_scan *scan = scanner->scan;
	struct kernel_module *module = scanner->module;

	if (!module || strcmp(module->name, entry->owner)) {
		struct kernel_module unlisted = {};

		/*
		 * A module's lines are together, unless someone has sorted the
		 * file. Later ones are init functions that have been freed,
		 * which ftrace goes on listing.
		 */
		if (module && !scan->image->unsorted && scanner__finish_module(scanner, module))
			return -ENOMEM;

		strlcpy(unlisted.name, entry->owner, sizeof(unlisted.name));
		module = module_list__find(&scan->modules, unlisted.name);
		if (!module) {
			scan->disturbed |= !!scanner->root_dir;
			module = module_list__add(&scan->modules, &unlisted);
		}
		if (module && !module->table)
			module->table = kallsyms_table__new(/*has_owners=*/false);
		if (!module || !module->table)
			return -ENOMEM;
		scanner->module = module;
	}

	return module->table->buckets ? 0 : kallsyms_table__add(module->table, entry);
}

static int scanner__add(void *arg, struct kallsyms_entry *entry)
{
	struct scanner *scanner = arg;
	struct kallsyms_scan *scan = scanner->scan;

	scan->has_addresses |= entry->addr != 0;

	if (!entry->owner) {
		bool is_trampoline = entry->name_len == strlen(ENTRY_TRAMPOLINE_NAME) &&
				     is_entry_trampoline(entry->name);

		return kallsyms_table__add(is_trampoline ? scan->dynamic : scan->image, entry);
	}

	if (kallsyms__is_function(entry->type) && kallsyms__is_shown(entry->type, entry->name) &&
	    kallsyms__owner_is_module(entry->owner) && scanner__add_module_function(scanner, entry))
		return -ENOMEM;

	return kallsyms_table__add(scan->dynamic, entry);
}

/* A live module changes to a shorter list of symbols when its init memory is freed. */
static bool kernel_module__has_init(const struct kernel_module *module, const char *root_dir)
{
	char path[PATH_MAX];
	int size;

	scnprintf(path, sizeof(path), "%s/sys/module/%.*s/initsize", root_dir,
		  (int)strlen(module->name) - 2, module->name + 1);
	return !filename__read_int(path, &size) && size;
}

static void list_running_modules(struct module_list *list, const char *root_dir)
{
	struct kernel_module *module;
	char path[PATH_MAX];

	scnprintf(path, sizeof(path), "%s/proc/modules", root_dir);
	module_list__read(list, path, /*is_host=*/!root_dir[0]);
	module_list__for_each(list, module)
		kernel_module__identify(module, root_dir);
}

static bool modules_changed(const struct module_list *before, const char *root_dir)
{
	struct module_list after = {};
	bool changed;

	list_running_modules(&after, root_dir);
	changed = after.nr != before->nr;
	for (size_t i = 0; i < after.nr && !changed; i++) {
		changed = after.entries[i]->load_id != before->entries[i]->load_id ||
			  after.entries[i]->start != before->entries[i]->start;
	}
	module_list__exit(&after);
	return changed;
}

/*
 * This finds a module that both came and went during the pass, as its load
 * repeats lines. Only local functions tell: ftrace lists freed init functions
 * as global ones, and some of them twice.
 */
static bool repeats_a_function(const struct kallsyms_table *table)
{
	for (u32 i = 1; i < kallsyms_table__nr(table); i++) {
		const char *name = kallsyms_table__name(table, i);
		const char *owner = kallsyms_table__owner(table, i);

		if (table->types[i] != 't' || !kallsyms__owner_is_module(owner))
			continue;

		for (u32 j = i; j-- && table->offsets[j] == table->offsets[i];) {
			if (table->types[j] == 't' &&
			    !strcmp(name, kallsyms_table__name(table, j)) &&
			    !strcmp(owner, kallsyms_table__owner(table, j)))
				return true;
		}
	}
	return false;
}

static int scanner__finish(struct scanner *scanner)
{
	struct kallsyms_scan *scan = scanner->scan;
	u64 text = 0, low = 0, high = ~0ULL;
	struct kernel_module *module;
	int err;

	/* What is this far from the image, like per-cpu offsets, does not move with it. */
	if (kallsyms_table__reference(scan->image, &text)) {
		low = text - min_t(u64, text, SZ_2G);
		high = text + min_t(u64, ~text, SZ_2G);
	}

	err = kallsyms_table__finish(scan->image, text, low, high) ?:
	      kallsyms_table__finish(scan->dynamic, 0, 0, ~0ULL);

	if (!err && scanner->root_dir && !scan->disturbed) {
		scan->disturbed = modules_changed(&scan->modules, scanner->root_dir) ||
				  repeats_a_function(scan->dynamic);
	}

	module_list__for_each(&scan->modules, module) {
		if (scanner->root_dir && (scan->disturbed || !module->load_id)) {
			kallsyms_table__put(module->table);
			module->table = NULL;
		} else if (!err) {
			if (!module->table)
				module->table = kallsyms_table__new(/*has_owners=*/false);
			err = module->table ? scanner__finish_module(scanner, module) : -ENOMEM;
			if (!err)
				module->table->header.module = module->sizes;
		}
	}
	return err;
}

int kallsyms_scan__read(struct kallsyms_scan *scan, const char *path, const char *root_dir,
			FILE *copy)
{
	struct scanner scanner = { .scan = scan, .root_dir = root_dir, };
	struct kernel_module *module;

	if (root_dir) {
		list_running_modules(&scan->modules, root_dir);
		module_list__for_each(&scan->modules, module) {
			kernel_module__read_sizes(module, root_dir);
			if (module->load_id && kernel_module__has_init(module, root_dir))
				scan->disturbed = true;
		}
	}

	scan->image = kallsyms_table__new(/*has_owners=*/false);
	scan->dynamic = kallsyms_table__new(/*has_owners=*/true);
	if (!scan->image || !scan->dynamic)
		return -ENOMEM;

	return kallsyms__read(path, copy, scanner__add, &scanner) ?: scanner__finish(&scanner);
}

void kallsyms_scan__exit(struct kallsyms_scan *scan)
{
	kallsyms_table__put(scan->image);
	kallsyms_table__put(scan->dynamic);
	module_list__exit(&scan->modules);
	memset(scan, 0, sizeof(*scan));
}
