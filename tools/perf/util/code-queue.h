/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_QUEUE_H
#define __PERF_CODE_QUEUE_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

#include "build-id.h"
#include "code-event.h"

struct evlist;

/**
 * struct code_change - One change to the kernel's code.
 * @verb: What happened.
 * @name: The module, the path of its .ko, or the ksymbol. It may be empty.
 * @time: When, in the clock of the samples. CODE_FROM_START stands for code that
 *        was there before the first sample.
 * @start: The code's address.
 * @size: How many bytes it has for certain, or for a module, at most.
 * @bpf_id: The program's id, for CODE_BPF_INFO.
 * @bid: A module's build id.
 * @announce_image: Whether to write a KSYMBOL event for a BPF trampoline or
 *                  dispatcher first, as older versions of perf need it.
 */
struct code_change {
	enum code_verb verb;
	const char *name;
	u64 time, start, size;
	u32 bpf_id;
	struct build_id bid;
	bool announce_image;
};

#define CODE_FROM_START	0

/**
 * enum code_order - How a reader will tell which came first, a change or a sample.
 * @CODE_BY_TIME: By their timestamps.
 * @CODE_BY_TIME_AT_TAIL: The same, but the maps of --tail-synthesize come last in
 *                        the file, and must not override the changes.
 * @CODE_BY_POSITION: By the order in which it gets them.
 */
enum code_order {
	CODE_BY_TIME,
	CODE_BY_TIME_AT_TAIL,
	CODE_BY_POSITION,
};

/* Changes that wait to become events. Any thread may add them, and one takes them. */
struct code_queue;

/*
 * The events get the id sample of @evlist. The eventfd @wake_fd, unless it is -1,
 * is signalled when events are due.
 */
struct code_queue *code_queue__new(struct evlist *evlist, enum code_order order, int wake_fd);
void code_queue__delete(struct code_queue *queue);

enum code_order code_queue__order(const struct code_queue *queue);

void code_queue__add(struct code_queue *queue, const struct code_change *change);

/* Adds the state that the changes taken so far have led to, for the start of a new file. */
void code_queue__repeat(struct code_queue *queue);

/**
 * code_queue__take() - Get the events that are due.
 * @queue: The queue.
 * @rings_read: Whether the ring buffers have just been read, or are about to be.
 * @events: Gets the events, which are valid until the next call.
 *
 * Without timestamps, a change may have happened anywhere among the samples of one
 * read. So a load goes before them and an unload after. If one address saw both,
 * the unload goes before and the load after, and those samples stay unresolved.
 *
 * Return: The size of the events in bytes.
 */
size_t code_queue__take(struct code_queue *queue, bool rings_read, void **events);

#endif /* __PERF_CODE_QUEUE_H */
