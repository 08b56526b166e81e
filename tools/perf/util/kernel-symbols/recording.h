/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_RECORDING_H
#define __PERF_KERNEL_SYMBOLS_RECORDING_H

/* What the rest of perf calls to follow the kernel's code, and to store and read its history. */

#include <stdatomic.h>
#include <linux/types.h>

#include "../synthetic-events.h"

struct mmap;
struct perf_record_ksymbol;

/* Which modules and ksymbols were where, and when. It has no lock. */
struct kernel_history;

void kernel_history__delete(struct kernel_history *history);

/* Brings the maps of @machine to the state at @time, or after @nr_rounds rounds. */
void kernel_history__apply(struct kernel_history *history, struct machine *machine, u64 time,
			   u64 nr_rounds);

/* Applies the history of @session up to @sample, which is about to be delivered. */
int kernel_history__deliver(struct perf_session *session, const struct perf_sample *sample);

/* A pipe carries the history in EVENT_UPDATE events of a type that other readers skip. */
bool kernel_history__is_event(const union perf_event *event);
void kernel_history__process_event(struct perf_session *session, const union perf_event *event);
int kernel_history__synthesize(struct kernel_history *history, const struct perf_tool *tool,
			       perf_event__handler_t process);

/* An older recording has each change as an MMAP2 event, with a name such as "load:[xfs]". */
bool kernel_history__is_mmap2(const union perf_event *event);
int kernel_history__process_mmap2(struct machine *machine, const union perf_event *event);

/* Gives a session the history and names that end its file, and warns if they are damaged. */
void kernel_names__read(struct perf_session *session);

/* Appends those of one file, if it has any, to the file that its events were copied to. */
int kernel_names__copy(int from, int to);

/*
 * Follows the modules and ksymbols that come and go, on a thread of its own. Nothing that
 * goes wrong in a watch or a recorder is an error of the command, and all their functions
 * accept the NULL that a failure to start returns.
 */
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
 * @nr_threads: How many threads read the ring buffers.
 * @process: Writes an event to the output.
 * @interrupted: Once this is set, the end of a file starts no further pass over kallsyms.
 */
struct kernel_recorder_opts {
	struct record_opts *record;
	enum kernel_watch_scope scope;
	bool with_symbols;
	int nr_threads;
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
 * Thread number @thread passes all that perf_mmap__push() gives it through here. Returns the
 * data to write in place of @data, and updates *@size.
 */
void *kernel_recorder__drain(struct kernel_recorder *recorder, int thread, struct mmap *ring,
			     void *data, size_t *size);

#endif /* __PERF_KERNEL_SYMBOLS_RECORDING_H */
