// SPDX-License-Identifier: GPL-2.0
#include "elf-table.h"

#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <internal/lib.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "dso.h"
#include "lazy-symbols.h"
#include "symbol.h"

/* .symtab, .dynsym, and the .dynsym of the program itself after a .gnu_debugdata. */
#define MAX_SECTIONS	3
#define RADIX_BITS	11

/**
 * struct elf_table - See the header.
 * @lazy: What the dso points to.
 * @dso: The owner.
 * @rows: The symbols. Those at one address, a group, stay in file order.
 * @nr: Their number.
 * @reach: For each row, the highest end of it and the rows before it.
 * @made: For the first row of each group, the one symbol that stands for it.
 * @strings: The string table of each section.
 * @strings_size: The size of the last of them.
 * @nr_sections: Their number.
 */
struct elf_table {
	struct lazy_symbols lazy;
	struct dso *dso;
	struct elf_row *rows;
	size_t nr;
	u64 *reach;
	struct symbol **made;
	char *strings[MAX_SECTIONS];
	size_t strings_size;
	unsigned int nr_sections;
};

int elf_table__add_section(struct elf_table *table, size_t nr, int fd, off_t offset, size_t size)
{
	struct elf_row *rows;
	char *strings;

	if (table->nr_sections == MAX_SECTIONS)
		return -E2BIG;

	rows = reallocarray(table->rows, table->nr + nr + 1, sizeof(*rows));
	if (!rows)
		return -ENOMEM;
	table->rows = rows;

	strings = malloc(size + 1);
	if (!strings)
		return -ENOMEM;
	table->strings[table->nr_sections++] = strings;
	table->strings_size = size;

	strings[size] = '\0';
	return preadn(fd, strings, size, offset) == (ssize_t)size ? 0 : -EIO;
}

void elf_table__add(struct elf_table *table, struct elf_row row)
{
	row.section = table->nr_sections - 1;
	if (row.name < table->strings_size)
		table->rows[table->nr++] = row;
}

/* A radix sort, which keeps the file order, and takes a tenth of the time of qsort(). */
static int elf_table__sort(struct elf_table *table)
{
	struct elf_row *to = calloc(table->nr, sizeof(*to));
	u64 differ = 0;

	if (!to)
		return -ENOMEM;

	for (size_t i = 0; i < table->nr; i++)
		differ |= table->rows[i].start ^ table->rows[0].start;

	for (int shift = 0; shift < 64 && differ >> shift; shift += RADIX_BITS) {
		u32 place[1 << RADIX_BITS] = {}, sum = 0;
		struct elf_row *from = table->rows;

		for (size_t i = 0; i < table->nr; i++)
			place[(from[i].start >> shift) % ARRAY_SIZE(place)]++;
		for (size_t digit = 0; digit < ARRAY_SIZE(place); digit++) {
			sum += place[digit];
			place[digit] = sum - place[digit];
		}
		for (size_t i = 0; i < table->nr; i++)
			to[place[(from[i].start >> shift) % ARRAY_SIZE(place)]++] = from[i];

		table->rows = to;
		to = from;
	}
	free(to);
	return 0;
}

static ssize_t elf_table__index(struct elf_table *table)
{
	u64 reach = 0;

	if (!table->nr)
		return 0;
	if (elf_table__sort(table))
		return -ENOMEM;

	table->reach = calloc(table->nr, sizeof(*table->reach));
	table->made = calloc(table->nr, sizeof(*table->made));
	if (!table->reach || !table->made)
		return -ENOMEM;

	for (size_t i = 0; i < table->nr; i++) {
		reach = max(reach, table->rows[i].start + table->rows[i].size);
		table->reach[i] = reach;
	}
	return table->nr;
}

static struct symbol *elf_table__new_symbol(struct elf_table *table, const struct elf_row *row)
{
	const char *name = table->strings[row->section] + row->name;
	char *demangled = dso__demangle_sym(table->dso, /*kmodule=*/0, name);
	struct symbol *sym = symbol__new(row->start, row->size, ELF64_ST_BIND(row->info),
					 ELF64_ST_TYPE(row->info), demangled ?: name);

#ifdef HAVE_LIBELF_SUPPORT
	if (sym)
		arch__sym_update(sym, &(GElf_Sym) { .st_other = row->other, });
#endif
	free(demangled);
	return sym;
}

/*
 * Returns the symbol for the group that starts at row @first. Its end and its
 * name are chosen as in a whole tree: after each section, by the same functions.
 */
static struct symbol *elf_table__get(struct elf_table *table, size_t first)
{
	const struct elf_row *rows = table->rows;
	struct rb_root_cached group = RB_ROOT_CACHED;
	struct symbol next = {}, *sym;
	size_t end = first;

	if (table->made[first])
		return table->made[first];

	while (end < table->nr && rows[end].start == rows[first].start)
		end++;
	if (end < table->nr) {
		next.start = rows[end].start;
		symbols__insert(&group, &next);
	}

	for (size_t i = first; i < end; i++) {
		sym = elf_table__new_symbol(table, &rows[i]);
		if (sym)
			symbols__insert(&group, sym);
		if (i + 1 == end || rows[i + 1].section != rows[i].section) {
			symbols__fixup_end(&group, /*is_kallsyms=*/false);
			symbols__fixup_duplicate(&group);
		}
	}

	sym = rb_entry_safe(rb_first_cached(&group), struct symbol, rb_node);
	if (!sym || sym == &next)
		return NULL;

	symbols__insert(table->lazy.tree, sym);
	table->made[first] = sym;
	return sym;
}

static size_t elf_table__group(const struct elf_table *table, size_t idx)
{
	while (idx && table->rows[idx - 1].start == table->rows[idx].start)
		idx--;
	return idx;
}

static struct symbol *elf_table__search(struct elf_table *table, u64 addr)
{
	const struct elf_row *rows = table->rows;
	size_t above = 0, high = table->nr;
	struct symbol *sym;

	while (above < high) {
		size_t mid = above + (high - above) / 2;

		if (rows[mid].start <= addr)
			above = mid + 1;
		else
			high = mid;
	}

	if (!above)
		return NULL;

	for (size_t i = above; i-- && table->reach[i] > addr;) {
		if (addr - rows[i].start < rows[i].size) {
			sym = elf_table__get(table, elf_table__group(table, i));
			if (sym && addr < sym->end)
				return sym;
		}
	}

	/* A symbol with no size, such as a label, gets only what no size covers. */
	sym = elf_table__get(table, elf_table__group(table, above - 1));
	return sym && addr < sym->end ? sym : NULL;
}

static struct symbol *elf_table__find(struct lazy_symbols *lazy, u64 addr)
{
	/* The symbols of the PLT are only in the tree. */
	return elf_table__search(container_of(lazy, struct elf_table, lazy), addr) ?:
	       symbols__find(lazy->tree, addr);
}

static bool elf_table__make(struct lazy_symbols *lazy, symbol_name_match_t match __maybe_unused,
			    void *arg __maybe_unused)
{
	struct elf_table *table = container_of(lazy, struct elf_table, lazy);

	for (size_t i = 0; i < table->nr; i++) {
		if (!i || table->rows[i].start != table->rows[i - 1].start)
			elf_table__get(table, i);
	}
	return true;
}

static void elf_table__delete(struct lazy_symbols *lazy)
{
	struct elf_table *table = container_of(lazy, struct elf_table, lazy);

	for (unsigned int i = 0; i < table->nr_sections; i++)
		free(table->strings[i]);
	free(table->made);
	free(table->reach);
	free(table->rows);
	free(table);
}

struct elf_table *elf_table__new(struct dso *dso)
{
	static const struct lazy_symbols_ops ops = {
		.find = elf_table__find, .make = elf_table__make, .delete = elf_table__delete,
	};
	struct elf_table *table = zalloc(sizeof(*table));

	if (table) {
		lazy_symbols__init(&table->lazy, &ops, dso__symbols(dso));
		table->dso = dso;
	}
	return table;
}

ssize_t elf_table__finish(struct elf_table *table)
{
	ssize_t nr = elf_table__index(table);

	if (nr > 0)
		dso__set_lazy_symbols(table->dso, &table->lazy);
	else
		lazy_symbols__delete(&table->lazy);
	return nr;
}
