// SPDX-License-Identifier: GPL-2.0
#include "naming.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "../debug.h"
#include "../dso.h"
#include "../machine.h"
#include "../map.h"
#include "../maps.h"
#include "../session.h"
#include "../symbol.h"
#include "module-list.h"
#include "proof.h"

/* A search for the segment of kcore that has @addr. */
struct segment {
	u64 addr;
	u64 start, size, offset;
};

/* On arm64 the kernel's text is a segment within that of vmalloc, so take the smallest. */
static int segment__consider(u64 start, u64 size, u64 offset, void *data)
{
	struct segment *best = data;

	if (best->addr - start < size && (!best->size || size < best->size)) {
		best->start = start;
		best->size = size;
		best->offset = offset;
	}
	return 0;
}

static int segment__apply(struct map *map, void *data)
{
	struct segment *segment = data;

	if (map__start(map) < segment->start)
		map__set_start(map, segment->start);
	map__set_pgoff(map, segment->offset + map__start(map) - segment->start);
	map__set_mapping_type(map, MAPPING_TYPE__DSO);
	return 0;
}

static void dso__read_from_kcore(struct dso *dso, const char *path, bool is_64_bit)
{
	bool guest = dso__kernel(dso) == DSO_SPACE__KERNEL_GUEST;

	dso__set_binary_type(dso, guest ? DSO_BINARY_TYPE__GUEST_KCORE : DSO_BINARY_TYPE__KCORE);
	dso__set_symtab_type(dso, guest ? DSO_BINARY_TYPE__GUEST_KALLSYMS :
					  DSO_BINARY_TYPE__KALLSYMS);
	dso__set_long_name(dso, strdup(path), true);
	dso__set_is_64_bit(dso, is_64_bit);
	dso__set_adjust_symbols(dso, true);
}

struct filler {
	struct maps *kmaps;
	struct dso *dso;
};

static int filler__add(u64 start, u64 size, u64 offset, void *data)
{
	struct filler *filler = data;
	struct map *map = map__new2(start, filler->dso);
	int err = -1;

	if (map && start + size > start) {
		map__set_end(map, start + size);
		map__set_pgoff(map, offset);
		err = maps__merge_in(filler->kmaps, map);
	}
	map__put(map);
	return err;
}

/* A trace decoder needs the code at any address, so map the rest of kcore, with no names. */
static void machine__fill_with_kcore(struct machine *machine, int fd, struct dso *kernel)
{
	struct filler filler = { machine__kernel_maps(machine), dso__new(DSO__NAME_KCORE), };

	if (!filler.dso)
		return;

	dso__set_kernel(filler.dso, dso__kernel(kernel));
	dso__read_from_kcore(filler.dso, dso__long_name(kernel), dso__is_64_bit(kernel));
	dso__set_loaded(filler.dso);
	if (!dsos__add(&machine->dsos, filler.dso))
		file__read_maps(fd, /*exe=*/false, filler__add, &filler, /*is_64_bit=*/NULL);
	dso__put(filler.dso);
}

bool kernel_map__use_kcore(struct map *map)
{
	struct machine *machine = maps__machine(map__kmaps(map));
	struct perf_session *session = machine->machines ? machine->machines->session : NULL;
	struct ref_reloc_sym *ref = map__kmap(map)->ref_reloc_sym;
	struct segment segment = { .addr = ref ? ref->addr : map__start(map), };
	bool is_kernel = __map__is_kernel(map), is_64_bit;
	struct map *kernel = machine__kernel_map(machine);
	struct kernel_module module;
	char path[PATH_MAX];
	int fd;

	if (!is_kernel && !(kernel && dso__is_kcore(map__dso(kernel))))
		return false;

	if (!kernel_symbols__kcore(machine->kernel_symbols,
				   kernel_map__module(map, &module) ? &module : NULL,
				   path, sizeof(path)))
		return false;

	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;

	file__read_maps(fd, /*exe=*/false, segment__consider, &segment, &is_64_bit);
	if (segment.size) {
		maps__mutate_mapping(map__kmaps(map), map, segment__apply, &segment);
		dso__read_from_kcore(map__dso(map), path, is_64_bit);
		pr_debug("Using %s for the object code of %s\n", path,
			 dso__short_name(map__dso(map)));

		if (is_kernel && session && session->auxtrace)
			machine__fill_with_kcore(machine, fd, map__dso(map));
	}
	close(fd);
	return segment.size;
}
