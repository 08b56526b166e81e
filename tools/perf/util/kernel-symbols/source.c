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

struct kernel_symsrc {
	enum symsrc_kind kind;
	struct build_id bid;
	struct references refs;
	struct kernel_scan scan;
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

static struct kernel_symsrc *source__new(enum symsrc_kind kind, const char *path)
{
	struct kernel_symsrc *source = zalloc(sizeof(*source) + strlen(path) + 1);

	if (source) {
		source->kind = kind;
		memcpy(source->path, path, strlen(path));
	}
	return source;
}

struct kernel_symsrc *kernel_symsrc__new_file(enum symsrc_kind kind, const char *path)
{
	return source__new(kind, path);
}

struct kernel_symsrc *kernel_symsrc__new_running(const char *root_dir, bool may_cache)
{
	struct kernel_symsrc *source;
	char path[PATH_MAX];

	scnprintf(path, sizeof(path), "%s/proc/kallsyms", root_dir);
	source = source__new(SYMSRC_RUNNING, path);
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

struct kernel_symsrc *kernel_symsrc__new_tables(const struct build_id *kernel)
{
	struct kernel_symsrc *source = source__new(SYMSRC_TABLES, "the cached tables");

	if (source)
		source->bid = *kernel;
	return source;
}

struct kernel_symsrc *kernel_symsrc__new_recorded(struct kernel_scan *scan)
{
	struct kernel_symsrc *source = source__new(SYMSRC_RECORDED, "the recording");

	if (source) {
		source->scan = *scan;
		source->scanned = true;
		memset(scan, 0, sizeof(*scan));
	}
	return source;
}

void kernel_symsrc__delete(struct kernel_symsrc *source)
{
	if (!source)
		return;

	kernel_symsrc__expire(source);
	free(source->root_dir);
	free(source);
}

const char *kernel_symsrc__name(const struct kernel_symsrc *source)
{
	return source->path;
}

const struct build_id *kernel_symsrc__build_id(const struct kernel_symsrc *source)
{
	return &source->bid;
}

bool kernel_symsrc__sibling(const struct kernel_symsrc *source, const char *name,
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

const char *kernel_symsrc__reference(struct kernel_symsrc *source, const char *preferred,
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

static bool source__cache_lacks_copy(struct kernel_symsrc *source)
{
	char path[PATH_MAX], sbuild_id[SBUILD_ID_SIZE];
	struct references refs = {};

	if (!source->may_cache || !kernel_cache__is_writable())
		return false;

	/* A good copy stays, as it may have modules that are not loaded now. */
	build_id__snprintf(&source->bid, sbuild_id, sizeof(sbuild_id));
	return !build_id_cache__kallsyms_path(sbuild_id, path, sizeof(path)) ||
	       !references__read(&refs, path);
}

static int source__read_running(struct kernel_symsrc *source)
{
	FILE *copy = NULL;
	int err;

	if (source__cache_lacks_copy(source)) {
		source->text = malloc(MAX_TEXT_SIZE);
		copy = source->text ? fmemopen(source->text, MAX_TEXT_SIZE, "w") : NULL;
	}

	err = kernel_scan__read(&source->scan, source->path, source->root_dir, copy);

	if (copy && !fflush(copy) && !ferror(copy))
		source->text_size = ftell(copy);
	if (copy)
		fclose(copy);
	source->unsaved = !err && source->scan.has_addresses && source->may_cache;
	return err;
}

static int source__read_file(struct kernel_symsrc *source)
{
	char path[PATH_MAX];

	if (kernel_symsrc__sibling(source, "modules", path, sizeof(path)))
		kernel_modlist__read(&source->scan.modules, path, /*is_host=*/false);

	return kernel_scan__read(&source->scan, source->path, /*root_dir=*/NULL, /*copy=*/NULL);
}

const struct kernel_scan *kernel_symsrc__scan(struct kernel_symsrc *source, int *err)
{
	if (!source->scanned) {
		source->err = source->kind == SYMSRC_RUNNING ? source__read_running(source) :
							       source__read_file(source);
		source->scanned = true;
	}

	*err = source->err;
	return source->err ? NULL : &source->scan;
}

static const struct kernel_scan *source__usable_scan(struct kernel_symsrc *source)
{
	const struct kernel_scan *scan;
	int err;

	/* The first lines show whether a pass would give nothing but zeros. */
	if (!source->scanned && source->kind == SYMSRC_RUNNING &&
	    !references__read(&source->refs, source->path))
		return NULL;

	scan = kernel_symsrc__scan(source, &err);
	return scan && scan->has_addresses ? scan : NULL;
}

void kernel_symsrc__save(struct kernel_symsrc *source, bool need_copy)
{
	/* A pass during which modules changed gives no copy. Do not make another for one. */
	if (need_copy && !source->scanned && source__cache_lacks_copy(source))
		source__usable_scan(source);

	if (source->unsaved && kernel_cache__is_writable()) {
		kernel_cache__save(&source->bid, &source->scan,
				   source->text_size ? source->text : NULL, source->text_size);
	}
	source->unsaved = false;
	source->text_size = 0;
	zfree(&source->text);
}

void kernel_symsrc__expire(struct kernel_symsrc *source)
{
	kernel_symsrc__save(source, /*need_copy=*/false);
	kernel_scan__exit(&source->scan);
	source->scanned = false;
}

struct kernel_symtab *kernel_symsrc__image(struct kernel_symsrc *source)
{
	if (source->kind != SYMSRC_TABLES)
		return source__usable_scan(source) ? kernel_symtab__get(source->scan.image) : NULL;

	if (!source->scanned)
		source->scan.image = kernel_cache__image(&source->bid, SYMTAB_READ);
	source->scanned = true;
	return kernel_symtab__get(source->scan.image);
}

struct kernel_symtab *kernel_symsrc__dynamic(struct kernel_symsrc *source)
{
	return source__usable_scan(source) ? kernel_symtab__get(source->scan.dynamic) : NULL;
}

static bool is_same_build_or_place(const struct kernel_module *wanted,
				   const struct kernel_module *loaded)
{
	return build_id__is_defined(&wanted->bid) ? build_id__same(&wanted->bid, &loaded->bid) :
						    wanted->start == loaded->start;
}

bool kernel_symsrc__lists_more(struct kernel_symsrc *source, const struct kernel_module *module,
			       const struct kernel_symtab *table)
{
	struct kernel_module loaded = *module;

	kernel_module__read_sizes(&loaded, source->root_dir);
	if (!module_sizes__exceed(&loaded.sizes, &table->header.module))
		return false;

	kernel_module__identify(&loaded, source->root_dir);
	return loaded.load_id && build_id__same(&module->bid, &loaded.bid);
}

static struct kernel_symtab *source__running_module(struct kernel_symsrc *source,
						    const struct kernel_module *wanted)
{
	for (;;) {
		struct kernel_module *known, loaded = *wanted;
		bool raced = source->scan.raced;

		known = kernel_modlist__find(&source->scan.modules, wanted->name);
		if (known && known->table && is_same_build_or_place(wanted, known) &&
		    !kernel_symsrc__lists_more(source, wanted, known->table))
			return kernel_symtab__get(known->table);

		/* Make a pass only if that can find more than the last one. */
		kernel_module__identify(&loaded, source->root_dir);
		if (!loaded.load_id || !is_same_build_or_place(wanted, &loaded) ||
		    (known && known->table && known->load_id == loaded.load_id) ||
		    (raced && rdclock() < source->next_retry))
			return NULL;

		kernel_symsrc__expire(source);
		if (!source__usable_scan(source))
			return NULL;

		known = kernel_modlist__find(&source->scan.modules, wanted->name);
		if (!source->scan.raced && !(known && known->table))
			return NULL;
		if (source->scan.raced && raced) {
			source->next_retry = rdclock() + NSEC_PER_SEC;
			return NULL;
		}
	}
}

struct kernel_symtab *kernel_symsrc__module(struct kernel_symsrc *source,
					    const struct kernel_module *module)
{
	struct kernel_module *found;

	if (source->kind == SYMSRC_TABLES)
		return kernel_cache__module(&source->bid, module);
	if (source->kind == SYMSRC_RUNNING)
		return source__running_module(source, module);
	if (!source__usable_scan(source))
		return NULL;

	if (source->kind == SYMSRC_RECORDED)
		found = kernel_modlist__find_same(&source->scan.modules, module);
	else
		found = kernel_modlist__find(&source->scan.modules, module->name);

	return found && kernel_symtab__nr(found->table) ? kernel_symtab__get(found->table) : NULL;
}

bool kernel_symsrc__has_in_place(struct kernel_symsrc *source,
				 const struct kernel_module *module)
{
	struct kernel_modlist list = {};
	struct kernel_module *listed;
	char path[PATH_MAX];
	bool in_place;

	if (kernel_symsrc__sibling(source, "modules", path, sizeof(path)))
		kernel_modlist__read(&list, path, source->root_dir && !source->root_dir[0]);

	listed = kernel_modlist__find(&list, module->name);
	in_place = listed && listed->start == module->start;
	if (in_place && source->kind == SYMSRC_RUNNING) {
		kernel_module__identify(listed, source->root_dir);
		in_place = is_same_build_or_place(module, listed);
	}
	kernel_modlist__exit(&list);
	return in_place;
}
