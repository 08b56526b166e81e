// SPDX-License-Identifier: GPL-2.0
#include "ksymbol-watch.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <api/fd/array.h>
#include <linux/kernel.h>
#include <linux/list.h>
#include <linux/list_sort.h>
#include <linux/rbtree.h>
#include <linux/sizes.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <perf/mmap.h>

#include "code-measure.h"
#include "code-queue.h"
#include "code-size.h"
#include "evlist.h"
#include "evsel.h"
#include "kallsyms-scan.h"
#include "kallsyms-table.h"
#include "kernel-proof.h"
#include "machine.h"
#include "map.h"
#include "mmap.h"
#include "mutex.h"
#include "target.h"

/* Each CPU's ring buffer holds the events of some 1,000 programs. */
#define RING_PAGES	32
#define MAX_SWEEPS	8
/* The caller pauses between tries to measure a trampoline that is not written yet. */
#define MAX_TRIES	200

/* An address at which code has been. */
struct ksymbol {
	struct rb_node node;
	u64 start;
	/* The largest that the code there has been. */
	u64 size;
	/* The time of the last event for it. */
	u64 time;
};

/* An event that waits to be put in order, or a load that waits to be measured. */
struct news {
	struct list_head node;
	u64 time;
	int tries;
	u64 event[];
};

struct ksymbol_watch {
	struct mutex lock;
	struct machine *machine;
	struct code_queue *queue;
	/* NULL if the user may not monitor all CPUs. */
	struct evlist *evlist;
	struct rb_root ksymbols;
	struct list_head unmeasured;
	u64 last_time;
	/* Events were lost, so code without an event need not be old code. */
	bool lost;
	bool found_old;
};

static struct evlist *open_rings(const struct perf_event_attr *like)
{
	struct target all_cpus = { .system_wide = true, .uses_mmap = true, };
	struct perf_event_attr attr = {
		.type		= PERF_TYPE_SOFTWARE,
		.config		= PERF_COUNT_SW_DUMMY,
		.size		= sizeof(attr),
		.sample_type	= PERF_SAMPLE_TIME,
		.sample_id_all	= 1,
		.exclude_kernel	= 1,
		.watermark	= 1,
		.ksymbol	= 1,
		.bpf_event	= 1,
		.use_clockid	= like->use_clockid,
		.clockid	= like->clockid,
	};
	struct evlist *evlist = evlist__new();

	attr.wakeup_watermark = 1;
	if (evlist && !evlist__add_sb_event(evlist, &attr, /*cb=*/NULL, /*data=*/NULL) &&
	    !evlist__create_maps(evlist, &all_cpus) && !evlist__open(evlist) &&
	    !evlist__do_mmap(evlist, RING_PAGES) && evlist__first(evlist)->core.attr.ksymbol)
		return evlist;

	evlist__put(evlist);
	return NULL;
}

struct ksymbol_watch *ksymbol_watch__new(struct machine *machine, struct code_queue *queue,
					 const struct perf_event_attr *attr)
{
	struct ksymbol_watch *watch = zalloc(sizeof(*watch));

	if (watch) {
		mutex_init(&watch->lock);
		INIT_LIST_HEAD(&watch->unmeasured);
		watch->machine = machine;
		watch->queue = queue;
		watch->evlist = attr ? open_rings(attr) : NULL;
	}
	return watch;
}

void ksymbol_watch__delete(struct ksymbol_watch *watch)
{
	struct ksymbol *ksymbol, *next_ksymbol;
	struct news *news, *next;

	if (!watch)
		return;

	rbtree_postorder_for_each_entry_safe(ksymbol, next_ksymbol, &watch->ksymbols, node)
		free(ksymbol);
	list_for_each_entry_safe(news, next, &watch->unmeasured, node)
		free(news);
	evlist__put(watch->evlist);
	mutex_destroy(&watch->lock);
	free(watch);
}

int ksymbol_watch__add_fds(struct ksymbol_watch *watch, struct fdarray *fds)
{
	for (int i = 0; watch->evlist && i < evlist__core(watch->evlist)->nr_mmaps; i++) {
		if (fdarray__add(fds, evlist__mmap(watch->evlist)[i].core.fd, POLLIN,
				 fdarray_flag__default) < 0)
			return -ENOMEM;
	}
	return 0;
}

/* Returns the last address with code that is not above @addr. */
static struct ksymbol *ksymbol_watch__below(struct ksymbol_watch *watch, u64 addr)
{
	struct rb_node *node = watch->ksymbols.rb_node;
	struct ksymbol *found = NULL;

	while (node) {
		struct ksymbol *ksymbol = rb_entry(node, struct ksymbol, node);

		if (ksymbol->start <= addr)
			found = ksymbol;
		node = ksymbol->start <= addr ? node->rb_right : node->rb_left;
	}
	return found;
}

static struct ksymbol *ksymbol_watch__at(struct ksymbol_watch *watch, u64 start)
{
	struct ksymbol *ksymbol = ksymbol_watch__below(watch, start);

	return ksymbol && ksymbol->start == start ? ksymbol : NULL;
}

static bool ksymbol__less(struct rb_node *a, const struct rb_node *b)
{
	return rb_entry(a, struct ksymbol, node)->start < rb_entry(b, struct ksymbol, node)->start;
}

static void ksymbol_watch__note(struct ksymbol_watch *watch, const struct code_change *change)
{
	struct ksymbol *ksymbol = ksymbol_watch__at(watch, change->start);

	if (!ksymbol) {
		ksymbol = zalloc(sizeof(*ksymbol));
		if (!ksymbol)
			return;
		ksymbol->start = change->start;
		rb_add(&ksymbol->node, &watch->ksymbols, ksymbol__less);
	}
	ksymbol->size = max(ksymbol->size, change->size);
	ksymbol->time = change->time;
}

static struct code_change news__change(const struct news *news)
{
	const struct perf_record_ksymbol *event = (const void *)news->event;
	bool gone = event->flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER;

	return (struct code_change) {
		.verb = gone ? CODE_UNLOAD : CODE_LOAD,
		.name = event->name,
		.time = news->time,
		.start = event->addr,
		.size = event->len,
	};
}

/* Returns whether the event is for a new trampoline whose size is still to be found. */
static bool ksymbol_watch__tell_ksymbol(struct ksymbol_watch *watch, const struct news *news)
{
	bool at_tail = code_queue__order(watch->queue) == CODE_BY_TIME_AT_TAIL;
	struct code_change change = news__change(news), before;
	u64 claimed = change.size;

	if (ksymbol__claims_page(change.name, claimed))
		change.size = ksymbol__least_size(watch->machine, change.name, change.start);

	before = change;
	before.time = CODE_FROM_START;
	before.verb = change.verb == CODE_LOAD ? CODE_UNLOAD : CODE_LOAD;
	before.announce_image = change.verb == CODE_UNLOAD;
	change.announce_image = change.verb == CODE_LOAD && at_tail;

	/*
	 * Code that goes without having come was there from the start. And a program
	 * that comes was not, though --tail-synthesize will list it as if it were.
	 */
	if (change.verb == CODE_UNLOAD ? !watch->lost && !ksymbol_watch__at(watch, change.start) :
					 at_tail && !is_bpf_image(change.name))
		code_queue__add(watch->queue, &before);

	code_queue__add(watch->queue, &change);
	ksymbol_watch__note(watch, &change);
	return change.verb == CODE_LOAD && change.size < claimed;
}

static void ksymbol_watch__tell(struct ksymbol_watch *watch, struct news *news)
{
	const union perf_event *event = (const void *)news->event;
	struct code_change change = { .name = "", .time = news->time, };

	if (event->header.type == PERF_RECORD_LOST) {
		watch->lost = true;
		change.verb = CODE_LOST;
		code_queue__add(watch->queue, &change);
	} else if (event->header.type == PERF_RECORD_BPF_EVENT &&
		   event->bpf.type == PERF_BPF_EVENT_PROG_LOAD) {
		change.verb = CODE_BPF_INFO;
		change.bpf_id = event->bpf.id;
		code_queue__add(watch->queue, &change);
	} else if (event->header.type == PERF_RECORD_KSYMBOL && event->ksymbol.len &&
		   ksymbol_watch__tell_ksymbol(watch, news)) {
		list_add_tail(&news->node, &watch->unmeasured);
		return;
	}
	free(news);
}

/* Moves the events of one CPU to @list, and returns whether there were any. */
static bool ksymbol_watch__read_ring(struct ksymbol_watch *watch, struct perf_mmap *ring,
				     struct list_head *list)
{
	union perf_event *event;
	u64 time = watch->last_time;
	bool full;

	if (perf_mmap__read_init(ring))
		return false;

	/* The kernel reports a loss only with its next event, so take a full ring for one. */
	full = ring->end - ring->start + 2 * sizeof(event->ksymbol) > (u64)ring->mask;

	while ((event = perf_mmap__read_event(ring))) {
		struct news *news = zalloc(sizeof(*news) + event->header.size);

		if (news && event->header.type != PERF_RECORD_LOST &&
		    !evlist__parse_sample_timestamp(watch->evlist, event, &time)) {
			news->time = time;
			memcpy(news->event, event, event->header.size);
			list_add_tail(&news->node, list);
		} else {
			full |= event->header.type != PERF_RECORD_LOST;
			free(news);
		}
		perf_mmap__consume(ring);
	}
	perf_mmap__read_done(ring);

	if (full) {
		struct news *news = zalloc(sizeof(*news) + sizeof(event->header));

		if (news) {
			news->time = time + 1;
			((struct perf_event_header *)news->event)->type = PERF_RECORD_LOST;
			list_add_tail(&news->node, list);
		}
	}
	return true;
}

static int news__cmp(void *priv __maybe_unused, const struct list_head *a,
		     const struct list_head *b)
{
	return list_entry(a, struct news, node)->time > list_entry(b, struct news, node)->time;
}

/* The caller holds the lock. */
static void ksymbol_watch__read(struct ksymbol_watch *watch)
{
	struct news *news, *next;
	bool any = watch->evlist;
	LIST_HEAD(list);

	/* Code can come on a CPU that has been read and go on one that has not. */
	for (int sweep = 0; any && sweep < MAX_SWEEPS; sweep++) {
		any = false;
		for (int i = 0; i < evlist__core(watch->evlist)->nr_mmaps; i++) {
			any |= ksymbol_watch__read_ring(watch, &evlist__mmap(watch->evlist)[i].core,
							&list);
		}
	}

	list_sort(NULL, &list, news__cmp);
	list_for_each_entry_safe(news, next, &list, node) {
		watch->last_time = news->time;
		ksymbol_watch__tell(watch, news);
	}
}

bool ksymbol_watch__hear(struct ksymbol_watch *watch)
{
	bool measured;

	mutex_lock(&watch->lock);
	ksymbol_watch__read(watch);
	measured = list_empty(&watch->unmeasured);
	mutex_unlock(&watch->lock);
	return measured;
}

bool ksymbol_watch__measure(struct ksymbol_watch *watch)
{
	for (;;) {
		struct code_change change;
		struct ksymbol *ksymbol;
		struct news *news;
		bool unchanged;
		int size;

		mutex_lock(&watch->lock);
		news = list_first_entry_or_null(&watch->unmeasured, struct news, node);
		mutex_unlock(&watch->lock);
		if (!news)
			return true;

		change = news__change(news);
		size = ksymbol__measure(change.name, change.start);

		/* The size is this trampoline's only if it was still there after the read. */
		mutex_lock(&watch->lock);
		ksymbol_watch__read(watch);
		ksymbol = ksymbol_watch__at(watch, change.start);
		unchanged = ksymbol && ksymbol->time == change.time;
		if (unchanged && !size && ++news->tries < MAX_TRIES) {
			mutex_unlock(&watch->lock);
			return false;
		}

		if (unchanged && size > 0) {
			change.size = size;
			ksymbol_watch__note(watch, &change);
			change.time++;
			code_queue__add(watch->queue, &change);
		}
		list_del(&news->node);
		mutex_unlock(&watch->lock);
		free(news);
	}
}

void ksymbol_watch__listed(struct ksymbol_watch *watch, u64 start, u64 size)
{
	struct code_change change = { .start = start, .size = size, };

	mutex_lock(&watch->lock);
	ksymbol_watch__note(watch, &change);
	mutex_unlock(&watch->lock);
}

bool ksymbol_watch__covers(struct ksymbol_watch *watch, u64 addr)
{
	struct ksymbol *ksymbol;
	bool covered;

	mutex_lock(&watch->lock);
	ksymbol_watch__read(watch);
	ksymbol = ksymbol_watch__below(watch, addr);
	covered = ksymbol && addr - ksymbol->start < ksymbol->size;
	mutex_unlock(&watch->lock);
	return covered;
}

void ksymbol_watch__find_old(struct ksymbol_watch *watch, struct code_queue *queue)
{
	struct kallsyms_table *table;

	if (watch->found_old)
		return;

	watch->found_old = true;
	table = kernel_symbols__dynamic(watch->machine->kernel_symbols, NULL, /*named_only=*/false);

	for (u32 i = 0; table && i < kallsyms_table__nr(table); i++) {
		const char *owner = kallsyms_table__owner(table, i);
		struct code_change change = {
			.name = kallsyms_table__name(table, i),
			.time = CODE_FROM_START,
			.start = kallsyms_table__addr(table, i),
			.announce_image = true,
		};
		int size = -1;

		if (!owner[0] || kallsyms__owner_is_module(owner))
			continue;

		change.size = ksymbol__least_size(watch->machine, change.name, change.start);
		if (change.size < SZ_4K && !strcmp(owner, "[bpf]"))
			size = ksymbol__measure(change.name, change.start);
		if (size > 0)
			change.size = size;

		/* Code that has had an event is new, or got its load at its unload. */
		mutex_lock(&watch->lock);
		ksymbol_watch__read(watch);
		change.verb = watch->evlist && !watch->lost ? CODE_LOAD : CODE_UNLOAD;
		if (size && !ksymbol_watch__at(watch, change.start)) {
			code_queue__add(queue, &change);
			ksymbol_watch__note(watch, &change);
		}
		mutex_unlock(&watch->lock);
	}
	kallsyms_table__put(table);
}
