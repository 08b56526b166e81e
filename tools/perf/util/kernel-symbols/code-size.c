// SPDX-License-Identifier: GPL-2.0
#include "naming.h"

#include <elf.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/string.h>

#include "../env.h"
#include "../machine.h"
#include "../map.h"

/* BPF_PROG_CHUNK_SIZE, the unit of bpf_prog_pack_alloc() in kernel/bpf/core.c. */
#define BPF_CHUNK	64

bool kernel_code__claims_page(const char *name, u64 len)
{
	return is_bpf_image(name) && !strstarts(name, "bpf_dispatcher_") &&
	       (len == SZ_4K || len == SZ_16K || len == SZ_64K);
}

u64 kernel_code__least_size(struct machine *machine, const char *name, u64 addr)
{
	u16 e_machine = perf_env__e_machine(machine->env, /*e_flags=*/NULL);

	/* A dispatcher is given a whole page, and ftrace and kprobes allocate by pages. */
	if (strstarts(name, "bpf_dispatcher_"))
		return SZ_4K;
	if (!strstarts(name, "bpf_"))
		return SZ_4K - addr % SZ_4K;

	if (strstarts(name, "bpf_trampoline_")) {
		/* Trampolines had a page each until they joined the programs' packs. */
		if (addr % SZ_4K == 0 && machine__kernel_is_before(machine, 6, 8))
			return SZ_4K;

		/* One that calls a single program does not fit in two chunks. */
		if (e_machine == EM_X86_64 || e_machine == EM_AARCH64)
			return 3 * BPF_CHUNK;
	}

	return BPF_CHUNK - addr % BPF_CHUNK;
}
