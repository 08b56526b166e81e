// SPDX-License-Identifier: GPL-2.0
#include "module-list.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <api/fs/fs.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <sys/stat.h>

#include "../dso.h"
#include "../machine.h"
#include "../symbol.h"
#include "../util.h"
#include "table.h"

/* Returns the position of the first module whose name is not below @name. */
static size_t kernel_modlist__search(const struct kernel_modlist *list, const char *name)
{
	size_t low = 0, high = list->nr;

	while (low < high) {
		size_t mid = low + (high - low) / 2;

		if (strcmp(list->entries[mid]->name, name) < 0)
			low = mid + 1;
		else
			high = mid;
	}
	return low;
}

struct kernel_module *kernel_modlist__add(struct kernel_modlist *list,
					  const struct kernel_module *module)
{
	size_t pos = kernel_modlist__search(list, module->name);
	struct kernel_module *copy = memdup(module, sizeof(*module));

	if (!copy || realloc_array_as_needed(list->entries, list->allocated, list->nr, NULL)) {
		free(copy);
		return NULL;
	}

	copy->table = NULL;
	memmove(&list->entries[pos + 1], &list->entries[pos], (list->nr++ - pos) * sizeof(copy));
	list->entries[pos] = copy;
	return copy;
}

void kernel_modlist__exit(struct kernel_modlist *list)
{
	struct kernel_module *module;

	kernel_modlist__for_each(list, module) {
		kernel_symtab__put(module->table);
		free(module);
	}
	free(list->entries);
	memset(list, 0, sizeof(*list));
}

struct kernel_module *kernel_modlist__find(const struct kernel_modlist *list, const char *name)
{
	size_t pos = kernel_modlist__search(list, name);

	if (pos == list->nr || strcmp(list->entries[pos]->name, name))
		return NULL;
	return list->entries[pos];
}

struct kernel_module *kernel_modlist__find_same(const struct kernel_modlist *list,
						const struct kernel_module *module)
{
	for (size_t pos = kernel_modlist__search(list, module->name); pos < list->nr; pos++) {
		struct kernel_module *other = list->entries[pos];

		if (strcmp(other->name, module->name))
			break;
		if (other->start == module->start &&
		    (!build_id__is_defined(&module->bid) ||
		     build_id__same(&other->bid, &module->bid)))
			return other;
	}
	return NULL;
}

static int kernel_modlist__add_line(void *list, const char *name, u64 start, u64 size)
{
	struct kernel_module module = { .start = start, .size = size, };

	strlcpy(module.name, name, sizeof(module.name));
	return kernel_modlist__add(list, &module) ? 0 : -ENOMEM;
}

static int kernel_modlist__add_host_line(void *list, const char *name, u64 start, u64 size)
{
	if (arch__fix_module_text_start(&start, &size, name) < 0)
		start = 0;
	return kernel_modlist__add_line(list, name, start, size);
}

int kernel_modlist__read(struct kernel_modlist *list, const char *path, bool is_host)
{
	return modules__parse(path, list,
			      is_host ? kernel_modlist__add_host_line : kernel_modlist__add_line);
}

/* sysfs does not reuse inode numbers, so that of a module's file tells its loads apart. */
u64 kernel_module__load_id(const struct kernel_module *module, const char *root_dir)
{
	char path[PATH_MAX], state[4];
	int len = scnprintf(path, sizeof(path), "%s/sys/module", root_dir);
	struct stat st;
	bool live;
	int fd;

	scnprintf(path + len, sizeof(path) - len, "/%.*s/initstate",
		  (int)strlen(module->name) - 2, module->name + 1);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0) {
		/* Without sysfs, as in a chroot, all that is listed counts as live. */
		path[len] = '\0';
		return access(path, F_OK) ? 1 : 0;
	}

	live = read(fd, state, sizeof(state)) == sizeof(state) &&
	       !memcmp(state, "live", sizeof(state)) && !fstat(fd, &st);
	close(fd);
	return live ? st.st_ino : 0;
}

void kernel_module__identify(struct kernel_module *module, const char *root_dir)
{
	module->load_id = kernel_module__load_id(module, root_dir);
	module->bid.size = 0;
	module__read_build_id(root_dir, module->name, &module->bid);
}

static u64 kernel_module__read_number(const struct kernel_module *module, const char *root_dir,
				      const char *file)
{
	unsigned long long number;
	char path[PATH_MAX];

	scnprintf(path, sizeof(path), "%s/sys/module/%.*s/%s", root_dir,
		  (int)strlen(module->name) - 2, module->name + 1, file);
	return filename__read_ull(path, &number) ? 0 : number;
}

void kernel_module__read_sizes(struct kernel_module *module, const char *root_dir)
{
	/* layout_symtab() in kernel/module/kallsyms.c puts the one right behind the other. */
	u64 symtab = kernel_module__read_number(module, root_dir, "sections/.symtab");
	u64 strtab = kernel_module__read_number(module, root_dir, "sections/.strtab");

	module->sizes.core = kernel_module__read_number(module, root_dir, "coresize");
	module->sizes.symtab = symtab && strtab > symtab ? strtab - symtab : 0;
}
