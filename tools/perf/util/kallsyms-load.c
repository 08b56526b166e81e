// SPDX-License-Identifier: GPL-2.0
#include "kallsyms-load.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/zalloc.h>

#include "build-id.h"
#include "dso.h"
#include "kallsyms-scan.h"
#include "kallsyms-table.h"
#include "lazy-symbols.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "symbol.h"
#include "util.h"

struct module_span {
	char *name;
	struct build_id bid;
	u64 start, end;
	bool added;
};

/* Sorted by address. */
struct module_spans {
	struct module_span *entries;
	size_t nr, allocated;
};

/* Recorded addresses [start, end), which the dso has at 'offset' more. */
struct segment {
	u64 start, end, offset;
};

/* What a dso needs to find more of its symbols: the kernel's with kcore, or a module's. */
struct loader {
	struct lazy_source source;
	struct machine *machine;
	struct dso *dso;
	struct segment *segments;
	size_t nr_segments, allocated;
	struct module_spans *modules;
	bool complete;
};

static int module_spans__add(struct map *map, void *data)
{
	struct module_spans *spans = data;
	struct dso *dso = map__dso(map);
	char *name;

	if (!dso__is_kmod(dso))
		return 0;

	if (realloc_array_as_needed(spans->entries, spans->allocated, spans->nr, NULL))
		return -ENOMEM;

	name = strdup(dso__short_name(dso));
	if (!name)
		return -ENOMEM;

	spans->entries[spans->nr++] = (struct module_span) {
		.name = name, .bid = *dso__bid(dso), .start = map__start(map), .end = map__end(map),
	};
	return 0;
}

struct module_spans *module_spans__new(struct machine *machine)
{
	struct module_spans *spans = zalloc(sizeof(*spans));

	if (spans && machine__for_each_kernel_map(machine, module_spans__add, spans)) {
		module_spans__delete(spans);
		return NULL;
	}
	return spans;
}

void module_spans__delete(struct module_spans *spans)
{
	if (!spans)
		return;

	for (size_t i = 0; i < spans->nr; i++)
		free(spans->entries[i].name);
	free(spans->entries);
	free(spans);
}

static int module_span__cmp(const void *key, const void *entry)
{
	const struct module_span *module = entry;
	u64 addr = *(const u64 *)key;

	return addr < module->start ? -1 : addr >= module->end;
}

/* Returns the range of all of a table's symbols, moved by bias. */
static struct lazy_range table__range(struct kallsyms_table *table, u64 bias)
{
	struct lazy_range range = { .bias = bias, .table = table, };
	u32 nr = kallsyms_table__nr(table);

	if (nr) {
		range.start = kallsyms_table__addr(table, 0) + bias;
		range.end = kallsyms_table__end(table, nr - 1) + bias;
	}
	return range;
}

bool module__kallsyms_bias(struct machine *machine, const struct kallsyms_table *text,
			   u64 start, u64 end, u64 *bias)
{
	*bias = round_down(start, SZ_4K) - text->base;
	if (!text->base_is_guess || machine__modules_start_with_text(machine))
		return true;

	/* There is no telling how far it has moved, so it must be in its recorded place. */
	*bias = 0;
	return text->base >= round_down(start, SZ_4K) && text->base < end;
}

static int loader__add_segment(struct map *map, void *data)
{
	struct loader *loader = data;
	struct segment segment = {
		.start = map__start(map),
		.end = map__end(map),
		.offset = map__map_ip(map, map__start(map)) - map__start(map),
	};
	struct segment *last = loader->nr_segments ?
			       &loader->segments[loader->nr_segments - 1] : NULL;

	if (!RC_CHK_EQUAL(map__dso(map), loader->dso))
		return 0;

	/* Each BPF program splits a segment of kcore in two. */
	if (last && last->offset == segment.offset &&
	    last->end + last->offset <= segment.start + segment.offset) {
		last->end = segment.end;
		return 0;
	}

	if (realloc_array_as_needed(loader->segments, loader->allocated, loader->nr_segments, NULL))
		return -ENOMEM;

	loader->segments[loader->nr_segments++] = segment;
	return 0;
}

/* Adds a range that is given in recorded addresses. */
static int loader__add(struct loader *loader, struct lazy_symbols *lazy, struct lazy_range range)
{
	int err = 0;

	for (size_t i = 0; i < loader->nr_segments && !err; i++) {
		const struct segment *segment = &loader->segments[i];
		struct lazy_range part = range;

		part.start = max(range.start, segment->start);
		part.end = min(range.end, segment->end);
		if (part.start >= part.end)
			continue;

		part.start += segment->offset;
		part.end += segment->offset;
		part.bias += segment->offset;
		err = lazy_symbols__add(lazy, &part);
	}
	return err;
}

/* Returns how many functions were added. Without any, nothing else may name the module's range. */
static int loader__add_module(struct loader *loader, struct lazy_symbols *lazy,
			      struct module_span *module)
{
	struct lazy_range range = { .start = module->start, .end = module->end, };
	struct kallsyms_table *text;
	int ret = 0;
	u64 bias;

	if (module->added)
		return 0;

	module->added = true;
	text = machine__find_module_kallsyms(loader->machine, module->name, &module->bid);
	if (text &&
	    module__kallsyms_bias(loader->machine, text, module->start, module->end, &bias)) {
		range = table__range(text, bias);
		range.end = min(range.end, module->end);
		ret = kallsyms_table__nr(text);
	}

	ret = loader__add(loader, lazy, range) ?: ret;
	kallsyms_table__put(text);
	return ret;
}

struct ksymbol_walk {
	struct loader *loader;
	struct lazy_symbols *lazy;
};

/* The recording knows where a BPF program ends. Its symbol in kallsyms would run on. */
static int ksymbol_walk__exclude(struct map *map, void *data)
{
	struct lazy_range range = { .start = map__start(map), .end = map__end(map), };
	struct ksymbol_walk *walk = data;

	if (RC_CHK_EQUAL(map__dso(map), walk->loader->dso))
		return 0;

	return loader__add(walk->loader, walk->lazy, range);
}

/* Adds the symbols that cannot be moved: the data of modules, and all that is in none. */
static void loader__add_tail(struct loader *loader, struct lazy_symbols *lazy)
{
	const char *filename = loader->machine->loaded_kallsyms;
	struct kallsyms_table *tail, *text;
	const char *owner = NULL;
	struct lazy_range range;

	if (!filename)
		return;

	if (dso__is_kmod(loader->dso)) {
		const struct module_span *module = loader->modules->entries;
		bool in_place;
		u64 bias;

		text = kallsyms__module(filename, module->name, &module->bid);
		in_place = text && module__kallsyms_bias(loader->machine, text, module->start,
							 module->end, &bias) && !bias;
		kallsyms_table__put(text);
		if (!in_place)
			return;

		owner = module->name;
	} else {
		struct ksymbol_walk walk = { .loader = loader, .lazy = lazy, };

		if (machine__for_each_kernel_map(loader->machine, ksymbol_walk__exclude, &walk))
			return;
	}

	tail = kallsyms__tail(filename);
	if (tail) {
		range = table__range(tail, 0);
		range.owner = owner;
		loader__add(loader, lazy, range);
	}
	kallsyms_table__put(tail);
}

static struct module_span *loader__find_module(struct loader *loader, u64 dso_addr)
{
	struct module_spans *modules = loader->modules;

	for (size_t i = 0; i < loader->nr_segments && modules->nr; i++) {
		const struct segment *segment = &loader->segments[i];
		u64 addr = dso_addr - segment->offset;

		if (addr >= segment->start && addr < segment->end) {
			return bsearch(&addr, modules->entries, modules->nr,
				       sizeof(*modules->entries), module_span__cmp);
		}
	}
	return NULL;
}

static bool loader__extend(struct lazy_source *source, struct lazy_symbols *lazy, const u64 *addr)
{
	struct loader *loader = container_of(source, struct loader, source);
	struct module_span *module;

	if (loader->complete)
		return false;

	module = addr ? loader__find_module(loader, *addr) : NULL;
	if (module && !module->added) {
		loader__add_module(loader, lazy, module);
		return true;
	}

	for (size_t i = 0; i < loader->modules->nr; i++)
		loader__add_module(loader, lazy, &loader->modules->entries[i]);

	loader__add_tail(loader, lazy);
	loader->complete = true;
	return true;
}

static void loader__release(struct lazy_source *source)
{
	struct loader *loader = container_of(source, struct loader, source);

	module_spans__delete(loader->modules);
	free(loader->segments);
	free(loader);
}

/* Takes over the modules. The loader is then the lazy symbols' to release. */
static struct lazy_symbols *loader__new(struct map *map, struct module_spans *modules,
					struct loader **loaderp)
{
	struct loader *loader = modules ? zalloc(sizeof(*loader)) : NULL;
	struct lazy_symbols *lazy;

	if (!loader) {
		module_spans__delete(modules);
		return NULL;
	}

	loader->source.extend = loader__extend;
	loader->source.release = loader__release;
	loader->machine = maps__machine(map__kmaps(map));
	loader->dso = map__dso(map);
	loader->modules = modules;

	lazy = lazy_symbols__new(dso__symbols(map__dso(map)), &loader->source);
	if (!lazy)
		loader__release(&loader->source);

	*loaderp = loader;
	return lazy;
}

static int map__finish_load(struct map *map, struct lazy_symbols *lazy, int ret)
{
	if (ret > 0)
		dso__set_lazy_symbols(map__dso(map), lazy);
	else
		lazy_symbols__delete(lazy);
	return ret;
}

int map__load_module_table(struct map *map)
{
	struct loader *loader;
	struct lazy_symbols *lazy = loader__new(map, zalloc(sizeof(struct module_spans)), &loader);
	int ret;

	if (!lazy)
		return -ENOMEM;

	ret = module_spans__add(map, loader->modules) ?: loader__add_segment(map, loader) ?:
	      loader__add_module(loader, lazy, loader->modules->entries);
	return map__finish_load(map, lazy, ret);
}

int map__load_kcore_tables(struct map *map, struct kallsyms_table *core,
			   struct module_spans *spans)
{
	struct loader *loader;
	struct lazy_symbols *lazy = loader__new(map, spans, &loader);
	int ret;

	if (!lazy)
		return -ENOMEM;

	dso__set_adjust_symbols(map__dso(map), true);
	ret = maps__for_each_map(map__kmaps(map), loader__add_segment, loader) ?:
	      loader__add(loader, lazy, table__range(core, 0)) ?: (int)kallsyms_table__nr(core);
	return map__finish_load(map, lazy, ret);
}

struct kernel_bounds {
	struct map *kernel;
	u64 anchor, start, end;
};

/* A few symbols can be beyond the modules, as 32-bit Arm's vectors are. */
static int kernel_bounds__avoid(struct map *map, void *data)
{
	struct kernel_bounds *bounds = data;

	if (RC_CHK_EQUAL(map__dso(map), map__dso(bounds->kernel)))
		return 0;

	if (map__start(map) > bounds->anchor)
		bounds->end = min(bounds->end, map__start(map));
	else if (map__end(map) <= bounds->anchor)
		bounds->start = max(bounds->start, map__end(map));
	return 0;
}

static int kernel_bounds__apply(struct map *map, void *data)
{
	struct kernel_bounds *bounds = data;

	map__set_start(map, bounds->start);
	map__set_end(map, bounds->end);
	return 0;
}

int map__load_kernel_table(struct map *map, struct kallsyms_table *core, u64 delta)
{
	struct lazy_symbols *lazy = lazy_symbols__new(dso__symbols(map__dso(map)), NULL);
	struct lazy_range range = table__range(core, -delta);
	struct kernel_bounds bounds = { .kernel = map, .anchor = range.start + delta, };
	int ret;

	if (!lazy)
		return -ENOMEM;

	ret = lazy_symbols__add(lazy, &range) ?: (int)kallsyms_table__nr(core);
	if (ret > 0) {
		kallsyms_table__anchor(core, &bounds.anchor);
		bounds.anchor -= delta;
		bounds.start = range.start;
		bounds.end = range.end;
		maps__for_each_map(map__kmaps(map), kernel_bounds__avoid, &bounds);
		maps__mutate_mapping(map__kmaps(map), map, kernel_bounds__apply, &bounds);
	}
	return map__finish_load(map, lazy, ret);
}
