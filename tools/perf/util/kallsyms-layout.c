// SPDX-License-Identifier: GPL-2.0
#include "kallsyms-layout.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <symbol/kallsyms.h>
#include <tools/libc_compat.h> /* reallocarray */

#include "map.h"

/*
 * Sets one end of the kernel from the first symbol called @best or, until
 * there is one, from the first called @fallback.
 */
static void set_bound(const char **bound_name, u64 *bound, const char *best,
		      const char *fallback, const char *name, u64 addr)
{
	if (!strcmp(name, best) && (!*bound_name || strcmp(*bound_name, best)))
		*bound_name = best;
	else if (!strcmp(name, fallback) && !*bound_name)
		*bound_name = fallback;
	else
		return;

	*bound = addr;
}

static int add_entry_trampoline(struct kallsyms_layout *layout, u64 start)
{
	u64 *addrs = reallocarray(layout->entry_trampolines, layout->nr_entry_trampolines + 1,
				  sizeof(*addrs));

	if (!addrs)
		return -ENOMEM;

	addrs[layout->nr_entry_trampolines++] = start;
	layout->entry_trampolines = addrs;
	return 0;
}

static int add_bpf_image(struct kallsyms_layout *layout, const char *name, u64 start)
{
	const char *owner = strchr(name, '\t');
	struct kallsyms_bpf_image *images, *image;

	if (!owner || strcmp(owner, "\t[bpf]"))
		return 0;

	images = reallocarray(layout->bpf_images, layout->nr_bpf_images + 1, sizeof(*images));
	if (!images)
		return -ENOMEM;
	layout->bpf_images = images;

	image = &images[layout->nr_bpf_images];
	image->start = start;
	image->name = strndup(name, owner - name);
	if (!image->name)
		return -ENOMEM;

	layout->nr_bpf_images++;
	return 0;
}

int kallsyms_layout__add(void *arg, const char *name, char type, u64 start)
{
	struct kallsyms_layout *layout = arg;

	/* This runs for every symbol, and the first letter rules out most. */
	if (name[0] == 'b' && is_bpf_image(name))
		return add_bpf_image(layout, name, start);
	if (name[0] != '_')
		return 0;

	if (is_entry_trampoline(name))
		return add_entry_trampoline(layout, start);

	if (!layout->entry_text && !strcmp(name, "_entry_trampoline") &&
	    kallsyms2elf_binding(type) == STB_GLOBAL)
		layout->entry_text = start;

	/* These are the types that kallsyms__get_function_start() will find again. */
	if (kallsyms__is_function(type) || type == 'A')
		set_bound(&layout->start_name, &layout->start, "_text", "_stext", name, start);

	set_bound(&layout->end_name, &layout->end, "_edata", "_etext", name, start);
	return 0;
}

void kallsyms_layout__exit(struct kallsyms_layout *layout)
{
	for (size_t i = 0; i < layout->nr_bpf_images; i++)
		free(layout->bpf_images[i].name);
	free(layout->bpf_images);
	free(layout->entry_trampolines);
	memset(layout, 0, sizeof(*layout));
}
