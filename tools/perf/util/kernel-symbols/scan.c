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
	struct kernel_scan *scan;
	const char *root_dir;
	/* The module that the previous function belonged to. */
	struct kernel_module *module;
};

static int scanner__finish_module(struct scanner *scanner, struct kernel_module *module)
{
	struct kernel_symtab *table = module->table;
	u64 start = ~0ULL;

	if (table->buckets)
		return 0;

	for (u32 i = 0; i < kernel_symtab__nr(table); i++)
		start = min(start, kernel_symtab__addr(table, i));

	/* A saved list of modules need not be from the same boot as the file. */
	if (module->start && (scanner->root_dir || start - module->start < module->size))
		start = module->start;
	else
		table->base_is_guess = true;

	return kernel_symtab__finish(table, start, start, ~0ULL);
}

static int scanner__add_module_function(struct scanner *scanner, struct kallsyms_entry *entry)
{
	struct kernel_scan *scan = scanner->scan;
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
		module = kernel_modlist__find(&scan->modules, unlisted.name);
		if (!module) {
			scan->raced |= !!scanner->root_dir;
			module = kernel_modlist__add(&scan->modules, &unlisted);
		}
		if (module && !module->table)
			module->table = kernel_symtab__new(/*has_owners=*/false);
		if (!module || !module->table)
			return -ENOMEM;
		scanner->module = module;
	}

	return module->table->buckets ? 0 : kernel_symtab__add(module->table, entry);
}

static int scanner__add(void *arg, struct kallsyms_entry *entry)
{
	struct scanner *scanner = arg;
	struct kernel_scan *scan = scanner->scan;

	scan->has_addresses |= entry->addr != 0;

	if (!entry->owner) {
		bool is_trampoline = entry->name_len == strlen(ENTRY_TRAMPOLINE_NAME) &&
				     is_entry_trampoline(entry->name);

		return kernel_symtab__add(is_trampoline ? scan->dynamic : scan->image, entry);
	}

	if (kallsyms__is_function(entry->type) && kallsyms__is_shown(entry->type, entry->name) &&
	    is_module_owner(entry->owner) && scanner__add_module_function(scanner, entry))
		return -ENOMEM;

	return kernel_symtab__add(scan->dynamic, entry);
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

static void list_running_modules(struct kernel_modlist *list, const char *root_dir)
{
	struct kernel_module *module;
	char path[PATH_MAX];

	scnprintf(path, sizeof(path), "%s/proc/modules", root_dir);
	kernel_modlist__read(list, path, /*is_host=*/!root_dir[0]);
	kernel_modlist__for_each(list, module)
		kernel_module__identify(module, root_dir);
}

static bool modules_changed(const struct kernel_modlist *before, const char *root_dir)
{
	struct kernel_modlist after = {};
	bool changed;

	list_running_modules(&after, root_dir);
	changed = after.nr != before->nr;
	for (size_t i = 0; i < after.nr && !changed; i++) {
		changed = after.entries[i]->load_id != before->entries[i]->load_id ||
			  after.entries[i]->start != before->entries[i]->start;
	}
	kernel_modlist__exit(&after);
	return changed;
}

/*
 * This finds a module that both came and went during the pass, as its load
 * repeats lines. Only local functions tell: ftrace lists freed init functions
 * as global ones, and some of them twice.
 */
static bool repeats_a_function(const struct kernel_symtab *table)
{
	for (u32 i = 1; i < kernel_symtab__nr(table); i++) {
		const char *name = kernel_symtab__name(table, i);
		const char *owner = kernel_symtab__owner(table, i);
		u64 addr = kernel_symtab__addr(table, i);

		if (kernel_symtab__type(table, i) != 't' || !is_module_owner(owner))
			continue;

		for (u32 j = i; j-- && kernel_symtab__addr(table, j) == addr;) {
			if (kernel_symtab__type(table, j) == 't' &&
			    !strcmp(name, kernel_symtab__name(table, j)) &&
			    !strcmp(owner, kernel_symtab__owner(table, j)))
				return true;
		}
	}
	return false;
}

static int scanner__finish(struct scanner *scanner)
{
	struct kernel_scan *scan = scanner->scan;
	u64 text = 0, low = 0, high = ~0ULL;
	struct kernel_module *module;
	int err;

	/* What is this far from the image, like per-cpu offsets, does not move with it. */
	if (kernel_symtab__reference(scan->image, &text)) {
		low = text - min_t(u64, text, SZ_2G);
		high = text + min_t(u64, ~text, SZ_2G);
	}

	err = kernel_symtab__finish(scan->image, text, low, high) ?:
	      kernel_symtab__finish(scan->dynamic, 0, 0, ~0ULL);

	if (!err && scanner->root_dir && !scan->raced) {
		scan->raced = modules_changed(&scan->modules, scanner->root_dir) ||
				  repeats_a_function(scan->dynamic);
	}

	kernel_modlist__for_each(&scan->modules, module) {
		if (scanner->root_dir && (scan->raced || !module->load_id)) {
			kernel_symtab__put(module->table);
			module->table = NULL;
		} else if (!err) {
			if (!module->table)
				module->table = kernel_symtab__new(/*has_owners=*/false);
			err = module->table ? scanner__finish_module(scanner, module) : -ENOMEM;
			if (!err)
				module->table->header.module = module->sizes;
		}
	}
	return err;
}

int kernel_scan__read(struct kernel_scan *scan, const char *path, const char *root_dir,
		      FILE *copy)
{
	struct scanner scanner = { .scan = scan, .root_dir = root_dir, };
	struct kernel_module *module;

	if (root_dir) {
		list_running_modules(&scan->modules, root_dir);
		kernel_modlist__for_each(&scan->modules, module) {
			kernel_module__read_sizes(module, root_dir);
			if (module->load_id && kernel_module__has_init(module, root_dir))
				scan->raced = true;
		}
	}

	scan->image = kernel_symtab__new(/*has_owners=*/false);
	scan->dynamic = kernel_symtab__new(/*has_owners=*/true);
	if (!scan->image || !scan->dynamic)
		return -ENOMEM;

	return kallsyms__read(path, copy, scanner__add, &scanner) ?: scanner__finish(&scanner);
}

void kernel_scan__exit(struct kernel_scan *scan)
{
	kernel_symtab__put(scan->image);
	kernel_symtab__put(scan->dynamic);
	kernel_modlist__exit(&scan->modules);
	memset(scan, 0, sizeof(*scan));
}
