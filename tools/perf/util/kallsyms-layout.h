/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KALLSYMS_LAYOUT_H
#define __PERF_KALLSYMS_LAYOUT_H

#include <stddef.h>
#include <linux/types.h>

/**
 * struct kallsyms_bpf_image - A BPF trampoline or dispatcher.
 * @start: The address of its code.
 * @name: Its symbol without the "[bpf]", such as "bpf_dispatcher_xdp".
 *
 * Unlike BPF programs, these cannot be listed with the bpf() system call.
 */
struct kallsyms_bpf_image {
	u64 start;
	char *name;
};

/**
 * struct kallsyms_layout - Where the kernel's code is, according to kallsyms.
 * @start_name: "_text", or "_stext" if there is no "_text", or NULL if there
 *	is neither.
 * @start: The address of the symbol @start_name.
 * @end_name: "_edata", or "_etext" if there is no "_edata", or NULL if there
 *	is neither. Only kernels with CONFIG_KALLSYMS_ALL list "_edata".
 * @end: The address of the symbol @end_name.
 * @entry_text: The address of "_entry_trampoline", or 0. Some x86-64 kernels
 *	with page table isolation enter system calls through this page, and map
 *	it at another address for each CPU.
 * @entry_trampolines: Those other addresses, in the order of the file.
 * @nr_entry_trampolines: The length of @entry_trampolines.
 * @bpf_images: The BPF images, in the order of the file.
 * @nr_bpf_images: The length of @bpf_images.
 *
 * This is all that perf needs from kallsyms until it has to name an address.
 * A zeroed struct is an empty layout.
 */
struct kallsyms_layout {
	const char *start_name;
	u64 start;
	const char *end_name;
	u64 end;
	u64 entry_text;
	u64 *entry_trampolines;
	size_t nr_entry_trampolines;
	struct kallsyms_bpf_image *bpf_images;
	size_t nr_bpf_images;
};

/**
 * kallsyms_layout__add() - Take note of one line, as a kallsyms__parse() callback.
 * @layout: The struct kallsyms_layout to fill.
 * @name: The symbol, followed by "\t[owner]" if it belongs to a module or to BPF.
 * @type: The symbol's type letter, as in nm(1).
 * @start: The symbol's address.
 *
 * Return: 0, also for a line that is of no interest, or -ENOMEM.
 */
int kallsyms_layout__add(void *layout, const char *name, char type, u64 start);

/* Frees what the layout holds, and leaves it empty. */
void kallsyms_layout__exit(struct kallsyms_layout *layout);

#endif /* __PERF_KALLSYMS_LAYOUT_H */
