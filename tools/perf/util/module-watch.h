/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_MODULE_WATCH_H
#define __PERF_MODULE_WATCH_H

#include "synthetic-events.h"

struct evlist;
struct machine;
struct perf_tool;

/**
 * struct module_watch - Turns the loading and unloading of modules into events.
 *
 * The kernel sends perf nothing about modules, but it does send a uevent after a
 * module's init has run and before its memory is freed (kernel/module/main.c).
 * A load becomes an MMAP event and an unload a KSYMBOL unregister event, both
 * with a time in the clock of the samples.
 *
 * All functions accept NULL, which stands for nothing to watch.
 */
struct module_watch;

/**
 * module_watch__new() - Start listening.
 *
 * Call this before the kernel maps are created, so that no change is missed.
 *
 * Return: NULL if the kernel has no modules or does not let us see them.
 */
struct module_watch *module_watch__new(void);
void module_watch__delete(struct module_watch *watch);

/**
 * module_watch__start() - Take note of the modules that are known.
 * @watch: The watch.
 * @machine: The host, before its symbols are loaded.
 * @evlist: Gives the format of the events. Its poll will return on a change.
 */
int module_watch__start(struct module_watch *watch, struct machine *machine,
			struct evlist *evlist);

/**
 * module_watch__synthesize() - Pass on the changes since the last call.
 * @watch: The watch.
 * @tool: For @process.
 * @process: Gets each event, with its time in the sample.
 *
 * Call this before each read of the ring buffers.
 */
int module_watch__synthesize(struct module_watch *watch, const struct perf_tool *tool,
			     perf_event__handler_t process);

/** module_watch__update() - Bring the machine's maps up to date with those changes. */
void module_watch__update(struct module_watch *watch);

#endif /* __PERF_MODULE_WATCH_H */
