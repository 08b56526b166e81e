/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_EVENTS_H
#define __PERF_KERNEL_SYMBOLS_EVENTS_H

#include <stdbool.h>

#include "../synthetic-events.h"
#include "history.h"

/* A pipe carries the history in EVENT_UPDATE events of a type that other readers skip. */
bool kernel_history__is_event(const union perf_event *event);
void kernel_history__process_event(struct perf_session *session, const union perf_event *event);
int kernel_history__synthesize(struct kernel_history *history, const struct perf_tool *tool,
			       perf_event__handler_t process);

/* Applies the history of @session up to @sample, which is about to be delivered. */
int kernel_history__deliver(struct perf_session *session, const struct perf_sample *sample);

/* If @event is an MMAP2 that stands for a change, as in "load:[xfs]", fills that in. */
bool kernel_change__from_mmap2(struct kernel_change *change, const union perf_event *event);

#endif /* __PERF_KERNEL_SYMBOLS_EVENTS_H */
