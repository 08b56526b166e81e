// SPDX-License-Identifier: GPL-2.0
#include "code-queue.h"

#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/list.h>
#include <linux/rbtree.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <sys/eventfd.h>
#include <internal/lib.h>

#include "event.h"
#include "evlist.h"
#include "evsel.h"
#include "machine.h"
#include "module-list.h"
#include "mutex.h"
#include "sample.h"
#include "strbuf.h"
#include "synthetic-events.h"

/* Events with timestamps can wait, so their reader is woken only to bound the queue. */
#define WAKE_AT_LENGTH	1024

struct entry {
	struct list_head node;
	struct rb_node by_start;
	struct code_change change;
	bool written_early;
	char name[];
};

struct code_queue {
	struct mutex lock;
	struct list_head pending;
	size_t nr_pending;
	enum code_order order;
	int wake_fd;

	/* Only the thread that takes the events uses the fields from here on. */

	/* The last change that was written for each address. */
	struct rb_root written;
	struct strbuf events;
	u64 sample_type;
	u16 id_hdr_size;
};

struct code_queue *code_queue__new(struct evlist *evlist, enum code_order order, int wake_fd)
{
	struct code_queue *queue = zalloc(sizeof(*queue));

	if (queue) {
		mutex_init(&queue->lock);
		INIT_LIST_HEAD(&queue->pending);
		strbuf_init(&queue->events, 0);
		queue->order = order;
		queue->wake_fd = wake_fd;
		queue->sample_type = evlist__first(evlist)->core.attr.sample_type;
		queue->id_hdr_size = evlist__id_hdr_size(evlist);
	}
	return queue;
}

static void code_queue__forget_written(struct code_queue *queue, bool modules_too)
{
	struct rb_node *node, *next;

	for (node = rb_first(&queue->written); node; node = next) {
		struct entry *entry = rb_entry(node, struct entry, by_start);

		next = rb_next(node);
		if (modules_too || !code_name__is_module(entry->name)) {
			rb_erase(node, &queue->written);
			free(entry);
		}
	}
}

void code_queue__delete(struct code_queue *queue)
{
	struct entry *entry, *next;

	if (!queue)
		return;

	list_for_each_entry_safe(entry, next, &queue->pending, node)
		free(entry);
	code_queue__forget_written(queue, /*modules_too=*/true);
	strbuf_release(&queue->events);
	mutex_destroy(&queue->lock);
	free(queue);
}

enum code_order code_queue__order(const struct code_queue *queue)
{
	return queue->order;
}

static struct entry *entry__new(const struct code_change *change)
{
	struct entry *entry = zalloc(sizeof(*entry) + strlen(change->name) + 1);

	if (entry) {
		entry->change = *change;
		entry->change.name = memcpy(entry->name, change->name, strlen(change->name));
	}
	return entry;
}

void code_queue__add(struct code_queue *queue, const struct code_change *change)
{
	struct entry *entry = entry__new(change);
	bool wake;

	if (!entry)
		return;

	mutex_lock(&queue->lock);
	list_add_tail(&entry->node, &queue->pending);
	wake = ++queue->nr_pending == (queue->order == CODE_BY_POSITION ? 1 : WAKE_AT_LENGTH);
	mutex_unlock(&queue->lock);

	if (wake && queue->wake_fd >= 0)
		eventfd_write(queue->wake_fd, 1);
}

void code_queue__repeat(struct code_queue *queue)
{
	struct rb_node *node;

	mutex_lock(&queue->lock);

	/* These go to the front, so the unloads end up before the loads. */
	for (enum code_verb verb = CODE_LOAD; verb <= CODE_UNLOAD; verb++) {
		for (node = rb_last(&queue->written); node; node = rb_prev(node)) {
			struct code_change change = rb_entry(node, struct entry, by_start)->change;
			struct entry *entry;

			change.time = CODE_FROM_START;
			change.announce_image = true;
			entry = change.verb == verb ? entry__new(&change) : NULL;
			if (entry)
				list_add(&entry->node, &queue->pending);
		}
	}
	mutex_unlock(&queue->lock);
}

/* Completes an event whose last field is the string @name, and appends it to the output. */
static void code_queue__append(struct code_queue *queue, union perf_event *event, char *name,
			       u64 time)
{
	struct perf_sample sample = { .pid = -1, .tid = -1, };
	size_t size = PERF_ALIGN(name + strlen(name) + 1 - (char *)event, sizeof(u64));

	/* Time 1 is before all samples, but unlike time 0, after the events that have none. */
	if (queue->order != CODE_BY_POSITION)
		sample.time = time ?: queue->order == CODE_BY_TIME_AT_TAIL;

	if (queue->id_hdr_size)
		perf_event__synthesize_id_sample((void *)event + size, queue->sample_type, &sample);
	event->header.size = size + queue->id_hdr_size;
	strbuf_add(&queue->events, event, event->header.size);
}

static void code_queue__write(struct code_queue *queue, const struct code_change *change,
			      enum code_verb verb)
{
	union perf_event event;

	if (change->announce_image && verb == change->verb &&
	    (strstarts(change->name, "bpf_trampoline_") ||
	     strstarts(change->name, "bpf_dispatcher_"))) {
		memset(&event, 0, sizeof(event.ksymbol));
		event.header.type = PERF_RECORD_KSYMBOL;
		event.ksymbol.addr = change->start;
		event.ksymbol.len = page_size;
		event.ksymbol.ksym_type = PERF_RECORD_KSYMBOL_TYPE_BPF;
		strlcpy(event.ksymbol.name, change->name, sizeof(event.ksymbol.name));
		code_queue__append(queue, &event, event.ksymbol.name, change->time);
	}

	memset(&event, 0, sizeof(event.mmap2));
	event.header.type = PERF_RECORD_MMAP2;
	event.header.misc = PERF_RECORD_MISC_KERNEL;
	event.mmap2.pid = HOST_KERNEL_ID;
	event.mmap2.start = change->start;
	event.mmap2.len = change->size;
	event.mmap2.pgoff = change->bpf_id;
	if (verb == CODE_LOAD && build_id__is_defined(&change->bid)) {
		event.header.misc |= PERF_RECORD_MISC_MMAP_BUILD_ID;
		event.mmap2.build_id_size = change->bid.size;
		memcpy(event.mmap2.build_id, change->bid.data, change->bid.size);
	}
	scnprintf(event.mmap2.filename, sizeof(event.mmap2.filename) - queue->id_hdr_size, "%s%s",
		  code_verb_prefixes[verb], change->name);
	code_queue__append(queue, &event, event.mmap2.filename, change->time);
}

static int entry__cmp_start(const void *start, const struct rb_node *node)
{
	u64 a = *(const u64 *)start, b = rb_entry(node, struct entry, by_start)->change.start;

	return a < b ? -1 : a > b;
}

static bool entry__less(struct rb_node *a, const struct rb_node *b)
{
	return entry__cmp_start(&rb_entry(a, struct entry, by_start)->change.start, b) < 0;
}

/* Keeps an entry that has been written if the next file will need it, or else frees it. */
static void code_queue__remember(struct code_queue *queue, struct entry *entry)
{
	const struct code_change *change = &entry->change;
	struct rb_node *node = rb_find(&change->start, &queue->written, entry__cmp_start);
	struct entry *old = rb_entry_safe(node, struct entry, by_start);

	if (change->verb == CODE_LOST)
		code_queue__forget_written(queue, /*modules_too=*/false);

	/* A load that is repeated with its size or file may come after a later change. */
	if (change->verb > CODE_UNLOAD ||
	    (old && queue->order != CODE_BY_POSITION && change->time &&
	     change->time < old->change.time)) {
		free(entry);
		return;
	}

	if (old) {
		rb_erase(node, &queue->written);
		free(old);
	}

	/* Each file starts with the first file's modules, but with the current programs. */
	if (change->verb == CODE_LOAD || code_name__is_module(change->name) ||
	    change->announce_image)
		rb_add(&entry->by_start, &queue->written, entry__less);
	else
		free(entry);
}

static bool code_change__same_code(const struct code_change *a, const struct code_change *b)
{
	return a->start == b->start &&
	       (code_name__is_module(a->name) ? build_id__same(&a->bid, &b->bid) :
						!strcmp(a->name, b->name));
}

/* Whether different code was both loaded and unloaded at the entry's addresses. */
static bool entry__is_contested(const struct entry *entry, struct list_head *entries)
{
	const struct code_change *a = &entry->change;
	const struct entry *other;

	list_for_each_entry(other, entries, node) {
		const struct code_change *b = &other->change;

		if (a->verb <= CODE_UNLOAD && b->verb <= CODE_UNLOAD && a->verb != b->verb &&
		    a->start < b->start + b->size && b->start < a->start + a->size &&
		    !code_change__same_code(a, b))
			return true;
	}
	return false;
}

/* Writes what must precede the samples. Every entry is written again after them. */
static void code_queue__write_early(struct code_queue *queue, struct list_head *entries)
{
	struct entry *entry;

	list_for_each_entry(entry, entries, node) {
		const struct code_change *change = &entry->change;

		if (entry->written_early)
			continue;

		entry->written_early = true;
		if (!entry__is_contested(entry, entries)) {
			if (change->verb != CODE_UNLOAD || change->time == CODE_FROM_START)
				code_queue__write(queue, change, change->verb);
		} else if (change->verb == CODE_UNLOAD) {
			code_queue__write(queue, change, CODE_UNLOAD);
		}
	}
}

size_t code_queue__take(struct code_queue *queue, bool rings_read, void **events)
{
	bool early = queue->order == CODE_BY_POSITION && !rings_read;
	struct entry *entry, *next;
	LIST_HEAD(entries);

	mutex_lock(&queue->lock);
	list_splice_init(&queue->pending, &entries);
	queue->nr_pending = 0;
	mutex_unlock(&queue->lock);

	queue->events.len = 0;
	if (early) {
		code_queue__write_early(queue, &entries);
		mutex_lock(&queue->lock);
		list_splice_init(&entries, &queue->pending);
		mutex_unlock(&queue->lock);
	}

	list_for_each_entry_safe(entry, next, &entries, node) {
		/* What came during the read has to wait for the samples that preceded it. */
		if (queue->order == CODE_BY_POSITION && !entry->written_early) {
			mutex_lock(&queue->lock);
			list_splice_init(&entries, &queue->pending);
			mutex_unlock(&queue->lock);
			if (queue->wake_fd >= 0)
				eventfd_write(queue->wake_fd, 1);
			break;
		}

		list_del(&entry->node);
		code_queue__write(queue, &entry->change, entry->change.verb);
		code_queue__remember(queue, entry);
	}

	*events = queue->events.buf;
	return queue->events.len;
}
