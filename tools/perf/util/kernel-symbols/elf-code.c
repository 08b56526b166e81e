// SPDX-License-Identifier: GPL-2.0
#include "naming.h"

#include <string.h>

#include "../dso.h"
#include "../map.h"
#include "../maps.h"
#include "../symbol.h"
#include "../symsrc.h"
#include "lazy.h"
#include "table.h"

/* Finds the last symbol that @match accepts. Global symbols are at the end of the table. */
static bool symsrc__find_symbol(struct symsrc *ss, GElf_Sym *sym, void *arg,
				bool (*match)(const GElf_Sym *sym, const char *name, void *arg))
{
	Elf_Data *data = ss->symtab ? elf_getdata(ss->symtab, NULL) : NULL;

	if (!data || !ss->symshdr.sh_entsize)
		return false;

	for (size_t i = ss->symshdr.sh_size / ss->symshdr.sh_entsize; i--;) {
		const char *name = gelf_getsym(data, i, sym) ?
				   elf_strptr(ss->elf, ss->symshdr.sh_link, sym->st_name) : NULL;

		if (name && match(sym, name, arg))
			return true;
	}
	return false;
}

static bool has_name(const GElf_Sym *sym __maybe_unused, const char *name, void *ref)
{
	return !strcmp(name, ((struct ref_reloc_sym *)ref)->name);
}

/*
 * Gets how far the kernel was from its address in the vmlinux. Finding the reference
 * symbol there means reading megabytes, which is not needed if the size of .text shows
 * that it starts at _stext.
 */
static bool map__kernel_reloc(struct map *map, struct symsrc *syms_ss, const GElf_Shdr *text,
			      u64 *reloc)
{
	const struct placed_symtab *names = kernel_lazy__table(map);
	struct ref_reloc_sym *ref = map__kmap(map)->ref_reloc_sym;
	u64 stext, etext;
	GElf_Sym sym;

	if (kernel_symtab__bound(names->table, KALLSYMS_STEXT, &stext) &&
	    kernel_symtab__bound(names->table, KALLSYMS_ETEXT, &etext) &&
	    etext - stext == text->sh_size)
		*reloc = stext + names->bias - text->sh_addr;
	else if (symsrc__find_symbol(syms_ss, &sym, ref, has_name))
		*reloc = ref->addr - sym.st_value;
	else
		return false;

	return true;
}

/* A search for a function of .text that tells where that section was loaded. */
struct text_search {
	const struct placed_symtab *names;
	size_t section;
	u64 addr;
};

static bool locates_text(const GElf_Sym *sym, const char *name, void *arg)
{
	struct text_search *search = arg;
	const struct kernel_symtab *table = search->names->table;
	u32 idx;

	if (sym->st_shndx != search->section || GELF_ST_TYPE(sym->st_info) != STT_FUNC)
		return false;

	idx = kernel_symtab__find_name(table, name, SYMTAB_NONE);
	if (idx == SYMTAB_NONE || kernel_symtab__find_name(table, name, idx) != SYMTAB_NONE)
		return false;

	search->addr = kernel_symtab__addr(table, idx) + search->names->bias - sym->st_value;
	return true;
}

/* Gets the recorded address of a module's .text. */
static bool map__module_text(struct map *map, struct symsrc *syms_ss, struct symsrc *runtime_ss,
			     u64 *addr)
{
	struct text_search search = {
		.names = kernel_lazy__table(map),
		.addr = map__start(map),
	};
	GElf_Shdr shdr;
	GElf_Sym sym;

	if (symsrc__has_plt_before_text(runtime_ss) &&
	    !(elf_section_by_name(syms_ss->elf, &syms_ss->ehdr, &shdr, ".text", &search.section) &&
	      symsrc__find_symbol(syms_ss, &sym, &search, locates_text)))
		return false;

	*addr = search.addr;
	return *addr - map__start(map) < map__size(map);
}

/* Whether a function of .text starts where the table has no symbol, nor a gap of its own. */
static bool is_missing(const GElf_Sym *sym, const char *name, void *arg)
{
	const struct text_search *search = arg;
	const struct kernel_symtab *table = search->names->table;
	u64 addr = search->addr + sym->st_value - search->names->bias;
	u32 above;

	if (sym->st_shndx != search->section || GELF_ST_TYPE(sym->st_info) != STT_FUNC ||
	    !kallsyms__is_shown('t', name))
		return false;

	above = kernel_symtab__count_below(table, addr + 1);
	if (!above)
		return !search->names->partial;
	return kernel_symtab__type(table, above - 1) != SYMTAB_GAP &&
	       kernel_symtab__addr(table, above - 1) != addr;
}

/* The kernel lists a stripped module without its static functions, but its .ko may have them. */
static bool map__lacks_functions(struct map *map, struct symsrc *ss)
{
	struct text_search search = {
		.names = kernel_lazy__table(map),
		.addr = map__start(map),
	};
	GElf_Shdr shdr;
	GElf_Sym sym;

	if (symsrc__has_plt_before_text(ss) ||
	    !elf_section_by_name(ss->elf, &ss->ehdr, &shdr, ".text", &search.section))
		return false;

	/* The file's names are right only if its .text is at the start of the map. */
	symsrc__find_symbol(ss, &sym, &search, locates_text);
	return search.addr == map__start(map) && symsrc__find_symbol(ss, &sym, &search, is_missing);
}

/* Where .text was in the recording, and where it is in the file. */
struct text {
	u64 addr, offset;
};

static int text__apply(struct map *map, void *data)
{
	struct text *text = data;

	/* Addresses in a .ko count from .text, and no offset in a file is negative. */
	if (dso__is_kmod(map__dso(map)))
		map__set_start(map, text->addr);
	else if (map__start(map) < text->addr - text->offset)
		map__set_start(map, text->addr - text->offset);

	map__set_pgoff(map, text->offset + map__start(map) - text->addr);
	map__set_mapping_type(map, MAPPING_TYPE__DSO);
	return 0;
}

bool kernel_map__use_elf(struct map *map, struct symsrc *syms_ss, struct symsrc *runtime_ss)
{
	struct ref_reloc_sym *ref = map__kmap(map)->ref_reloc_sym;
	struct dso *dso = map__dso(map);
	struct text text;
	GElf_Shdr shdr;
	u64 reloc;

	/* On 64-bit PowerPC only the ELF symbols have a function's local entry point. */
	if (runtime_ss->ehdr.e_machine == EM_PPC64 ||
	    !elf_section_by_name(runtime_ss->elf, &runtime_ss->ehdr, &shdr, ".text", NULL))
		return false;

	if (dso__is_kmod(dso)) {
		if (map__lacks_functions(map, syms_ss) ||
		    !map__module_text(map, syms_ss, runtime_ss, &text.addr))
			return false;
	} else {
		if (!ref || !map__kernel_reloc(map, syms_ss, &shdr, &reloc))
			return false;

		ref->unrelocated_addr = ref->addr - reloc;
		map__set_reloc(map, reloc);
		text.addr = shdr.sh_addr + reloc;
	}

	text.offset = shdr.sh_offset;
	maps__mutate_mapping(map__kmaps(map), map, text__apply, &text);

	dso__set_symtab_type(dso, syms_ss->type);
	dso__set_is_64_bit(dso, syms_ss->is_64_bit);
	dso__set_rel(dso, syms_ss->ehdr.e_type == ET_REL);
	dso__set_adjust_symbols(dso, true);
	dso__set_text_offset(dso, shdr.sh_addr - shdr.sh_offset);
	dso__set_text_end(dso, shdr.sh_offset + shdr.sh_size);
	return true;
}
