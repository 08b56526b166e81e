/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_STACK_COUNTS_H
#define __PERF_STACK_COUNTS_H

#include <stdbool.h>

struct addr_location;
struct hist_entry_iter;

/*
 * Samples whose own hist entry has been added, and whose call chain and callers
 * have not. They are counted by entry and stack, and each such pair is added once.
 */
struct stack_counts;

struct stack_counts *stack_counts__new(void);
void stack_counts__delete(struct stack_counts *counts);

/*
 * As hist_entry_iter__add(), but may leave the call chain and the callers to
 * stack_counts__flush(). The callback is then called for the sample's own entry only.
 */
int stack_counts__add(struct stack_counts *counts, struct hist_entry_iter *iter,
		      struct addr_location *al, int max_stack, void *arg);

/* Completes the hists. Call it before their entries are collapsed, sorted or deleted. */
int stack_counts__flush(struct stack_counts *counts);

#endif /* __PERF_STACK_COUNTS_H */
