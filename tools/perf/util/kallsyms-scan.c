// SPDX-License-Identifier: GPL-2.0
#include "kallsyms-scan.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/list.h>
#include <linux/rbtree.h>
#include <linux/sizes.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <symbol/kallsyms-read.h>
#include <symbol/kallsyms.h>

#include "build-id.h"
#include "dso.h"
#include "event.h"
#include "kallsyms-table.h"
#include "machine.h"
#include "map.h"
#include "symbol.h"

/**
 * struct scanned_module - What a scan knows of a module.
 * @node: In kallsyms_scan.modules, by name.
 * @table: Its functions. NULL if it was loaded or unloaded during the scan.
 * @listed_start: Its address in the list of modules, or 0.
 * @listed_size: Its size there.
 * @lowest: Its lowest function.
 * @lowest_at_first: The same within its first run of lines. ftrace lists init
 *                   functions that have been freed further down, under the same owner.
 * @load_id: See module__load_id().
 * @bid: Its build id, if the kernel is a running one.
 * @name: In brackets.
 */
struct scanned_module {
	struct rb_node node;
	struct kallsyms_table *table;
	u64 listed_start, listed_size, lowest, lowest_at_first, load_id;
	struct build_id bid;
	char name[];
};

struct kallsyms_scan {
	struct list_head node;
	int err;
	bool has_addresses;
	struct kallsyms_table *core, *tail;
	struct rb_root modules;
	/* Of the last function that was read. */
	struct scanned_module *module;
	/* NULL for a saved file. */
	char *root_dir;
	char filename[];
};

static LIST_HEAD(scans);
static pthread_mutex_t scans_lock = PTHREAD_MUTEX_INITIALIZER;

#define for_each_module(scan, module)							\
	for (struct rb_node *__nd = rb_first(&(scan)->modules);				\
	     __nd && (module = rb_entry(__nd, struct scanned_module, node)); __nd = rb_next(__nd))

static int scanned_module__cmp(const void *name, const struct rb_node *node)
{
	return strcmp(name, rb_entry(node, struct scanned_module, node)->name);
}

static bool scanned_module__less(struct rb_node *a, const struct rb_node *b)
{
	return scanned_module__cmp(rb_entry(a, struct scanned_module, node)->name, b) < 0;
}

static struct scanned_module *scan__find_module(struct kallsyms_scan *scan, const char *name)
{
	struct rb_node *node = rb_find(name, &scan->modules, scanned_module__cmp);

	return rb_entry_safe(node, struct scanned_module, node);
}

static struct scanned_module *scan__findnew_module(struct kallsyms_scan *scan, const char *name)
{
	struct scanned_module *module = scan__find_module(scan, name);

	if (module)
		return module;

	module = zalloc(sizeof(*module) + strlen(name) + 1);
	if (!module)
		return NULL;

	memcpy(module->name, name, strlen(name));
	module->lowest = ~0ULL;
	module->lowest_at_first = ~0ULL;
	module->table = kallsyms_table__new(/*has_owners=*/false);
	rb_add(&module->node, &scan->modules, scanned_module__less);
	return module->table ? module : NULL;
}

static int scan__list_module(void *arg, const char *name, u64 start, u64 size)
{
	struct kallsyms_scan *scan = arg;
	struct scanned_module *module = scan__findnew_module(scan, name);

	if (!module)
		return -ENOMEM;

	if (scan->root_dir) {
		module->load_id = module__load_id(scan->root_dir, name);
		module__read_build_id(scan->root_dir, name, &module->bid);
		if (!scan->root_dir[0] && arch__fix_module_text_start(&start, &size, name))
			return 0;
	}

	module->listed_start = start;
	module->listed_size = size;
	return 0;
}

/* The list is the file "modules" beside a file "kallsyms". */
static int scan__list_modules(struct kallsyms_scan *scan)
{
	const char *name = strrchr(scan->filename, '/');
	char path[PATH_MAX];

	name = name ? name + 1 : scan->filename;
	if (strcmp(name, "kallsyms"))
		return 0;

	scnprintf(path, sizeof(path), "%.*smodules", (int)(name - scan->filename), scan->filename);
	return modules__parse(path, scan, scan__list_module) == -ENOMEM ? -ENOMEM : 0;
}

static int scan__add_module_function(struct kallsyms_scan *scan, const struct kallsyms_entry *entry)
{
	struct scanned_module *module = scan->module;

	if (!module || strcmp(module->name, entry->owner)) {
		if (module && module->lowest_at_first == ~0ULL)
			module->lowest_at_first = module->lowest;

		module = scan__findnew_module(scan, entry->owner);
		if (!module)
			return -ENOMEM;
		scan->module = module;
	}

	/* A saved file may have been sorted, but here these can only be freed init functions. */
	if (scan->root_dir && module->lowest_at_first != ~0ULL)
		return 0;

	module->lowest = min(module->lowest, entry->addr);
	return kallsyms_table__add(module->table, entry);
}

static int scan__add(void *arg, struct kallsyms_entry *entry)
{
	struct kallsyms_scan *scan = arg;

	scan->has_addresses |= entry->addr != 0;

	if (!entry->owner) {
		bool is_trampoline = entry->name_len == strlen(ENTRY_TRAMPOLINE_NAME) &&
				     is_entry_trampoline(entry->name);

		return kallsyms_table__add(is_trampoline ? scan->tail : scan->core, entry);
	}

	if (kallsyms__is_function(entry->type) && kallsyms__is_shown(entry->type, entry->name) &&
	    strcmp(entry->owner, "[bpf]") && scan__add_module_function(scan, entry))
		return -ENOMEM;

	return kallsyms_table__add(scan->tail, entry);
}

static int scan__finish_module(struct kallsyms_scan *scan, struct scanned_module *module)
{
	u64 start = module->lowest;

	if (scan->root_dir && module__load_id(scan->root_dir, module->name) != module->load_id) {
		kallsyms_table__put(module->table);
		module->table = NULL;
		return 0;
	}

	if (!scan->core->unsorted && module->lowest_at_first != ~0ULL)
		start = module->lowest_at_first;

	/* A saved list need not be from the same boot. */
	if (module->listed_start &&
	    (scan->root_dir || start - module->listed_start < module->listed_size))
		start = module->listed_start;
	else
		module->table->base_is_guess = true;

	return kallsyms_table__finish(module->table, start, start, ~0ULL);
}

static int scan__read(struct kallsyms_scan *scan, FILE *copy)
{
	u64 anchor = 0, low = 0, high = ~0ULL;
	struct scanned_module *module;
	int err;

	if (scan->root_dir && !access(scan->filename, R_OK) &&
	    !kallsyms__shows_addresses(scan->filename))
		return -EKEYREJECTED;

	if (scan__list_modules(scan))
		return -ENOMEM;

	scan->core = kallsyms_table__new(/*has_owners=*/false);
	scan->tail = kallsyms_table__new(/*has_owners=*/true);
	if (!scan->core || !scan->tail)
		return -ENOMEM;

	err = kallsyms__read(scan->filename, copy, scan__add, scan);
	if (err)
		return err;
	if (!kallsyms_table__nr(scan->core) && !kallsyms_table__nr(scan->tail))
		return -ENODATA;
	if (!scan->has_addresses)
		return -EKEYREJECTED;

	/* What is this far from the image, like per-cpu offsets, does not move with it. */
	if (kallsyms_table__anchor(scan->core, &anchor)) {
		low = anchor - min_t(u64, anchor, SZ_2G);
		high = anchor + min_t(u64, ~anchor, SZ_2G);
	}

	err = kallsyms_table__finish(scan->core, anchor, low, high) ?:
	      kallsyms_table__finish(scan->tail, 0, 0, ~0ULL);
	for_each_module(scan, module)
		err = err ?: scan__finish_module(scan, module);
	return err;
}

static void scan__delete(struct kallsyms_scan *scan)
{
	struct scanned_module *module, *tmp;

	if (!scan)
		return;

	rbtree_postorder_for_each_entry_safe(module, tmp, &scan->modules, node) {
		kallsyms_table__put(module->table);
		free(module);
	}
	kallsyms_table__put(scan->core);
	kallsyms_table__put(scan->tail);
	list_del(&scan->node);
	free(scan->root_dir);
	free(scan);
}

static struct kallsyms_scan *scans__find(const char *filename)
{
	struct kallsyms_scan *scan;

	list_for_each_entry(scan, &scans, node) {
		if (!strcmp(scan->filename, filename))
			return scan;
	}
	return NULL;
}

/* Returns ROOT, to be freed, for ROOT/proc/kallsyms. */
static char *running_root_dir(const char *filename)
{
	ssize_t len = strlen(filename) - strlen("/proc/kallsyms");

	return len >= 0 && !strcmp(filename + len, "/proc/kallsyms") ?
	       strndup(filename, len) : NULL;
}

static struct kallsyms_scan *scans__read(const char *filename, FILE *copy)
{
	struct kallsyms_scan *scan = zalloc(sizeof(*scan) + strlen(filename) + 1);

	scan__delete(scans__find(filename));
	if (!scan)
		return NULL;

	memcpy(scan->filename, filename, strlen(filename));
	scan->root_dir = running_root_dir(filename);
	scan->err = scan__read(scan, copy);
	list_add(&scan->node, &scans);
	return scan;
}

/* Returns NULL if the file cannot be used. */
static struct kallsyms_scan *scans__findnew(const char *filename)
{
	struct kallsyms_scan *scan = scans__find(filename) ?: scans__read(filename, NULL);

	return scan && !scan->err ? scan : NULL;
}

int kallsyms__scan(const char *filename, FILE *copy)
{
	struct kallsyms_scan *scan;
	int err;

	pthread_mutex_lock(&scans_lock);
	scan = (copy ? NULL : scans__find(filename)) ?: scans__read(filename, copy);
	err = scan ? scan->err : -ENOMEM;
	pthread_mutex_unlock(&scans_lock);
	return err;
}

bool kallsyms__is_scanned(const char *filename)
{
	bool found;

	pthread_mutex_lock(&scans_lock);
	found = scans__find(filename);
	pthread_mutex_unlock(&scans_lock);
	return found;
}

void kallsyms__forget(const char *filename)
{
	pthread_mutex_lock(&scans_lock);
	scan__delete(scans__find(filename));
	pthread_mutex_unlock(&scans_lock);
}

static struct kallsyms_table *get_table(const char *filename, bool core)
{
	struct kallsyms_table *table = NULL;
	struct kallsyms_scan *scan;

	pthread_mutex_lock(&scans_lock);
	scan = scans__findnew(filename);
	if (scan)
		table = kallsyms_table__get(core ? scan->core : scan->tail);
	pthread_mutex_unlock(&scans_lock);
	return table;
}

struct kallsyms_table *kallsyms__core(const char *filename)
{
	return get_table(filename, /*core=*/true);
}

struct kallsyms_table *kallsyms__tail(const char *filename)
{
	return get_table(filename, /*core=*/false);
}

static bool is_other_build(const struct build_id *a, const struct build_id *b)
{
	return build_id__is_defined(a) && build_id__is_defined(b) &&
	       memcmp(a->data, b->data, min(a->size, b->size));
}

/* Whether a read of a running kernel's file may add to what the scan, if any, knows. */
static bool may_find_module(const char *root_dir, struct kallsyms_scan *scan, const char *name,
			    const struct build_id *bid)
{
	struct scanned_module *module = scan ? scan__find_module(scan, name) : NULL;
	u64 load_id = module__load_id(root_dir, name);
	struct build_id running = { .size = 0, };

	if (!load_id)
		return !scan && !build_id__is_defined(bid);

	if (scan && scan->err)
		return false;

	if (module && module->table &&
	    (module->load_id == load_id ||
	     (build_id__is_defined(bid) && !is_other_build(bid, &module->bid))))
		return false;

	module__read_build_id(root_dir, name, &running);
	return !is_other_build(bid, &running);
}

struct kallsyms_table *kallsyms__module(const char *filename, const char *name,
					const struct build_id *bid)
{
	char *root_dir = running_root_dir(filename);
	struct kallsyms_table *table = NULL;
	struct scanned_module *module;
	struct kallsyms_scan *scan;

	pthread_mutex_lock(&scans_lock);
	scan = scans__find(filename);
	if (root_dir ? may_find_module(root_dir, scan, name, bid) : !scan)
		scan = scans__read(filename, NULL);

	module = scan && !scan->err ? scan__find_module(scan, name) : NULL;
	if (module && !is_other_build(bid, &module->bid))
		table = kallsyms_table__get(module->table);
	pthread_mutex_unlock(&scans_lock);

	free(root_dir);
	return table;
}

void kallsyms__visit_modules(const char *filename,
			     void (*visit)(const char *name, const struct build_id *bid,
					   const struct kallsyms_table *table, void *arg),
			     void *arg)
{
	struct scanned_module *module;
	struct kallsyms_scan *scan;

	pthread_mutex_lock(&scans_lock);
	scan = scans__findnew(filename);
	if (scan) {
		for_each_module(scan, module) {
			if (module->table && !module->table->base_is_guess && module->load_id &&
			    build_id__is_defined(&module->bid))
				visit(module->name, &module->bid, module->table, arg);
		}
	}
	pthread_mutex_unlock(&scans_lock);
}
