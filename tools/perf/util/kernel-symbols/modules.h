/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_MODULES_H
#define __PERF_KERNEL_SYMBOLS_MODULES_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct kernel_history;
struct kernel_module;
struct machine;
struct perf_event_attr;

/* Turns the loads and unloads of modules into changes. Threads may share it. */
struct kernel_modules;

/* Starts from the modules of @machine, and dates changes in the clock of @attr. */
struct kernel_modules *kernel_modules__new(struct machine *machine,
					   const struct perf_event_attr *attr);
void kernel_modules__delete(struct kernel_modules *modules);

/* Returns the uevent socket, or -1 if none arrive and only /proc/modules tells. */
int kernel_modules__fd(const struct kernel_modules *modules);

/*
 * Reads /proc/modules if that may have changed, which can wait for an unload to complete.
 * Returns -EAGAIN if it changed again meanwhile, or else whether it was read.
 */
int kernel_modules__check(struct kernel_modules *modules);

/* Moves the changes so far to @history. Returns whether a check is due, to find more. */
bool kernel_modules__take(struct kernel_modules *modules, struct kernel_history *history,
			  u64 round);

/* Adds the changes that lead from the first modules to the present ones. */
void kernel_modules__repeat(struct kernel_modules *modules, struct kernel_history *history);

/* Gets one of all the modules that there have been. Returns false past the last. */
bool kernel_modules__get(struct kernel_modules *modules, size_t idx, struct kernel_module *module);

/* Returns the rdclock() time of the last change, or of the start. */
u64 kernel_modules__last_change(struct kernel_modules *modules);

#endif /* __PERF_KERNEL_SYMBOLS_MODULES_H */
