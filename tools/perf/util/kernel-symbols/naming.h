/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_NAMING_H
#define __PERF_KERNEL_SYMBOLS_NAMING_H

/* What the rest of perf calls to name the addresses of the kernel. */

#include <stdbool.h>
#include <stddef.h>
#include <linux/compiler.h>
#include <linux/types.h>

struct addr_location;
struct kallsyms_layout;
struct kernel_symsrc;
struct machine;
struct map;
struct symbol;
struct symsrc;

/**
 * struct kernel_symbols - The owner of the sources of a machine's kernel symbols.
 *
 * Each machine has one. It opens the sources of symbols when they
 * are needed, so that none is read twice, and it alone chooses among them.
 *
 * Threads may share it. A call may make a pass over /proc/kallsyms, and other
 * calls wait for that.
 */
struct kernel_symbols;

struct kernel_symbols *kernel_symbols__new(struct machine *machine);
void kernel_symbols__delete(struct kernel_symbols *ks);

/* Fills in the layout of the machine's own kernel. Returns 0 or a negative number. */
int kernel_symbols__read_layout(struct kernel_symbols *ks, struct kallsyms_layout *layout);

/* Calls @fn for each BPF image of that kernel until it returns an error. This takes a pass. */
int kernel_symbols__visit_bpf_images(struct kernel_symbols *ks,
				     int (*fn)(const char *name, u64 start, void *arg), void *arg);

/* Discards what was read of the running kernel's code, which comes and goes. */
void kernel_symbols__expire(struct kernel_symbols *ks);

/*
 * Writes to the build-id cache what a pass has found. That also happens at deletion.
 * @need_copy makes a pass if the cache would otherwise have no copy of kallsyms.
 */
void kernel_symbols__save(struct kernel_symbols *ks, bool need_copy);

/*
 * The dso of the kernel or of a module is loaded in three steps:
 *
 * 1. kernel_map__load() gives it symbols, to be made on demand.
 * 2. Its code is attached, if a kcore or an ELF file has it. That changes how the
 *    map turns an address into an offset in the dso, but not what the map covers.
 * 3. kernel_map__place() moves the symbols to those offsets.
 */

/* Returns whether a source has proof for the code of @map, and symbols for it. */
bool kernel_map__load(struct map *map);
void kernel_map__place(struct map *map);

/* Returns the lowest of those symbols that is called @name and above @prev, which may be NULL. */
struct symbol *kernel_map__find_by_name(struct map *map, const char *name,
					const struct symbol *prev);

/* Loading a module may mean unpacking its .ko. This asks its table for a name instead. */
bool kernel_map__may_have(struct map *map, const char *name);

/**
 * kernel_map__use_kcore() - Let a kernel map read its object code from kcore.
 * @map: A map whose dso has no symbols in its tree yet. Unless it is the kernel's
 *       own, it uses kcore only if that one does.
 *
 * The dso keeps its name, and its offsets become those in kcore.
 *
 * Return: Whether a kcore has the recorded code.
 */
bool kernel_map__use_kcore(struct map *map);

#ifdef HAVE_LIBELF_SUPPORT
/**
 * kernel_map__use_elf() - Use a vmlinux or a .ko for code and debug information only.
 * @map: The map of the kernel or a module, after kernel_map__load().
 * @syms_ss: The file that has the symbol table.
 * @runtime_ss: The file that has the code, which can be the same.
 *
 * Return: false, with nothing changed, if the file's code cannot be located.
 */
bool kernel_map__use_elf(struct map *map, struct symsrc *syms_ss, struct symsrc *runtime_ss);
#else
static inline bool kernel_map__use_elf(struct map *map __maybe_unused,
				       struct symsrc *syms_ss __maybe_unused,
				       struct symsrc *runtime_ss __maybe_unused)
{
	return false;
}
#endif

/**
 * kernel_symsrc__check() - Read a file that the user named, and say if it is of no use.
 * @filename: The file, or NULL for none.
 * @source: Where to keep what was read. If that is set already, nothing is done.
 *
 * Return: 0, or -EINVAL after an error message with the file and the cause.
 */
int kernel_symsrc__check(const char *filename, struct kernel_symsrc **source);

/* The kernel addresses that get no name are counted, for one warning at the end. */

/* Takes note of the look-up of a sample's address @ip, whatever its result. */
void kernel_unresolved__sample(const struct addr_location *al, u64 ip);

/* Takes note of an address in a call chain for which no symbol was found. */
void kernel_unresolved__frame(const struct addr_location *al, u64 ip);

/* Returns how many addresses have been counted. */
u64 kernel_unresolved__nr(const struct machine *machine);

/* Writes one line with the count and the main cause. Returns false if there is nothing to say. */
bool kernel_unresolved__describe(struct machine *machine, char *buf, size_t size);

/* Prints that line as a warning, unless a browser has the terminal, and forgets the counts. */
void kernel_unresolved__warn(struct machine *machine);

/* Maps for the symbols of kallsyms that are neither the image's nor a module's functions. */

/* Maps the BPF, ftrace and kprobe code that a named kallsyms lists, where no event has. */
void kernel_maps__add_listed(struct machine *machine);

/*
 * These map a variable of a module that is where it was recorded. They return
 * whether they found one, and can make a pass over /proc/kallsyms to see.
 */
bool kernel_maps__add_var_at(struct machine *machine, u64 addr);
bool kernel_maps__add_var_named(struct machine *machine, const char *name);

/*
 * kallsyms has no sizes, and the kernel's event for a BPF trampoline always says
 * a page. What follows such code in memory may be a seccomp or socket filter,
 * which has no symbol, so the next symbol does not tell where the code ends.
 */

/* Whether @len in a KSYMBOL event for @name is that page, and not a real size. */
bool kernel_code__claims_page(const char *name, u64 len);

/* Returns how many bytes the code called @name at @addr has for certain. */
u64 kernel_code__least_size(struct machine *machine, const char *name, u64 addr);

/**
 * kernel_maps__insert_code() - Add code that the kernel allocated at run time.
 * @machine: The machine whose kernel maps get it.
 * @map: A module, or a ksymbol such as a BPF program or a trampoline.
 * @exact: Whether the map's size is the code's, rather than a limit.
 *
 * The start of such code is always known, but its size often is not: /proc/modules
 * counts a module's data, which is allocated apart from it. So of two maps that
 * overlap, the lower ends where the higher starts. Only an exact size shows that
 * code which started within it has gone.
 *
 * A map that is empty, wraps around or starts within the kernel image is left out.
 *
 * Return: 0, also if the map was left out, or a negative error.
 */
int kernel_maps__insert_code(struct machine *machine, struct map *map, bool exact);

/* Removes the ksymbol that starts at @addr, or the module called @name that was loaded there. */
void kernel_maps__remove_code(struct machine *machine, u64 addr, const char *name);

#endif /* __PERF_KERNEL_SYMBOLS_NAMING_H */
