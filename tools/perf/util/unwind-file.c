// SPDX-License-Identifier: GPL-2.0
#include "unwind-file.h"

#include <stdlib.h>
#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "build-id.h"
#include "debug.h"
#include "dso.h"
#include "symbol.h"
#include "unwind-rules.h"

#define for_each_segment(elf, phdr) \
	for (int __i = 0; gelf_getphdr(elf, __i, phdr); __i++)

static bool dso__is_build_of(struct dso *dso, Elf *elf)
{
	struct build_id bid;
	const void *data;
	ssize_t size;

	if (!dso__has_build_id(dso))
		return true;

	size = dwelf_elf_gnu_build_id(elf, &data);
	if (size <= 0)
		return false;

	build_id__init(&bid, data, min_t(size_t, size, BUILD_ID_SIZE));
	return dso__build_id_equal(dso, &bid);
}

/* dso__load() has chosen the file. It may be in the build-id cache, a namespace or a chroot. */
static Elf *dso__map_elf(struct dso *dso, struct machine *machine)
{
	Elf *elf;
	int fd;

	if (!dso__data_get_fd(dso, machine, &fd))
		return NULL;

	elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, /*ref=*/NULL);
	if (elf && (elf_cntl(elf, ELF_C_FDREAD) || !dso__is_build_of(dso, elf))) {
		pr_debug("unwind: %s is not the recorded file\n", dso__long_name(dso));
		elf_end(elf);
		elf = NULL;
	}
	dso__data_put_fd(dso);
	return elf;
}

static struct unwind_file *unwind_file__new(struct dso *dso, struct machine *machine)
{
	struct unwind_file *file = zalloc(sizeof(*file));
	GElf_Phdr phdr;

	if (!file)
		return NULL;

	file->elf = dso__map_elf(dso, machine);
	for_each_segment(file->elf, &phdr) {
		if (phdr.p_type != PT_LOAD)
			continue;
		if (!file->end)
			file->start = phdr.p_vaddr & -phdr.p_align;
		file->end = phdr.p_vaddr + phdr.p_memsz;
	}
	return file;
}

void unwind_file__delete(struct unwind_file *file)
{
	if (!file)
		return;

	unwind_rules__delete(file->rules);
	elf_end(file->elf);
	free(file);
}

struct unwind_file *dso__findnew_unwind_file(struct dso *dso, struct machine *machine)
{
	struct unwind_file *file = dso__unwind_file(dso);

	if (!file) {
		file = unwind_file__new(dso, machine);
		dso__set_unwind_file(dso, file);
	}
	return file && file->elf ? file : NULL;
}

bool unwind_file__address(const struct unwind_file *file, u64 offset, u64 *address)
{
	GElf_Phdr phdr;

	for_each_segment(file->elf, &phdr) {
		if (phdr.p_type == PT_LOAD && offset - phdr.p_offset < phdr.p_filesz) {
			*address = offset - phdr.p_offset + phdr.p_vaddr;
			return true;
		}
	}
	return false;
}

bool unwind_file__needs_debug_file(struct unwind_file *file, const char *path)
{
	if (!file->debug_file_checked) {
		file->has_debug_frame = filename__has_section(path, ".debug_frame") ||
					filename__has_section(path, ".zdebug_frame");
		file->debug_file_checked = true;
	}
	return file->has_debug_frame;
}
