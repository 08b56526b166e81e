/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ELF_TABLE_H
#define __PERF_ELF_TABLE_H

#include <stddef.h>
#include <sys/types.h>
#include <linux/types.h>

struct dso;

/*
 * The ELF symbols of a user program, sorted by address, for struct lazy_symbols.
 * Unlike those of kallsyms they have sizes, and can lie within each other.
 */
struct elf_table;

/**
 * struct elf_row - An ELF symbol.
 * @start: Its offset in the file.
 * @size: As st_size, like the fields that follow.
 * @name: Where its name is in the string table.
 * @info: Its binding and type.
 * @other: What the architecture adds.
 * @section: The table's own: the number of the section that it came from.
 */
struct elf_row {
	u64 start, size;
	u32 name;
	u8 info, other, section;
};

struct elf_table *elf_table__new(struct dso *dso);

/*
 * Starts a section with at most @nr symbols, whose string table is at @offset of
 * @fd. That is copied, as the file may change. Returns 0 or a negative errno.
 */
int elf_table__add_section(struct elf_table *table, size_t nr, int fd, off_t offset, size_t size);
void elf_table__add(struct elf_table *table, struct elf_row row);

/* Gives the table to its dso, or frees it if it is empty. Returns its size, or -ENOMEM. */
ssize_t elf_table__finish(struct elf_table *table);

#endif /* __PERF_ELF_TABLE_H */
