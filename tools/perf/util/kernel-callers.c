// SPDX-License-Identifier: GPL-2.0
/*
 * Most frames of a kernel call chain are return addresses. An interrupted frame
 * is exact, and so is the target that a thunk has put on the stack. The call
 * chain does not mark them.
 *
 * Within a function, that only decides the source line. Between two symbols it
 * decides the name, and there the lists in this file serve only as proof: a
 * function that is missing from them leaves the frame unresolved.
 */
#include "kernel-callers.h"

#include <elf.h>
#include <linux/string.h>

#include "addr_location.h"
#include "env.h"
#include "machine.h"
#include "maps.h"
#include "session.h"
#include "string2.h"
#include "symbol.h"
#include "thread.h"

/* Code that an interrupt or an exception enters. The next frame is the interrupted one. */
static const char * const x86_entry_code[] = {
	"asm_*", "xen_asm_*", "__irqentry_text_*", "irq_entries_start",
	"common_interrupt_return", "error_return", "paranoid_exit",
	"restore_regs_and_return_to_kernel", "native_irq_return_*",
	"end_repeat_nmi", "handle_exception*",
	/* Before Linux 5.8 */
	"ret_from_intr", "page_fault", "async_page_fault", "apic_timer_interrupt",
	"reschedule_interrupt", "call_function_*interrupt", "irq_work_interrupt",
	NULL
};

static const char * const arm64_entry_code[] = {
	"el1*_sync", "el1*_irq", "el1*_fiq", "el1*_error", "ret_to_kernel",
	NULL
};

/* Code that "returns" to the first byte of a function: thunks, and a new task's switch. */
static const char * const thunks[] = {
	"__x86_indirect_*", "*_return_thunk", "srso_*_ret", "__switch_to", "__switch_to_asm",
	NULL
};

/* Functions that run for long and never return. A call of one can end its caller. */
static const char * const no_return[] = {
	"cpu_startup_entry", "rest_init", "arch_call_rest_init", "start_kernel",
	"start_secondary", "secondary_start_kernel", "cpu_bringup_and_idle",
	"x86_64_start_kernel", "x86_64_start_reservations",
	"do_exit", "do_group_exit", "do_task_dead", "make_task_dead", "__x64_sys_exit*",
	"__arm64_sys_exit*", "__do_sys_exit*", "kthread_exit", "kthread_do_exit",
	"kthread_complete_and_exit", "__module_put_and_kthread_exit",
	NULL
};

static const char * const *machine__entry_code(struct machine *machine)
{
	struct perf_session *session;

	/* Only a live session is sure to be of the host's architecture. */
	session = machine->machines ? machines__session(machine->machines) : NULL;
	if (session && session->data && !(machine->env && machine->env->arch))
		return NULL;

	switch (perf_env__e_machine(machine->env, /*e_flags=*/NULL)) {
	case EM_386:
	case EM_X86_64:
		return x86_entry_code;
	case EM_AARCH64:
		return arm64_entry_code;
	default:
		return NULL;
	}
}

/* The symbols on either side of an address. Within a function they are the same. */
struct neighbours {
	const struct symbol *before, *at;
};

static struct neighbours thread__kernel_neighbours(struct thread *thread, u64 ip)
{
	struct neighbours syms;
	struct addr_location al;

	addr_location__init(&al);
	syms.before = thread__find_symbol(thread, PERF_RECORD_MISC_KERNEL, ip - 1, &al);
	if (syms.before && al.addr + 1 < syms.before->end)
		syms.at = syms.before;
	else
		syms.at = thread__find_symbol(thread, PERF_RECORD_MISC_KERNEL, ip, &al);
	addr_location__exit(&al);
	return syms;
}

static bool symbol__is_one_of(const struct symbol *sym, const char * const *pattern)
{
	for (; sym && *pattern; pattern++) {
		if ((**pattern == '*' || **pattern == sym->name[0]) &&
		    strglobmatch(sym->name, *pattern))
			return true;
	}
	return false;
}

static bool neighbours__has_one_of(const struct neighbours *syms, const char * const *patterns)
{
	return symbol__is_one_of(syms->at, patterns) ||
	       (syms->before != syms->at && symbol__is_one_of(syms->before, patterns));
}

/* No call ends in a gap, in data, or in the padding in front of a function. */
static bool symbol__may_call(const struct symbol *sym)
{
	return sym && symbol__type(sym) != STT_OBJECT &&
	       !strstarts(sym->name, "__pfx_") && !strstarts(sym->name, "__cfi_");
}

enum frame_address thread__kernel_frame_address(struct thread *thread, u64 ip, u64 inner)
{
	const char * const *entry_code = machine__entry_code(maps__machine(thread__maps(thread)));
	struct neighbours frame, callee;

	if (!entry_code)
		return FRAME_ADDRESS__EXACT;

	frame = thread__kernel_neighbours(thread, ip);
	if (!symbol__may_call(frame.before))
		return FRAME_ADDRESS__EXACT;

	/* Nothing runs at the start of this padding. With FineIBT, that of __cfi_ does. */
	if (frame.at && strstarts(frame.at->name, "__pfx_"))
		return FRAME_ADDRESS__RETURN;

	callee = thread__kernel_neighbours(thread, inner);
	if (neighbours__has_one_of(&callee, entry_code))
		return FRAME_ADDRESS__EXACT;

	if (frame.at == frame.before)
		return FRAME_ADDRESS__RETURN;
	if (neighbours__has_one_of(&callee, thunks))
		return FRAME_ADDRESS__EXACT;

	if (!symbol__may_call(frame.at) || neighbours__has_one_of(&callee, no_return))
		return FRAME_ADDRESS__RETURN;

	return FRAME_ADDRESS__AMBIGUOUS;
}
