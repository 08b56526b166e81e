// SPDX-License-Identifier: GPL-2.0
#include "kallsyms-cache.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <symbol/kallsyms-read.h>

#include "build-id.h"
#include "debug.h"
#include "dso.h"
#include "event.h"
#include "kallsyms-file.h"
#include "kallsyms-scan.h"
#include "kallsyms-table.h"
#include "machine.h"
#include "map.h"
#include "strlist.h"
#include "symbol.h"
#include "util.h"

#define CORE_TABLE	"kallsyms.table"
#define MODULE_TABLES	"module-tables"

/* A kernel's entry in the build-id cache. */
struct entry {
	struct build_id bid;
	char sbuild_id[SBUILD_ID_SIZE];
	char dir[PATH_MAX];
};

static bool entry__init(struct entry *entry, const struct build_id *bid)
{
	entry->bid = *bid;
	build_id__snprintf(bid, entry->sbuild_id, sizeof(entry->sbuild_id));
	scnprintf(entry->dir, sizeof(entry->dir), "%s/%s/%s",
		  buildid_dir, DSO__NAME_KALLSYMS, entry->sbuild_id);
	return buildid_dir[0] && build_id__is_defined(bid);
}

static bool entry__init_running(struct entry *entry, struct machine *machine)
{
	struct build_id bid = { .size = 0, };
	char path[PATH_MAX];

	scnprintf(path, sizeof(path), "%s/sys/kernel/notes", machine->root_dir);
	return machine__is_host(machine) && !sysfs__read_build_id(path, &bid) &&
	       entry__init(entry, &bid);
}

static bool entry__init_recorded(struct entry *entry, struct machine *machine)
{
	struct map *map = machine__kernel_map(machine);

	return machine__is_host(machine) && map && entry__init(entry, dso__bid(map__dso(map)));
}

static char *entry__path(const struct entry *entry, const char *name, char path[PATH_MAX])
{
	scnprintf(path, PATH_MAX, "%s/%s", entry->dir, name);
	return path;
}

/* A module's name comes from perf.data, and must not lead out of the directory. */
static char *entry__module_path(const struct entry *entry, const char *name,
				const struct build_id *bid, char path[PATH_MAX])
{
	int len = scnprintf(path, PATH_MAX, "%s/" MODULE_TABLES "/%s", entry->dir,
			    strchr(name, '/') ? "" : name);

	build_id__snprintf(bid, path + len, PATH_MAX - len);
	return path;
}

static bool cache_is_writable(void)
{
	struct rlimit limit;
	char parent[PATH_MAX];
	struct stat st;
	char *slash;

	/* Without $HOME, the cache is the .debug of whatever the directory is. */
	if (build_id_cache__disabled() || symbol_conf.symfs[0] ||
	    (buildid_dir[0] != '/' && !getenv("HOME")))
		return false;

	/* Going past this limit is fatal. */
	if (getrlimit(RLIMIT_FSIZE, &limit) || limit.rlim_cur < KALLSYMS_MAX_SIZE)
		return false;

	/* With sudo and the user's $HOME, root would lock the user out of that cache. */
	strlcpy(parent, buildid_dir, sizeof(parent));
	slash = strrchr(parent, '/');
	strlcpy(slash ? slash + 1 : parent, ".", 2);
	if ((stat(buildid_dir, &st) && stat(parent, &st)) || (!geteuid() && st.st_uid))
		return false;

	return !mkdir(buildid_dir, 0755) || errno == EEXIST;
}

/* A file that appears under its name whole, or not at all. Only its owner can read it. */
struct new_file {
	FILE *file;
	char temp[PATH_MAX];
};

static FILE *new_file__open(struct new_file *new, const struct entry *entry)
{
	int fd = mkstemp(entry__path(entry, ".new-XXXXXX", new->temp));

	new->file = fd < 0 ? NULL : fdopen(fd, "w");
	if (fd >= 0 && !new->file) {
		close(fd);
		unlink(new->temp);
	}
	return new->file;
}

/* Discards the file if path is NULL. */
static void new_file__close(struct new_file *new, const char *path)
{
	bool failed = ferror(new->file);

	if (fclose(new->file) || failed || !path || rename(new->temp, path))
		unlink(new->temp);
}

static void entry__save(const struct entry *entry, const char *path,
			const struct kallsyms_table *table, const struct build_id *bid)
{
	struct new_file new;

	if (new_file__open(&new, entry)) {
		kallsyms_file__write(new.file, table, bid);
		new_file__close(&new, path);
	}
}

static void entry__save_module(const char *name, const struct build_id *bid,
			       const struct kallsyms_table *table, void *entry)
{
	char path[PATH_MAX];
	struct kallsyms_table *old = kallsyms_file__map(entry__module_path(entry, name, bid, path),
							bid);

	if (!old) {
		char dir[PATH_MAX];

		mkdir(entry__path(entry, MODULE_TABLES, dir), 0755);
		entry__save(entry, path, table, bid);
	}
	kallsyms_table__put(old);
}

/* Makes the pass, and keeps from it the text, the kernel's table and those of the modules. */
static void entry__fill(struct entry *entry, const char *live)
{
	char buffer[SZ_64K], path[PATH_MAX];
	struct kallsyms_table *core;
	struct new_file text;

	if (!cache_is_writable() || mkdir_p(entry->dir, 0755))
		return;

	/* An existing copy stays, as it may have modules that are not loaded now. */
	entry__path(entry, "kallsyms", path);
	if (!kallsyms__is_scanned(live) && !kallsyms__shows_addresses(path) &&
	    new_file__open(&text, entry)) {
		setvbuf(text.file, buffer, _IOFBF, sizeof(buffer));
		new_file__close(&text, kallsyms__scan(live, text.file) ? NULL : path);
	}

	core = kallsyms__core(live);
	if (core) {
		entry__save(entry, entry__path(entry, CORE_TABLE, path), core, &entry->bid);
		kallsyms__visit_modules(live, entry__save_module, entry);
	}
	kallsyms_table__put(core);

	/* The link is what perf buildid-cache finds the entry by. */
	build_id_cache__link(entry->sbuild_id, entry->dir);
	build_id_cache__protect_kallsyms();
}

struct live_anchor {
	enum kallsyms_mark mark;
	u64 addr;
	int lines_left;
};

static int live_anchor__find(void *arg, struct kallsyms_entry *line)
{
	struct live_anchor *anchor = arg;

	anchor->mark = kallsyms_entry__mark(line);
	anchor->addr = line->addr;
	if (anchor->mark <= KALLSYMS_STEXT)
		return 1;

	return --anchor->lines_left ? 0 : -1;
}

/* Returns NULL if the table is to come from a pass, which may have been made by then. */
static struct kallsyms_table *running_core(struct machine *machine, const char *live)
{
	/* At most the per-cpu symbols come before the text. */
	struct live_anchor anchor = { .lines_left = 4096, };
	struct kallsyms_table *core;
	char path[PATH_MAX];
	struct entry entry;
	u64 addr;

	if (!entry__init_running(&entry, machine) ||
	    kallsyms__read(live, /*copy=*/NULL, live_anchor__find, &anchor) <= 0 || !anchor.addr)
		return NULL;

	core = kallsyms_file__map(entry__path(&entry, CORE_TABLE, path), &entry.bid);
	if (core && kallsyms_table__mark(core, anchor.mark, &addr)) {
		core->base += anchor.addr - addr;
		return core;
	}

	kallsyms_table__put(core);
	entry__fill(&entry, live);
	return NULL;
}

struct kallsyms_table *kallsyms_cache__core(struct machine *machine, const char *filename)
{
	struct kallsyms_table *core = NULL;
	char path[PATH_MAX];
	struct entry entry;

	machine__get_kallsyms_filename(machine, path, sizeof(path));
	if (!strcmp(filename, path)) {
		if (!machine->running_core)
			machine->running_core = running_core(machine, filename) ?:
						kallsyms__core(filename);
		return kallsyms_table__get(machine->running_core);
	}

	if (entry__init_recorded(&entry, machine) &&
	    !strcmp(filename, entry__path(&entry, "kallsyms", path)))
		core = kallsyms_file__map(entry__path(&entry, CORE_TABLE, path), &entry.bid);

	return core ?: kallsyms__core(filename);
}

struct kallsyms_table *kallsyms_cache__module(struct machine *machine, const char *name,
					      const struct build_id *bid)
{
	struct kallsyms_table *text;
	struct entry entry, running;
	char path[PATH_MAX];

	if (!build_id__is_defined(bid) || !entry__init_recorded(&entry, machine))
		return NULL;

	text = kallsyms_file__map(entry__module_path(&entry, name, bid, path), bid);
	if (text || symbol_conf.symfs[0] || !entry__init_running(&running, machine) ||
	    strcmp(running.dir, entry.dir))
		return text;

	/* The kernel first, so that a cold cache gets its copy of the text from this pass. */
	machine__get_kallsyms_filename(machine, path, sizeof(path));
	kallsyms_table__put(kallsyms_cache__core(machine, path));

	text = kallsyms__module(path, name, bid);
	if (text && cache_is_writable() && !access(entry.dir, W_OK))
		kallsyms__visit_modules(path, entry__save_module, &entry);
	return text;
}

bool kallsyms_cache__has_other_build(struct machine *machine, const char *name,
				     const struct build_id *bid)
{
	char path[PATH_MAX], sbuild_id[SBUILD_ID_SIZE];
	struct strlist *tables;
	struct str_node *pos;
	struct entry entry;
	bool found = false;

	if (!build_id__is_defined(bid) || !entry__init_recorded(&entry, machine))
		return false;

	tables = lsdir(entry__path(&entry, MODULE_TABLES, path), lsdir_no_dot_filter);
	if (!tables)
		return false;

	build_id__snprintf(bid, sbuild_id, sizeof(sbuild_id));
	strlist__for_each_entry(pos, tables)
		found |= strstarts(pos->s, name) && strcmp(pos->s + strlen(name), sbuild_id);

	strlist__delete(tables);
	return found;
}
