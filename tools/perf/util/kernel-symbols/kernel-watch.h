/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_KERNEL_WATCH_H
#define __PERF_KERNEL_SYMBOLS_KERNEL_WATCH_H

/*
 * What record, top and trace call. Nothing that goes wrong in here is an error of the
 * command, and all functions accept the NULL that a failure to start returns.
 */

#include <stdatomic.h>
#include <linux/types.h>

#include "../synthetic-events.h"

struct mmap;
struct perf_record_ksymbol;

/* Follows the modules and ksymbols that come and go, on a thread of its own. */
struct kernel_watch;

enum kernel_watch_scope {
	KERNEL_WATCH_MODULES,
	KERNEL_WATCH_MODULES_AND_KSYMBOLS,
};

/*
 * Call this after perf_set_multithreaded() and after opening all that the command needs, but
 * before listing the BPF programs. Returns NULL if @evlist samples no kernel addresses, if
 * they are hidden, or if file descriptors are scarce.
 */
struct kernel_watch *kernel_watch__new(struct machine *machine, struct evlist *evlist,
				       enum kernel_watch_scope scope);
void kernel_watch__delete(struct kernel_watch *watch);

/* Tells the watch of a BPF program that perf has synthesized a KSYMBOL event for. */
void kernel_watch__add_program(struct kernel_watch *watch, const struct perf_record_ksymbol *event,
			       u32 id);

/* The thread that resolves samples calls the first before each batch, the second before each. */
void kernel_watch__update(struct kernel_watch *watch);
void kernel_watch__apply(struct kernel_watch *watch, const struct perf_sample *sample);

/* Stores what a watch finds, and the names of the sampled functions, in a recording. */
struct kernel_recorder;

/**
 * struct kernel_recorder_opts - What perf record wants stored.
 * @record: Its options. The recorder puts its watch there.
 * @scope: The code to follow.
 * @with_symbols: Whether to store the sampled functions as well as the history.
 * @process: Writes an event to the output.
 * @interrupted: Once this is set, the end of a file starts no further pass over kallsyms.
 */
struct kernel_recorder_opts {
	struct record_opts *record;
	enum kernel_watch_scope scope;
	bool with_symbols;
	perf_event__handler_t process;
	const atomic_bool *interrupted;
};

/* As kernel_watch__new(), for a session whose header has just been written. */
struct kernel_recorder *kernel_recorder__new(struct perf_session *session,
					     const struct kernel_recorder_opts *opts);
void kernel_recorder__delete(struct kernel_recorder *recorder);

/* Returns a descriptor that asks for the ring buffers to be read, or -1. */
int kernel_recorder__fd(const struct kernel_recorder *recorder);

/*
 * For each file, perf record calls these in turn: before any event, after listing the BPF
 * programs, before each read of the ring buffers, after the last event, and after the header.
 * Those that write events return an error of @process.
 */
void kernel_recorder__begin_file(struct kernel_recorder *recorder);
int kernel_recorder__synthesize_images(struct kernel_recorder *recorder);
int kernel_recorder__begin_round(struct kernel_recorder *recorder);
void kernel_recorder__end_data(struct kernel_recorder *recorder);
void kernel_recorder__end_file(struct kernel_recorder *recorder);

/* Ends the recorder's threads, after the data of the last file. */
void kernel_recorder__stop(struct kernel_recorder *recorder);

/*
 * Any thread shows the recorder what perf_mmap__push() gives it. *@skip is the thread's own,
 * and 0 at first. It carries over an event that wraps around the end of @ring.
 */
void kernel_recorder__scan(struct kernel_recorder *recorder, struct mmap *ring, void *data,
			   size_t size, size_t *skip);

#endif /* __PERF_KERNEL_SYMBOLS_KERNEL_WATCH_H */
