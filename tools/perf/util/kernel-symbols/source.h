/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_SOURCE_H
#define __PERF_KERNEL_SYMBOLS_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct build_id;
struct kallsyms_scan;
struct kallsyms_table;
struct kernel_module;

/**
 * enum kallsyms_kind - Where kernel symbols can come from, in order of preference.
 * @KALLSYMS_NAMED: A file that the user named, as with --kallsyms.
 * @KALLSYMS_RECORDED: The symbols that the recording itself holds.
 * @KALLSYMS_TABLES: The tables of one kernel build in the build-id cache.
 * @KALLSYMS_RUNNING: /proc/kallsyms.
 * @KALLSYMS_KCORE_DIR: A directory that perf buildid-cache --kcore made.
 * @KALLSYMS_COPY: The copy of kallsyms in the build-id cache.
 * @KALLSYMS_NR_KINDS: The number of kinds.
 */
enum kallsyms_kind {
	KALLSYMS_NAMED,
	KALLSYMS_RECORDED,
	KALLSYMS_TABLES,
	KALLSYMS_RUNNING,
	KALLSYMS_KCORE_DIR,
	KALLSYMS_COPY,
	KALLSYMS_NR_KINDS,
};

/**
 * struct kallsyms_source - One source of kernel symbols.
 *
 * A source tells what it has, and reads its file at most once to do so, unless
 * that is a running kernel's and a module is new. Whether its symbols may name a
 * recording is for struct kernel_symbols to decide, which also does the locking.
 * The caller puts any table that is returned.
 */
struct kallsyms_source;

/* For a saved file. One called "kallsyms" may have "modules" and "kcore" beside it. */
struct kallsyms_source *kallsyms_source__new_file(enum kallsyms_kind kind, const char *path);
/* For the kernel whose proc and sys are under @root_dir. @may_cache lets it be saved. */
struct kallsyms_source *kallsyms_source__new_running(const char *root_dir, bool may_cache);
struct kallsyms_source *kallsyms_source__new_tables(const struct build_id *kernel);
/* Takes over the contents of @scan. */
struct kallsyms_source *kallsyms_source__new_recorded(struct kallsyms_scan *scan);
void kallsyms_source__delete(struct kallsyms_source *source);

/* Returns the kallsyms file, or a description if the source has none. */
const char *kallsyms_source__name(const struct kallsyms_source *source);

/* Returns the kernel's build id, whose size is 0 if the source cannot tell. */
const struct build_id *kallsyms_source__build_id(const struct kallsyms_source *source);

/* Reads the whole file if need be. Sets *@err and returns NULL if that fails. */
const struct kallsyms_scan *kallsyms_source__scan(struct kallsyms_source *source, int *err);

/* Makes the next question about a running kernel read its file again. */
void kallsyms_source__expire(struct kallsyms_source *source);

/*
 * Finds a reference symbol, _text or _stext, in the first lines of the file. If it has
 * both, that is @preferred or else _text. Returns the name, or NULL if there is none or
 * addresses are hidden.
 */
const char *kallsyms_source__reference(struct kallsyms_source *source, const char *preferred,
				       u64 *addr);

struct kallsyms_table *kallsyms_source__image(struct kallsyms_source *source);

/* Returns all symbols outside the image, with their owners. */
struct kallsyms_table *kallsyms_source__dynamic(struct kallsyms_source *source);

/* Returns the functions of a module. A saved file has no build ids, and goes by the name. */
struct kallsyms_table *kallsyms_source__module(struct kallsyms_source *source,
					       const struct kernel_module *module);

/* Whether a running kernel has that build loaded with more symbols than @table was made from. */
bool kallsyms_source__lists_more(struct kallsyms_source *source, const struct kernel_module *module,
				 const struct kallsyms_table *table);

/* Whether the source's list of modules has this one at the same address. */
bool kallsyms_source__has_in_place(struct kallsyms_source *source,
				   const struct kernel_module *module);

/* Gets the path of the file called @name beside the kallsyms file, if that may have one. */
bool kallsyms_source__sibling(const struct kallsyms_source *source, const char *name,
			      char *path, size_t size);

/*
 * Stores in the build-id cache what was read from a running kernel. With @need_copy,
 * it reads the file for that purpose if the cache has no copy of it.
 */
void kallsyms_source__save(struct kallsyms_source *source, bool need_copy);

#endif /* __PERF_KERNEL_SYMBOLS_SOURCE_H */
