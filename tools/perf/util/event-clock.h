/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_EVENT_CLOCK_H
#define __PERF_EVENT_CLOCK_H

#include <stdbool.h>
#include <linux/types.h>

struct perf_event_attr;

/* Gets what to add to a recent rdclock() to have the time that an event like @like would. */
bool event_clock__offset(const struct perf_event_attr *like, u64 *offset);

#endif /* __PERF_EVENT_CLOCK_H */
