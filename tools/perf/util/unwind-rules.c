// SPDX-License-Identifier: GPL-2.0
/*
 * Nearly every frame has a simple rule: the caller's stack pointer (the CFA) is
 * a register plus a constant, and some registers are saved at constant offsets
 * from it. libdw works that out once for each address of a file, and this keeps
 * and follows it. It knows x86-64 only, and leaves all else to libdwfl.
 */
#include "unwind-rules.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>
#include <dwarf-regs.h>
#include <elfutils/libdw.h>
#include <linux/bits.h>
#include <linux/zalloc.h>

#include "hashmap.h"
#include "machine.h"
#include "map.h"
#include "perf_regs.h"
#include "sample.h"
#include "thread.h"
#include "unwind-file.h"
#include "unwind-libdw.h"

/* DWARF's numbers for the registers of x86-64. */
#define REG_STACK	7
#define REG_RETURN	16
#define NR_REGS		17

/**
 * struct unwind_rule - How to get the caller's registers at one address.
 * @simple: Whether the other fields can say it.
 * @cfa_reg: The register that the CFA counts from.
 * @cfa_offset: What is added to it.
 * @kept: A bit for each register that the caller has too.
 * @saved: A bit for each that is on the stack.
 * @offsets: Where those are, from the CFA.
 */
struct unwind_rule {
	bool simple;
	u8 cfa_reg;
	s32 cfa_offset;
	u32 kept, saved;
	s32 offsets[NR_REGS];
};

/* The rules of a file by their offsets, and its .eh_frame. */
struct unwind_rules {
	struct hashmap rules;
	Dwarf_CFI *cfi;
};

/* @known has a bit for each register with a value. */
struct frame_regs {
	u64 values[NR_REGS];
	u32 known;
};

static bool fits_offset(Dwarf_Word word)
{
	return (Dwarf_Sword)word == (s32)word;
}

static bool unwind_rule__read_reg(struct unwind_rule *rule, Dwarf_Frame *frame, int reg)
{
	Dwarf_Op mem[3], *ops;
	size_t nr;

	if (dwarf_frame_register(frame, reg, mem, &ops, &nr))
		return false;

	if (reg == REG_STACK)
		return nr == 2 && ops[0].atom == DW_OP_call_frame_cfa &&
		       ops[1].atom == DW_OP_stack_value;

	/* With no operations, the register is either the same or undefined. */
	if (!nr) {
		rule->kept |= ops ? 0 : BIT(reg);
		return true;
	}

	if (nr != 2 || ops[0].atom != DW_OP_call_frame_cfa || ops[1].atom != DW_OP_plus_uconst)
		return false;

	rule->saved |= BIT(reg);
	rule->offsets[reg] = ops[1].number;
	return fits_offset(ops[1].number);
}

static bool unwind_rule__read(struct unwind_rule *rule, Dwarf_Frame *frame)
{
	bool is_signal;
	Dwarf_Op *ops;
	size_t nr;

	if (dwarf_frame_info(frame, NULL, NULL, &is_signal) != REG_RETURN || is_signal ||
	    dwarf_frame_cfa(frame, &ops, &nr) || nr != 1 || ops->atom != DW_OP_bregx ||
	    ops->number >= NR_REGS || !fits_offset(ops->number2))
		return false;

	rule->cfa_reg = ops->number;
	rule->cfa_offset = ops->number2;
	for (int reg = 0; reg < NR_REGS; reg++) {
		if (!unwind_rule__read_reg(rule, frame, reg))
			return false;
	}
	return true;
}

static size_t offset__hash(long key, void *ctx __maybe_unused)
{
	return key;
}

static bool offset__equal(long a, long b, void *ctx __maybe_unused)
{
	return a == b;
}

void unwind_rules__delete(struct unwind_rules *rules)
{
	struct hashmap_entry *entry;
	size_t bucket;

	if (!rules)
		return;

	hashmap__for_each_entry(&rules->rules, entry, bucket)
		free(entry->pvalue);
	hashmap__clear(&rules->rules);
	dwarf_cfi_end(rules->cfi);
	free(rules);
}

static const struct unwind_rule *unwind_file__findnew_rule(struct unwind_file *file, long offset)
{
	struct unwind_rule *rule;
	Dwarf_Frame *frame;
	u64 address;

	if (!file->rules) {
		file->rules = zalloc(sizeof(*file->rules));
		if (!file->rules)
			return NULL;
		hashmap__init(&file->rules->rules, offset__hash, offset__equal, NULL);
		file->rules->cfi = dwarf_getcfi_elf(file->elf);
	}

	if (hashmap__find(&file->rules->rules, offset, &rule))
		return rule;

	rule = zalloc(sizeof(*rule));
	if (!rule || hashmap__add(&file->rules->rules, offset, rule)) {
		free(rule);
		return NULL;
	}

	if (unwind_file__address(file, offset, &address) &&
	    !dwarf_cfi_addrframe(file->rules->cfi, address, &frame)) {
		rule->simple = unwind_rule__read(rule, frame);
		free(frame);
	}
	return rule;
}

static void frame_regs__init(struct frame_regs *regs, struct regs_dump *dump)
{
	regs->known = 0;
	for (u64 mask = dump->mask; mask; mask &= mask - 1) {
		int perf_reg = __builtin_ctzll(mask);
		int reg = get_dwarf_regnum_for_perf_regnum(perf_reg, EM_X86_64, /*flags=*/0,
							   /*only_libdw_supported=*/true);

		if (reg >= 0 && reg < NR_REGS &&
		    !perf_reg_value(&regs->values[reg], dump, perf_reg))
			regs->known |= BIT(reg);
	}
}

/* Turns @regs into the caller's. @stack was copied from the address @top. */
static void frame_regs__unwind(struct frame_regs *regs, const struct unwind_rule *rule,
			       const struct stack_dump *stack, u64 top)
{
	bool has_cfa = regs->known & BIT(rule->cfa_reg);
	u64 cfa;

	regs->known &= rule->kept;
	if (!has_cfa)
		return;

	cfa = regs->values[rule->cfa_reg] + rule->cfa_offset;
	regs->values[REG_STACK] = cfa;
	regs->known |= BIT(REG_STACK);

	for (u32 saved = rule->saved; saved; saved &= saved - 1) {
		int reg = __builtin_ctz(saved);
		u64 offset = cfa + rule->offsets[reg] - top;

		if (offset < stack->size && stack->size - offset >= sizeof(u64)) {
			memcpy(&regs->values[reg], stack->data + offset, sizeof(u64));
			regs->known |= BIT(reg);
		}
	}
}

/* Adds an entry for @ip and returns its rule, or returns NULL if that is not simple. */
static const struct unwind_rule *unwind_info__add(struct unwind_info *ui, u64 ip)
{
	const struct frame *frame = thread__find_frame(ui->thread, PERF_RECORD_MISC_USER, ip,
						       /*inner=*/0);
	const struct unwind_rule *rule;
	struct unwind_file *file;

	if (!frame || !frame->map)
		return NULL;

	file = dso__findnew_unwind_file(map__dso(frame->map), ui->machine);
	rule = file ? unwind_file__findnew_rule(file, frame->addr) : NULL;
	if (!rule || !rule->simple)
		return NULL;

	ui->entries[ui->idx++] = (struct unwind_entry) {
		.ip = ip,
		.ms = {
			.thread = thread__get(ui->thread),
			.map = map__get(frame->map),
			.sym = frame->sym,
		},
	};
	return rule;
}

bool unwind_info__follow_rules(struct unwind_info *ui)
{
	struct regs_dump *dump = ui->sample->user_regs;
	struct frame_regs regs;
	u64 top;

	if (ui->e_machine != EM_X86_64 || !(dump->abi & PERF_SAMPLE_REGS_ABI_64))
		return false;

	frame_regs__init(&regs, dump);
	if (!(regs.known & BIT(REG_STACK)) || !(regs.known & BIT(REG_RETURN)))
		return false;

	top = regs.values[REG_STACK];
	while (ui->idx < ui->max_stack && regs.known & BIT(REG_RETURN) && regs.values[REG_RETURN]) {
		/* A caller is looked up within its call. */
		const struct unwind_rule *rule =
			unwind_info__add(ui, regs.values[REG_RETURN] - !!ui->idx);

		if (!rule) {
			while (ui->idx)
				map_symbol__exit(&ui->entries[--ui->idx].ms);
			return false;
		}
		frame_regs__unwind(&regs, rule, &ui->sample->user_stack, top);
	}
	return true;
}
