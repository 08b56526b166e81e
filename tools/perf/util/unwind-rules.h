/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_UNWIND_RULES_H
#define __PERF_UNWIND_RULES_H

#include <stdbool.h>

struct unwind_info;
struct unwind_rules;

/*
 * Fills in the entries of @ui by the rules that the dsos have kept. Returns false,
 * with no entries, if a frame has a rule that only libdwfl can follow, or none.
 */
bool unwind_info__follow_rules(struct unwind_info *ui);

void unwind_rules__delete(struct unwind_rules *rules);

#endif /* __PERF_UNWIND_RULES_H */
