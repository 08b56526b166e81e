// SPDX-License-Identifier: GPL-2.0
#include "kernel-symbols.h"

#include <limits.h>
#include <stdlib.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <symbol/kallsyms.h>

#include "kallsyms-cache.h"
#include "kallsyms-layout.h"
#include "kallsyms-scan.h"
#include "kallsyms-table.h"
#include "kernel-symbols-internal.h"
#include "machine.h"
#include "symbol.h"

struct kernel_symbols *kernel_symbols__new(struct machine *machine)
{
	struct kernel_symbols *ks = zalloc(sizeof(*ks));

	if (ks) {
		mutex_init(&ks->lock);
		ks->machine = machine;
	}
	return ks;
}

void kernel_symbols__delete(struct kernel_symbols *ks)
{
	if (!ks)
		return;

	ks->sources[KALLSYMS_NAMED] = ks->own_named;
	ks->sources[KALLSYMS_RUNNING] = ks->running;
	for (enum kallsyms_kind kind = 0; kind < KALLSYMS_NR_KINDS; kind++)
		kallsyms_source__delete(ks->sources[kind]);
	mutex_destroy(&ks->lock);
	free(ks->ref_name);
	free(ks);
}

struct kallsyms_source *ks__named(struct kernel_symbols *ks)
{
	struct kallsyms_source *source = NULL;
	struct machine *machine = ks->machine;
	const char *name = machine->kallsyms_filename;
	char path[PATH_MAX];

	if (ks->sources[KALLSYMS_NAMED])
		return ks->sources[KALLSYMS_NAMED];

	if (machine__is_host(machine)) {
		source = symbol_conf.kallsyms;
		name = symbol_conf.kallsyms_name;
	} else if (!name && machine__is_default_guest(machine)) {
		source = symbol_conf.guest_kallsyms;
		name = symbol_conf.default_guest_kallsyms;
	} else if (!name) {
		machine__get_kallsyms_filename(machine, path, sizeof(path));
		name = path;
	}

	if (!source && name) {
		ks->own_named = kallsyms_source__new_file(KALLSYMS_NAMED, name);
		source = ks->own_named;
	}
	ks->sources[KALLSYMS_NAMED] = source;
	return source;
}

struct kallsyms_source *ks__running(struct kernel_symbols *ks)
{
	if (!ks->running) {
		ks->running = kallsyms_source__new_running(ks->machine->root_dir,
							   /*may_cache=*/!symbol_conf.symfs[0]);
	}
	return ks->running;
}

struct kallsyms_table *ks__running_bounds(struct kernel_symbols *ks, u64 *bias)
{
	struct kallsyms_source **tables = &ks->sources[KALLSYMS_TABLES];
	struct kallsyms_table *image = NULL;
	const struct build_id *bid;
	const char *name;
	u64 addr, cached;

	name = ks__running(ks) ? kallsyms_source__reference(ks->running, NULL, &addr) : NULL;
	if (!name)
		return NULL;

	bid = kallsyms_source__build_id(ks->running);
	if (build_id__is_defined(bid))
		image = kallsyms_cache__bounds(bid);
	if (!image && !*tables && build_id__is_defined(bid))
		*tables = kallsyms_source__new_tables(bid);
	if (!image && *tables && build_id__same(bid, kallsyms_source__build_id(*tables)))
		image = kallsyms_source__image(*tables);
	if (image && kallsyms_table__lookup(image, name, &cached)) {
		*bias = addr - cached;
		return image;
	}

	kallsyms_table__put(image);
	*bias = 0;
	return kallsyms_source__image(ks->running);
}

static int layout__add_dynamic(struct kallsyms_layout *layout, struct kallsyms_source *source)
{
	const struct kallsyms_scan *scan;
	int err;

	scan = kallsyms_source__scan(source, &err);
	for (u32 i = 0; scan && !err && i < kallsyms_table__nr(scan->dynamic); i++) {
		const char *owner = kallsyms_table__owner(scan->dynamic, i);
		char name[2 * KSYM_NAME_LEN];

		if (kallsyms__owner_is_module(owner))
			continue;

		scnprintf(name, sizeof(name), "%s%s%s", kallsyms_table__name(scan->dynamic, i),
			  owner[0] ? "\t" : "", owner);
		err = kallsyms_layout__add(layout, name, scan->dynamic->types[i],
					   kallsyms_table__addr(scan->dynamic, i));
	}
	return err;
}

int kernel_symbols__read_layout(struct kernel_symbols *ks, struct kallsyms_layout *layout,
				bool bpf_images)
{
	struct kallsyms_source *source;
	struct kallsyms_table *image;
	u64 addr, bias = 0;
	int err = 0;

	mutex_lock(&ks->lock);
	if (machine__is_host(ks->machine)) {
		image = ks__running_bounds(ks, &bias);
		source = ks->running;
	} else {
		source = ks__named(ks);
		image = source ? kallsyms_source__image(source) : NULL;
	}

	for (enum kallsyms_bound bound = 0; image && !err && bound < KALLSYMS_NR_BOUNDS; bound++) {
		if (kallsyms_table__bound(image, bound, &addr))
			err = kallsyms_layout__add(layout, kallsyms_bound_names[bound], 'T',
						   addr + bias);
	}
	if (image && !err && (bpf_images || layout->entry_text))
		err = layout__add_dynamic(layout, source);

	kallsyms_table__put(image);
	mutex_unlock(&ks->lock);
	return err;
}

void kernel_symbols__expire(struct kernel_symbols *ks)
{
	mutex_lock(&ks->lock);
	if (ks->running)
		kallsyms_source__expire(ks->running);
	mutex_unlock(&ks->lock);
}

void kernel_symbols__save(struct kernel_symbols *ks, bool need_copy)
{
	mutex_lock(&ks->lock);
	if (ks->running)
		kallsyms_source__save(ks->running, need_copy);
	mutex_unlock(&ks->lock);
}
