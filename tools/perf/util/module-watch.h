/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_MODULE_WATCH_H
#define __PERF_MODULE_WATCH_H

#include <stdbool.h>
#include <linux/types.h>

struct code_queue;
struct kernel_module;
struct machine;
struct perf_event_attr;
struct placed_table;

/**
 * struct module_watch - Turns the loading and unloading of modules into changes.
 *
 * The kernel sends perf nothing about modules, but it sends a uevent after a
 * module's init has run and before its memory is freed (kernel/module/main.c).
 * Uevents have no time. So a load is dated when it is seen. So is an unload,
 * unless another module may have taken the address by then: it is then dated at
 * the last moment when no uevent was waiting.
 *
 * The functions may be called from any thread. Only those that say so can block.
 */
struct module_watch;

/*
 * Starts from the modules that @machine has. Changes go to @queue, in the clock of
 * @attr, or if that is NULL, the unloads alone with no time. Returns NULL if the
 * kernel has no modules or hides them.
 */
struct module_watch *module_watch__new(struct machine *machine, struct code_queue *queue,
				       const struct perf_event_attr *attr);
void module_watch__delete(struct module_watch *watch);

/* Returns the socket to poll, or -1 if no uevents come and each check has to look. */
int module_watch__fd(const struct module_watch *watch);

/* Queues the changes since the last check, and returns whether there were any. May block. */
bool module_watch__check(struct module_watch *watch);

/* Whether all changes up to the rdclock() time @then are in the queue, with their .ko files. */
bool module_watch__is_settled(struct module_watch *watch, u64 then);

/* Queues at once the unloads that wait for a check. Returns whether a check is due. */
bool module_watch__hasten_unloads(struct module_watch *watch);

/* Finds the .ko files of new modules, and repeats their loads with those. Blocks. */
void module_watch__find_files(struct module_watch *watch);

/* Gets the modules' symbols before they can go, and returns whether all have them. Blocks. */
bool module_watch__fetch_symbols(struct module_watch *watch);

/* Whether a function of any module seen so far covers @addr. Blocks to get symbols. */
bool module_watch__covers(struct module_watch *watch, u64 addr);

/* Calls @fn for each module seen so far whose symbols have been got. */
void module_watch__for_each(struct module_watch *watch, void *arg,
			    void (*fn)(const struct kernel_module *module,
				       const struct placed_table *names, void *arg));

#endif /* __PERF_MODULE_WATCH_H */
