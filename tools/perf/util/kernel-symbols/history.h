/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_HISTORY_H
#define __PERF_KERNEL_SYMBOLS_HISTORY_H

#include <stdbool.h>
#include <linux/types.h>

#include "../build-id.h"

struct kernel_history;
struct machine;
struct strbuf;

/* These two enums are part of the format. Documentation/kernel-names.txt describes them. */
enum kernel_change_kind {
	KERNEL_CHANGE_FORGET = 1,
	KERNEL_CHANGE_LOAD,
	KERNEL_CHANGE_UNLOAD,
	KERNEL_CHANGE_BPF_INFO,
	KERNEL_CHANGE_LOSS_BEGINS,
	KERNEL_CHANGE_LOSS_ENDS,
};

enum kernel_clock {
	KERNEL_CLOCK_SAMPLES,
	KERNEL_CLOCK_ROUNDS,
	KERNEL_CLOCK_NONE,
};

/* The time of a load that cannot be dated. No sample is that late. */
#define KERNEL_TIME_NEVER	(~0ULL)

/**
 * struct kernel_change - One change to the kernel's code.
 * @kind: What happened.
 * @name: A module, as in "[xfs]", or a ksymbol, as in "bpf_trampoline_6442".
 * @time: When, or 0 for before the first sample.
 * @start: The code's address.
 * @size: How many bytes a ksymbol has at least, or a module at most.
 * @bpf_id: A BPF program's id, or 0.
 * @bid: A module's build id.
 * @is_old: Whether the code was there before the file began. This is not stored.
 */
struct kernel_change {
	enum kernel_change_kind kind;
	const char *name;
	u64 time, start;
	u32 size, bpf_id;
	struct build_id bid;
	bool is_old;
};

struct kernel_history *kernel_history__new(enum kernel_clock clock);
void kernel_history__clear(struct kernel_history *history);

/* Changes may come in any order. Those of one time keep theirs. Returns 0 or -ENOMEM. */
int kernel_history__add(struct kernel_history *history, const struct kernel_change *change);

/* Empties @from into @to. Unless @to goes by the samples' clock, the changes get @round. */
void kernel_history__move(struct kernel_history *to, struct kernel_history *from, u64 round);

/* Calls @fn in order of time for what has not been applied, until it returns other than 0. */
int kernel_history__for_each(struct kernel_history *history,
			     int (*fn)(const struct kernel_change *change, void *arg), void *arg);

/* Returns the time of the next change to apply, or KERNEL_TIME_NEVER if samples have none. */
u64 kernel_history__next_time(struct kernel_history *history);

/* Makes one change to the maps of @machine. */
int kernel_change__apply(const struct kernel_change *change, struct machine *machine);

/* Appends the stored form of @only, or if that is NULL of all changes. Returns 0 or -ENOMEM. */
int kernel_history__encode(struct kernel_history *history, const struct kernel_change *only,
			   struct strbuf *out);

/* Adds stored changes. Returns how many bytes they took, or -EINVAL or -ENOMEM. */
ssize_t kernel_history__decode(struct kernel_history *history, const void *data, size_t size);

#endif /* __PERF_KERNEL_SYMBOLS_HISTORY_H */
