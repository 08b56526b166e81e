// SPDX-License-Identifier: GPL-2.0
#include "naming.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "../kallsyms-layout.h"
#include "../machine.h"
#include "../map.h"
#include "../symbol.h"
#include "cache.h"
#include "owner.h"
#include "scan.h"
#include "table.h"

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

/* Calls @fn for the symbols of @owner that are outside the image and that @match accepts. */
static int ks__visit_dynamic(struct kernel_symbols *ks, const char *owner,
			     bool (*match)(const char *name),
			     int (*fn)(const char *name, u64 start, void *arg), void *arg)
{
	struct kallsyms_source *source;
	struct kallsyms_table *table;
	int err = 0;

	mutex_lock(&ks->lock);
	source = machine__is_host(ks->machine) ? ks__running(ks) : ks__named(ks);
	table = source ? kallsyms_source__dynamic(source) : NULL;
	mutex_unlock(&ks->lock);

	for (u32 i = 0; table && !err && i < kallsyms_table__nr(table); i++) {
		const char *name = kallsyms_table__name(table, i);

		if (match(name) && !strcmp(kallsyms_table__owner(table, i), owner))
			err = fn(name, kallsyms_table__addr(table, i), arg);
	}
	kallsyms_table__put(table);
	return err;
}

static int add_entry_trampoline(const char *name __maybe_unused, u64 start, void *layout)
{
	return kallsyms_layout__add_entry_trampoline(layout, start);
}

int kernel_symbols__read_layout(struct kernel_symbols *ks, struct kallsyms_layout *layout)
{
	struct kallsyms_table *image;
	u64 bias = 0;

	mutex_lock(&ks->lock);
	if (machine__is_host(ks->machine))
		image = ks__running_bounds(ks, &bias);
	else
		image = ks__named(ks) ? kallsyms_source__image(ks__named(ks)) : NULL;
	mutex_unlock(&ks->lock);

	if (image)
		kallsyms_table__layout(image, bias, layout);
	kallsyms_table__put(image);

	if (!layout->bounds[KALLSYMS_ENTRY_TRAMPOLINE])
		return 0;
	return ks__visit_dynamic(ks, "", is_entry_trampoline, add_entry_trampoline, layout);
}

int kernel_symbols__visit_bpf_images(struct kernel_symbols *ks,
				     int (*fn)(const char *name, u64 start, void *arg), void *arg)
{
	return ks__visit_dynamic(ks, "[bpf]", is_bpf_image, fn, arg);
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
