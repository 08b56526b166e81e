/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_SOURCE_H
#define __PERF_KERNEL_SYMBOLS_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct build_id;
struct kernel_scan;
struct kernel_symtab;
struct kernel_module;

/**
 * enum symsrc_kind - Where kernel symbols can come from, in order of preference.
 * @SYMSRC_NAMED: A file that the user named, as with --kallsyms.
 * @SYMSRC_RECORDED: The symbols that the recording itself holds.
 * @SYMSRC_TABLES: The tables of one kernel build in the build-id cache.
 * @SYMSRC_RUNNING: /proc/kallsyms.
 * @SYMSRC_KCORE_DIR: A directory that perf buildid-cache --kcore made.
 * @SYMSRC_COPY: The copy of kallsyms in the build-id cache.
 * @SYMSRC_NR_KINDS: The number of kinds.
 */
enum symsrc_kind {
	SYMSRC_NAMED,
	SYMSRC_RECORDED,
	SYMSRC_TABLES,
	SYMSRC_RUNNING,
	SYMSRC_KCORE_DIR,
	SYMSRC_COPY,
	SYMSRC_NR_KINDS,
};

/**
 * struct kernel_symsrc - One source of kernel symbols.
 *
 * A source tells what it has, and reads its file at most once to do so, unless
 * that is a running kernel's and a module is new. Whether its symbols may name a
 * recording is for struct kernel_symbols to decide, which also does the locking.
 * The caller puts any table that is returned.
 */
struct kernel_symsrc;

/* For a saved file. One called "kallsyms" may have "modules" and "kcore" beside it. */
struct kernel_symsrc *kernel_symsrc__new_file(enum symsrc_kind kind, const char *path);
/* For the kernel whose proc and sys are under @root_dir. @may_cache lets it be saved. */
struct kernel_symsrc *kernel_symsrc__new_running(const char *root_dir, bool may_cache);
struct kernel_symsrc *kernel_symsrc__new_tables(const struct build_id *kernel);
/* Takes over the contents of @scan. */
struct kernel_symsrc *kernel_symsrc__new_recorded(struct kernel_scan *scan);
void kernel_symsrc__delete(struct kernel_symsrc *source);

/* Returns the kallsyms file, or a description if the source has none. */
const char *kernel_symsrc__name(const struct kernel_symsrc *source);

/* Returns the kernel's build id, whose size is 0 if the source cannot tell. */
const struct build_id *kernel_symsrc__build_id(const struct kernel_symsrc *source);

/* Reads the whole file if need be. Sets *@err and returns NULL if that fails. */
const struct kernel_scan *kernel_symsrc__scan(struct kernel_symsrc *source, int *err);

/* Makes the next question about a running kernel read its file again. */
void kernel_symsrc__expire(struct kernel_symsrc *source);

/*
 * Finds a reference symbol, _text or _stext, in the first lines of the file. If it has
 * both, that is @preferred or else _text. Returns the name, or NULL if there is none or
 * addresses are hidden.
 */
const char *kernel_symsrc__reference(struct kernel_symsrc *source, const char *preferred,
				     u64 *addr);

struct kernel_symtab *kernel_symsrc__image(struct kernel_symsrc *source);

/* Returns all symbols outside the image, with their owners. */
struct kernel_symtab *kernel_symsrc__dynamic(struct kernel_symsrc *source);

/* Returns the functions of a module. A saved file has no build ids, and goes by the name. */
struct kernel_symtab *kernel_symsrc__module(struct kernel_symsrc *source,
					    const struct kernel_module *module);

/* Whether a running kernel has that build loaded with more symbols than @table was made from. */
bool kernel_symsrc__lists_more(struct kernel_symsrc *source, const struct kernel_module *module,
			       const struct kernel_symtab *table);

/* Whether the source's list of modules has this one at the same address. */
bool kernel_symsrc__has_in_place(struct kernel_symsrc *source,
				 const struct kernel_module *module);

/* Gets the path of the file called @name beside the kallsyms file, if that may have one. */
bool kernel_symsrc__sibling(const struct kernel_symsrc *source, const char *name,
			    char *path, size_t size);

/*
 * Stores in the build-id cache what was read from a running kernel. With @need_copy,
 * it reads the file for that purpose if the cache has no copy of it.
 */
void kernel_symsrc__save(struct kernel_symsrc *source, bool need_copy);

#endif /* __PERF_KERNEL_SYMBOLS_SOURCE_H */
