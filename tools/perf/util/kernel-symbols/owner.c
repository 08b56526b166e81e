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

	ks->sources[SYMSRC_NAMED] = ks->own_named;
	ks->sources[SYMSRC_RUNNING] = ks->running;
	for (enum symsrc_kind kind = 0; kind < SYMSRC_NR_KINDS; kind++)
		kernel_symsrc__delete(ks->sources[kind]);
	mutex_destroy(&ks->lock);
	free(ks->ref_name);
	free(ks);
}

struct kernel_symsrc *kernel_owner__named(struct kernel_symbols *ks)
{
	struct kernel_symsrc *source = NULL;
	struct machine *machine = ks->machine;
	const char *name = machine->kallsyms_filename;
	char path[PATH_MAX];

	if (ks->sources[SYMSRC_NAMED])
		return ks->sources[SYMSRC_NAMED];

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
		ks->own_named = kernel_symsrc__new_file(SYMSRC_NAMED, name);
		source = ks->own_named;
	}
	ks->sources[SYMSRC_NAMED] = source;
	return source;
}

struct kernel_symsrc *kernel_owner__running(struct kernel_symbols *ks)
{
	if (!ks->running) {
		ks->running = kernel_symsrc__new_running(ks->machine->root_dir,
							 /*may_cache=*/!symbol_conf.symfs[0]);
	}
	return ks->running;
}

struct kernel_symtab *kernel_owner__running_bounds(struct kernel_symbols *ks, u64 *bias)
{
	struct kernel_symsrc **tables = &ks->sources[SYMSRC_TABLES];
	struct kernel_symtab *image = NULL;
	const struct build_id *bid;
	const char *name;
	u64 addr, cached;

	if (!kernel_owner__running(ks))
		return NULL;

	name = kernel_symsrc__reference(ks->running, /*preferred=*/NULL, &addr);
	if (!name)
		return NULL;

	bid = kernel_symsrc__build_id(ks->running);
	if (build_id__is_defined(bid))
		image = kernel_cache__bounds(bid);
	if (!image && !*tables && build_id__is_defined(bid))
		*tables = kernel_symsrc__new_tables(bid);
	if (!image && *tables && build_id__same(bid, kernel_symsrc__build_id(*tables)))
		image = kernel_symsrc__image(*tables);
	if (image && kernel_symtab__lookup(image, name, &cached)) {
		*bias = addr - cached;
		return image;
	}

	kernel_symtab__put(image);
	*bias = 0;
	return kernel_symsrc__image(ks->running);
}

/* Calls @fn for the symbols of @owner that are outside the image and that @match accepts. */
static int ks__visit_dynamic(struct kernel_symbols *ks, const char *owner,
			     bool (*match)(const char *name),
			     int (*fn)(const char *name, u64 start, void *arg), void *arg)
{
	struct kernel_symsrc *source;
	struct kernel_symtab *table;
	int err = 0;

	mutex_lock(&ks->lock);
	source = machine__is_host(ks->machine) ? kernel_owner__running(ks) :
						 kernel_owner__named(ks);
	table = source ? kernel_symsrc__dynamic(source) : NULL;
	mutex_unlock(&ks->lock);

	for (u32 i = 0; table && !err && i < kernel_symtab__nr(table); i++) {
		const char *name = kernel_symtab__name(table, i);

		if (match(name) && !strcmp(kernel_symtab__owner(table, i), owner))
			err = fn(name, kernel_symtab__addr(table, i), arg);
	}
	kernel_symtab__put(table);
	return err;
}

static int add_entry_trampoline(const char *name __maybe_unused, u64 start, void *layout)
{
	return kallsyms_layout__add_entry_trampoline(layout, start);
}

int kernel_symbols__read_layout(struct kernel_symbols *ks, struct kallsyms_layout *layout)
{
	struct kernel_symtab *image = NULL;
	u64 bias = 0;

	mutex_lock(&ks->lock);
	if (machine__is_host(ks->machine))
		image = kernel_owner__running_bounds(ks, &bias);
	else if (kernel_owner__named(ks))
		image = kernel_symsrc__image(kernel_owner__named(ks));
	mutex_unlock(&ks->lock);

	if (image)
		kernel_symtab__layout(image, bias, layout);
	kernel_symtab__put(image);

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
		kernel_symsrc__expire(ks->running);
	mutex_unlock(&ks->lock);
}

void kernel_symbols__save(struct kernel_symbols *ks, bool need_copy)
{
	mutex_lock(&ks->lock);
	if (ks->running)
		kernel_symsrc__save(ks->running, need_copy);
	mutex_unlock(&ks->lock);
}
