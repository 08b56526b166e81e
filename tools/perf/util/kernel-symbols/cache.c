// SPDX-License-Identifier: GPL-2.0
#include "cache.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <symbol/kallsyms-read.h>

#include "../build-id.h"
#include "../dso.h"
#include "../strlist.h"
#include "../util.h"
#include "file.h"
#include "scan.h"
#include "table.h"

#define IMAGE_TABLE	"kallsyms.table"
#define BOUNDS_TABLE	IMAGE_TABLE ".bounds"
#define MODULE_TABLES	"module-tables"
#define TEMP_PREFIX	".new-"
/* A file only saves time, so it may take at most this fraction of the free space. */
#define SPACE_SHARE	16

static char *entry_path(const struct build_id *kernel, const char *name, char path[PATH_MAX])
{
	char sbuild_id[SBUILD_ID_SIZE];

	build_id__snprintf(kernel, sbuild_id, sizeof(sbuild_id));
	scnprintf(path, PATH_MAX, "%s/%s/%s%s%s", buildid_dir, DSO__NAME_KALLSYMS, sbuild_id,
		  name[0] ? "/" : "", name);
	return path;
}

static char *module_path(const struct build_id *kernel, const struct kernel_module *module,
			 char path[PATH_MAX])
{
	size_t len = strlen(entry_path(kernel, MODULE_TABLES, path));

	/* The name comes from perf.data, and must not lead out of the directory. */
	len += scnprintf(path + len, PATH_MAX - len, "/%s",
			 strchr(module->name, '/') ? "" : module->name);
	build_id__snprintf(&module->bid, path + len, PATH_MAX - len);
	return path;
}

struct kernel_symtab *kernel_cache__image(const struct build_id *kernel,
					  enum symtab_access access)
{
	char path[PATH_MAX];

	return kernel_file__read(entry_path(kernel, IMAGE_TABLE, path), kernel, access);
}

struct kernel_symtab *kernel_cache__bounds(const struct build_id *kernel)
{
	char path[PATH_MAX];

	return kernel_file__read(entry_path(kernel, BOUNDS_TABLE, path), kernel, SYMTAB_READ);
}

struct kernel_symtab *kernel_cache__module(const struct build_id *kernel,
					   const struct kernel_module *module)
{
	char path[PATH_MAX];

	if (!build_id__is_defined(&module->bid))
		return NULL;

	return kernel_file__read(module_path(kernel, module, path), &module->bid, SYMTAB_READ);
}

bool kernel_cache__knows_other_build(const struct build_id *kernel,
				     const struct kernel_module *module)
{
	char path[PATH_MAX], sbuild_id[SBUILD_ID_SIZE];
	struct strlist *tables = lsdir(entry_path(kernel, MODULE_TABLES, path),
				       lsdir_no_dot_filter);
	struct str_node *pos;
	bool found = false;

	if (!tables)
		return false;

	build_id__snprintf(&module->bid, sbuild_id, sizeof(sbuild_id));
	strlist__for_each_entry(pos, tables) {
		found |= strstarts(pos->s, module->name) &&
			 strcmp(pos->s + strlen(module->name), sbuild_id);
	}
	strlist__delete(tables);
	return found;
}

bool kernel_cache__is_writable(void)
{
	struct rlimit limit;
	char parent[PATH_MAX];
	struct stat st;
	char *slash;

	/* Without $HOME, the cache is the .debug of whatever the current directory is. */
	if (build_id_cache__disabled() || !buildid_dir[0] ||
	    (buildid_dir[0] != '/' && !getenv("HOME")))
		return false;

	/* Going past this limit would kill the process. */
	if (getrlimit(RLIMIT_FSIZE, &limit) || limit.rlim_cur < KALLSYMS_MAX_SIZE)
		return false;

	/* With sudo and the user's $HOME, root would lock the user out of that cache. */
	strlcpy(parent, buildid_dir, sizeof(parent));
	slash = strrchr(parent, '/');
	strlcpy(slash ? slash + 1 : parent, ".", 2);
	return (!stat(buildid_dir, &st) || !stat(parent, &st)) && S_ISDIR(st.st_mode) &&
	       (geteuid() || !st.st_uid);
}

static bool is_temp_file(const char *dir __maybe_unused, struct dirent *entry)
{
	return strstarts(entry->d_name, TEMP_PREFIX);
}

/* Removes what a perf that was killed left behind. Writing a file takes milliseconds. */
static void remove_old_temp_files(const struct build_id *kernel)
{
	char path[PATH_MAX];
	struct strlist *names = lsdir(entry_path(kernel, "", path), is_temp_file);
	struct str_node *pos;
	struct stat st;

	if (!names)
		return;

	strlist__for_each_entry(pos, names) {
		if (!lstat(entry_path(kernel, pos->s, path), &st) && st.st_mtime < time(NULL) - 60)
			unlink(path);
	}
	strlist__delete(names);
}

/* Writes @table or else @text. The file appears whole or not at all, for its owner only. */
static void save_file(const struct build_id *kernel, const char *path,
		      const struct kernel_symtab *table, const struct build_id *bid,
		      const char *text, size_t size)
{
	char temp[PATH_MAX];
	struct statvfs fs;
	bool failed;
	FILE *file;
	int fd;

	if (statvfs(entry_path(kernel, "", temp), &fs) ||
	    (u64)fs.f_bavail * fs.f_frsize / SPACE_SHARE < size)
		return;

	fd = mkstemp(entry_path(kernel, TEMP_PREFIX "XXXXXX", temp));
	if (fd < 0)
		return;

	file = fdopen(fd, "w");
	if (!file) {
		close(fd);
		unlink(temp);
		return;
	}

	if (table)
		kernel_file__write(file, table, bid);
	else
		fwrite(text, 1, size, file);

	failed = ferror(file);
	if (fclose(file) || failed || rename(temp, path))
		unlink(temp);
}

static void save_table(const struct build_id *kernel, const char *path,
		       const struct kernel_symtab *table, const struct build_id *bid)
{
	struct kernel_symtab *old = kernel_file__read(path, bid, SYMTAB_READ);

	/* A module that has been stripped keeps its build id. */
	if (!old || (bid != kernel &&
		     module_sizes__exceed(&table->header.module, &old->header.module)))
		save_file(kernel, path, table, bid, NULL, kernel_file__size(table));
	kernel_symtab__put(old);
}

static void save_bounds(const struct build_id *kernel, const struct kernel_symtab *image)
{
	u32 bucket = SYMTAB_NONE;
	struct kernel_symtab bounds = { .header = image->header, .buckets = &bucket, };
	char path[PATH_MAX];

	bounds.header.nr = 0;
	bounds.header.nr_buckets = 1;
	bounds.header.strings_size = 0;
	save_table(kernel, entry_path(kernel, BOUNDS_TABLE, path), &bounds, kernel);
}

void kernel_cache__save(const struct build_id *kernel, const struct kernel_scan *scan,
			const char *text, size_t size)
{
	char path[PATH_MAX], sbuild_id[SBUILD_ID_SIZE];
	struct kernel_module *module;
	sigset_t all, old;

	if (mkdir_p(entry_path(kernel, "", path), 0755))
		return;

	/* The link is what perf buildid-cache finds the entry by. */
	build_id__snprintf(kernel, sbuild_id, sizeof(sbuild_id));
	build_id_cache__link(sbuild_id, path);
	build_id_cache__protect_kallsyms();
	remove_old_temp_files(kernel);

	/* Ctrl-C has to wait, or it would leave a temporary file. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &old);

	if (text && !scan->raced)
		save_file(kernel, entry_path(kernel, "kallsyms", path), NULL, NULL, text, size);
	save_table(kernel, entry_path(kernel, IMAGE_TABLE, path), scan->image, kernel);
	save_bounds(kernel, scan->image);

	if (scan->modules.nr)
		mkdir(entry_path(kernel, MODULE_TABLES, path), 0755);
	kernel_modlist__for_each(&scan->modules, module) {
		if (module->table && !module->table->base_is_guess &&
		    build_id__is_defined(&module->bid))
			save_table(kernel, module_path(kernel, module, path), module->table,
				   &module->bid);
	}

	pthread_sigmask(SIG_SETMASK, &old, NULL);
}
