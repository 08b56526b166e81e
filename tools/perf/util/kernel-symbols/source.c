// SPDX-License-Identifier: GPL-2.0
#include "source.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/time64.h>
#include <linux/zalloc.h>
#include <symbol/kallsyms-read.h>

#include "../symbol.h"
#include "../time-utils.h"
#include "cache.h"
#include "scan.h"
#include "table.h"

/* Only the pages that are written cost memory. */
#define MAX_TEXT_SIZE	SZ_128M

/* The addresses of _text and _stext, or 0. */
struct references {
	u64 addr[KALLSYMS_STEXT + 1];
	int lines_left;
};

struct kallsyms_source {
	enum kallsyms_kind kind;
	struct build_id bid;
	struct references refs;
	struct kallsyms_scan scan;
	bool scanned;
	int err;

	/* The fields from here to @next_retry are only for a running kernel. */
	char *root_dir;
	bool may_cache, unsaved;
	char *text;
	size_t text_size;
	/* After modules changed during two passes, the rdclock() time of the next try. */
	u64 next_retry;

	char path[];
};

static struct kallsyms_source *source__new(enum kallsyms_kind kind, const char *path)
{
	struct kallsyms_source *source = zalloc(sizeof(*source) + strlen(path) + 1);

	if (source) {
		source->kind = kind;
		memcpy(source->path, path, strlen(path));
	}
	return source;
}

struct kallsyms_source *kallsyms_source__new_file(enum kallsyms_kind kind, const char *path)
{
	return source__new(kind, path);
}

struct kallsyms_source *kallsyms_source__new_running(const char *root_dir, bool may_cache)
{
	struct kallsyms_source *source;
	char path[PATH_MAX];

	scnprintf(path, sizeof(path), "%s/proc/kallsyms", root_dir);
	source = source__new(KALLSYMS_RUNNING, path);
	if (source)
		source->root_dir = strdup(root_dir);
	if (!source || !source->root_dir) {
		free(source);
		return NULL;
	}

	scnprintf(path, sizeof(path), "%s/sys/kernel/notes", root_dir);
	sysfs__read_build_id(path, &source->bid);
	source->may_cache = may_cache && build_id__is_defined(&source->bid);
	return source;
}

struct kallsyms_source *kallsyms_source__new_tables(const struct build_id *kernel)
{
	struct kallsyms_source *source = source__new(KALLSYMS_TABLES, "the cached tables");

	if (source)
		source->bid = *kernel;
	return source;
}

struct kallsyms_source *kallsyms_source__new_recorded(struct kallsyms_scan *scan)
{
	struct kallsyms_source *source = source__new(KALLSYMS_RECORDED, "the recording");

	if (source) {
		source->scan = *scan;
		source->scanned = true;
		memset(scan, 0, sizeof(*scan));
	}
	return source;
}

void kallsyms_source__delete(struct kallsyms_source *source)
{
	if (!source)
		return;

	kallsyms_source__expire(source);
	free(source->root_dir);
	free(source);
}

const char *kallsyms_source__name(const struct kallsyms_source *source)
{
	return source->path;
}

const struct build_id *kallsyms_source__build_id(const struct kallsyms_source *source)
{
	return &source->bid;
}

bool kallsyms_source__sibling(const struct kallsyms_source *source, const char *name,
			      char *path, size_t size)
{
	const char *base = strrchr(source->path, '/');

	base = base ? base + 1 : source->path;
	scnprintf(path, size, "%.*s%s", (int)(base - source->path), source->path, name);
	return !strcmp(base, "kallsyms");
}

static int references__find(void *arg, struct kallsyms_entry *line)
{
	enum kallsyms_bound bound = kallsyms__bound(line->name, line->type);
	struct references *refs = arg;

	if (bound <= KALLSYMS_STEXT && !line->owner) {
		refs->addr[bound] = line->addr;
		/* If the kernel has both _text and _stext, the other is near. */
		refs->lines_left = min(refs->lines_left, 32);
	}
	return (refs->addr[KALLSYMS_TEXT] && refs->addr[KALLSYMS_STEXT]) || !--refs->lines_left;
}

/* Reads the start of the file, unless that has been done. Returns whether it has a reference. */
static bool references__read(struct references *refs, const char *path)
{
	if (!refs->addr[KALLSYMS_TEXT] && !refs->addr[KALLSYMS_STEXT]) {
		/* At most the per-cpu symbols come before the text. */
		refs->lines_left = 4096;
		kallsyms__read(path, /*copy=*/NULL, references__find, refs);
	}
	return refs->addr[KALLSYMS_TEXT] || refs->addr[KALLSYMS_STEXT];
}

const char *kallsyms_source__reference(struct kallsyms_source *source, const char *preferred,
				       u64 *addr)
{
	enum kallsyms_bound bound = KALLSYMS_TEXT;

	if (!references__read(&source->refs, source->path))
		return NULL;

	if (preferred && !strcmp(preferred, kallsyms_bound_names[KALLSYMS_STEXT]))
		bound = KALLSYMS_STEXT;
	if (!source->refs.addr[bound])
		bound = bound == KALLSYMS_TEXT ? KALLSYMS_STEXT : KALLSYMS_TEXT;

	*addr = source->refs.addr[bound];
	return kallsyms_bound_names[bound];
}

static bool source__cache_lacks_copy(struct kallsyms_source *source)
{
	char path[PATH_MAX], sbuild_id[SBUILD_ID_SIZE];
	struct references refs = {};

	if (!source->may_cache || !kallsyms_cache__is_writable())
		return false;

	/* A good copy stays, as it may have modules that are not loaded now. */
	build_id__snprintf(&source->bid, sbuild_id, sizeof(sbuild_id));
	return !build_id_cache__kallsyms_path(sbuild_id, path, sizeof(path)) ||
	       !references__read(&refs, path);
}

static int source__read_running(struct kallsyms_source *source)
{
	FILE *copy = NULL;
	int err;

	if (source__cache_lacks_copy(source)) {
		source->text = malloc(MAX_TEXT_SIZE);
		copy = source->text ? fmemopen(source->text, MAX_TEXT_SIZE, "w") : NULL;
	}

	err = kallsyms_scan__read(&source->scan, source->path, source->root_dir, copy);

	if (copy && !fflush(copy) && !ferror(copy))
		source->text_size = ftell(copy);
	if (copy)
		fclose(copy);
	source->unsaved = !err && source->scan.has_addresses && source->may_cache;
	return err;
}

static int source__read_file(struct kallsyms_source *source)
{
	char path[PATH_MAX];

	if (kallsyms_source__sibling(source, "modules", path, sizeof(path)))
		module_list__read(&source->scan.modules, path, /*is_host=*/false);

	return kallsyms_scan__read(&source->scan, source->path, /*root_dir=*/NULL, /*copy=*/NULL);
}

const struct kallsyms_scan *kallsyms_source__scan(struct kallsyms_source *source, int *err)
{
	if (!source->scanned) {
		source->err = source->kind == KALLSYMS_RUNNING ? source__read_running(source) :
								 source__read_file(source);
		source->scanned = true;
	}

	*err = source->err;
	return source->err ? NULL : &source->scan;
}

static const struct kallsyms_scan *source__usable_scan(struct kallsyms_source *source)
{
	const struct kallsyms_scan *scan;
	int err;

	/* The first lines show whether a pass would give nothing but zeros. */
	if (!source->scanned && source->kind == KALLSYMS_RUNNING &&
	    !references__read(&source->refs, source->path))
		return NULL;

	scan = kallsyms_source__scan(source, &err);
	return scan && scan->has_addresses ? scan : NULL;
}

void kallsyms_source__save(struct kallsyms_source *source, bool need_copy)
{
	/* If modules changed during a pass, there is no copy, and no second pass for one. */
	if (need_copy && !source->scanned && source__cache_lacks_copy(source))
		source__usable_scan(source);

	if (source->unsaved && kallsyms_cache__is_writable()) {
		kallsyms_cache__save(&source->bid, &source->scan,
				     source->text_size ? source->text : NULL, source->text_size);
	}
	source->unsaved = false;
	source->text_size = 0;
	zfree(&source->text);
}

void kallsyms_source__expire(struct kallsyms_source *source)
{
	kallsyms_source__save(source, /*need_copy=*/false);
	kallsyms_scan__exit(&source->scan);
	source->scanned = false;
}

struct kallsyms_table *kallsyms_source__image(struct kallsyms_source *source)
{
	if (source->kind != KALLSYMS_TABLES)
		return source__usable_scan(source) ? kallsyms_table__get(source->scan.image) : NULL;

	if (!source->scanned)
		source->scan.image = kallsyms_cache__image(&source->bid, KALLSYMS_READ);
	source->scanned = true;
	return kallsyms_table__get(source->scan.image);
}

struct kallsyms_table *kallsyms_source__dynamic(struct kallsyms_source *source)
{
	return source__usable_scan(source) ? kallsyms_table__get(source->scan.dynamic) : NULL;
}

static bool is_same_build_or_place(const struct kernel_module *wanted,
				   const struct kernel_module *loaded)
{
	return build_id__is_defined(&wanted->bid) ? build_id__same(&wanted->bid, &loaded->bid) :
						    wanted->start == loaded->start;
}

bool kallsyms_source__lists_more(struct kallsyms_source *source, const struct kernel_module *module,
				 const struct kallsyms_table *table)
{
	struct kernel_module loaded = *module;

	kernel_module__read_sizes(&loaded, source->root_dir);
	if (!module_sizes__exceed(&loaded.sizes, &table->header.module))
		return false;

	kernel_module__identify(&loaded, source->root_dir);
	return loaded.load_id && build_id__same(&module->bid, &loaded.bid);
}

static struct kallsyms_table *source__running_module(struct kallsyms_source *source,
						     const struct kernel_module *wanted)
{
	for (;;) {
		struct kernel_module *known, loaded = *wanted;
		bool disturbed = source->scan.disturbed;

		known = module_list__find(&source->scan.modules, wanted->name);
		if (known && known->table && is_same_build_or_place(wanted, known) &&
		    !kallsyms_source__lists_more(source, wanted, known->table))
			return kallsyms_table__get(known->table);

		/* Make a pass only if that can find more than the last one. */
		kernel_module__identify(&loaded, source->root_dir);
		if (!loaded.load_id || !is_same_build_or_place(wanted, &loaded) ||
		    (known && known->table && known->load_id == loaded.load_id) ||
		    (disturbed && rdclock() < source->next_retry))
			return NULL;

		kallsyms_source__expire(source);
		if (!source__usable_scan(source))
			return NULL;

		known = module_list__find(&source->scan.modules, wanted->name);
		if (!source->scan.disturbed && !(known && known->table))
			return NULL;
		if (source->scan.disturbed && disturbed) {
			source->next_retry = rdclock() + NSEC_PER_SEC;
			return NULL;
		}
	}
}

struct kallsyms_table *kallsyms_source__module(struct kallsyms_source *source,
					       const struct kernel_module *module)
{
	struct kernel_module *found;

	if (source->kind == KALLSYMS_TABLES)
		return kallsyms_cache__module(&source->bid, module);
	if (source->kind == KALLSYMS_RUNNING)
		return source__running_module(source, module);
	if (!source__usable_scan(source))
		return NULL;

	if (source->kind == KALLSYMS_RECORDED)
		found = module_list__find_same(&source->scan.modules, module);
	else
		found = module_list__find(&source->scan.modules, module->name);

	return found && kallsyms_table__nr(found->table) ? kallsyms_table__get(found->table) : NULL;
}

bool kallsyms_source__has_in_place(struct kallsyms_source *source,
				   const struct kernel_module *module)
{
	struct module_list list = {};
	struct kernel_module *listed;
	char path[PATH_MAX];
	bool in_place;

	if (kallsyms_source__sibling(source, "modules", path, sizeof(path)))
		module_list__read(&list, path, source->root_dir && !source->root_dir[0]);

	listed = module_list__find(&list, module->name);
	in_place = listed && listed->start == module->start;
	if (in_place && source->kind == KALLSYMS_RUNNING) {
		kernel_module__identify(listed, source->root_dir);
		in_place = is_same_build_or_place(module, listed);
	}
	module_list__exit(&list);
	return in_place;
}
