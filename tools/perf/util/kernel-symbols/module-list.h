/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_MODULE_LIST_H
#define __PERF_KERNEL_SYMBOLS_MODULE_LIST_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/types.h>

#include "../build-id.h"
#include "table.h"

/**
 * struct kernel_module - One load of a module.
 * @name: Its name in brackets, as in "[xfs]". The kernel allows 56 characters.
 * @start: Its address in /proc/modules, or 0 if that is not known.
 * @size: Its size there, which counts data that may be allocated elsewhere.
 * @load_id: A number that is new for each load, or 0 unless the module is live.
 * @bid: Its build id, if known.
 * @sizes: What tells how many symbols it has, if known.
 * @table: Its functions, if known. A list has a reference.
 */
struct kernel_module {
	char name[64];
	u64 start, size, load_id;
	struct build_id bid;
	struct module_sizes sizes;
	struct kernel_symtab *table;
};

/* Modules, sorted by name. A zeroed struct is an empty list. */
struct kernel_modlist {
	struct kernel_module **entries;
	size_t nr, allocated;
};

#define kernel_modlist__for_each(list, module) \
	for (size_t __i = 0; __i < (list)->nr && (module = (list)->entries[__i]); __i++)

/* Adds a copy of @module, without its table. Returns the copy, or NULL. */
struct kernel_module *kernel_modlist__add(struct kernel_modlist *list,
					  const struct kernel_module *module);
void kernel_modlist__exit(struct kernel_modlist *list);

/* Returns the first module called @name, or NULL. */
struct kernel_module *kernel_modlist__find(const struct kernel_modlist *list, const char *name);

/* Returns the module with the name, start and build id of @module, or NULL. */
struct kernel_module *kernel_modlist__find_same(const struct kernel_modlist *list,
						const struct kernel_module *module);

/**
 * kernel_modlist__read() - Add the names, starts and sizes in a file like /proc/modules.
 * @list: The list to add to.
 * @path: The file.
 * @is_host: Whether it describes the kernel that perf runs on. Some
 *           architectures then correct the start from sysfs.
 *
 * Return: 0, or a negative number if the file cannot be read.
 */
int kernel_modlist__read(struct kernel_modlist *list, const char *path, bool is_host);

/* Returns the load id that a module has now, from @root_dir/sys. */
u64 kernel_module__load_id(const struct kernel_module *module, const char *root_dir);

/* Sets the load id and the build id of a loaded module, from @root_dir/sys. */
void kernel_module__identify(struct kernel_module *module, const char *root_dir);

/* Sets the sizes of a loaded module, from @root_dir/sys. */
void kernel_module__read_sizes(struct kernel_module *module, const char *root_dir);

/* Whether both build ids are known and equal. One may be padded with zeros. */
static inline bool build_id__same(const struct build_id *a, const struct build_id *b)
{
	return build_id__is_defined(a) && build_id__is_defined(b) &&
	       !memcmp(a->data, b->data, min(a->size, b->size));
}

#endif /* __PERF_KERNEL_SYMBOLS_MODULE_LIST_H */
