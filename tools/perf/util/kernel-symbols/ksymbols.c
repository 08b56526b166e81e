// SPDX-License-Identifier: GPL-2.0
#include "ksymbols.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/time64.h>
#include <linux/zalloc.h>
#include <perf/mmap.h>

#include "../evlist.h"
#include "../evsel.h"
#include "../machine.h"
#include "../map.h"
#include "../mmap.h"
#include "../target.h"
#include "../time-utils.h"
#include "../util.h"
#include "history.h"
#include "naming.h"
#include "proof.h"
#include "recording.h"
#include "running.h"
#include "scan.h"
#include "table.h"

/* Each CPU's ring buffer holds the events of some 700 programs. */
#define RING_PAGES	32
#define MAX_SWEEPS	8
/* How often to read a trampoline that the kernel has announced but not written. */
#define MAX_TRIES	200

/* An address at which code starts, or once did. */
struct ksymbol {
	/* Its last load or unload. */
	struct kernel_change last;
	u32 largest_size;
	int tries_left;
};

struct kernel_ksymbols {
	struct mutex lock;
	struct machine *machine;
	struct evlist *evlist;
	struct kernel_history *changes, *unsorted;
	/* Sorted by address. */
	struct ksymbol *known;
	size_t nr, allocated;
	bool any_to_measure;
	/* No event has been missed since this time, so code without one has been there since. */
	u64 since;
	bool is_listed;
	/* When the ring buffers were last emptied, in CLOCK_BOOTTIME. */
	u64 read_time;
};

static u64 boot_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_BOOTTIME, &now);
	return (u64)now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

static struct evlist *open_rings(const struct perf_event_attr *like)
{
	struct target all_cpus = { .system_wide = true, .uses_mmap = true, };
	struct perf_event_attr attr = kernel_running__dummy_attr(like);
	struct evlist *evlist = evlist__new();

	attr.ksymbol = 1;
	attr.bpf_event = 1;
	attr.watermark = 1;
	attr.wakeup_watermark = 1;
	if (evlist && !evlist__add_sb_event(evlist, &attr, /*cb=*/NULL, /*data=*/NULL) &&
	    !evlist__create_maps(evlist, &all_cpus) && !evlist__open(evlist) &&
	    !evlist__do_mmap(evlist, RING_PAGES) && evlist__first(evlist)->core.attr.ksymbol)
		return evlist;

	evlist__put(evlist);
	return NULL;
}

struct kernel_ksymbols *kernel_ksymbols__new(struct machine *machine,
					     const struct perf_event_attr *attr)
{
	struct kernel_ksymbols *ksymbols = zalloc(sizeof(*ksymbols));

	if (!ksymbols)
		return NULL;

	mutex_init_inheriting(&ksymbols->lock);
	ksymbols->machine = machine;
	ksymbols->changes = kernel_history__new(KERNEL_CLOCK_SAMPLES);
	ksymbols->unsorted = kernel_history__new(KERNEL_CLOCK_SAMPLES);
	ksymbols->evlist = attr ? open_rings(attr) : NULL;
	ksymbols->since = ksymbols->evlist ? 0 : KERNEL_TIME_NEVER;
	ksymbols->read_time = boot_clock();
	if (ksymbols->changes && ksymbols->unsorted)
		return ksymbols;

	kernel_ksymbols__delete(ksymbols);
	return NULL;
}

void kernel_ksymbols__delete(struct kernel_ksymbols *ksymbols)
{
	if (!ksymbols)
		return;

	while (ksymbols->nr)
		free((char *)ksymbols->known[--ksymbols->nr].last.name);
	kernel_history__delete(ksymbols->changes);
	kernel_history__delete(ksymbols->unsorted);
	evlist__put(ksymbols->evlist);
	mutex_destroy(&ksymbols->lock);
	free(ksymbols->known);
	free(ksymbols);
}

struct evlist *kernel_ksymbols__evlist(const struct kernel_ksymbols *ksymbols)
{
	return ksymbols->evlist;
}

/* The caller of each function called ksymbols__*() holds the lock. */
static size_t ksymbols__count_up_to(struct kernel_ksymbols *ksymbols, u64 addr)
{
	size_t low = 0, high = ksymbols->nr;

	while (low < high) {
		size_t mid = low + (high - low) / 2;

		if (ksymbols->known[mid].last.start <= addr)
			low = mid + 1;
		else
			high = mid;
	}
	return low;
}

static struct ksymbol *ksymbols__find(struct kernel_ksymbols *ksymbols, u64 start)
{
	size_t nr = ksymbols__count_up_to(ksymbols, start);

	return nr && ksymbols->known[nr - 1].last.start == start ? &ksymbols->known[nr - 1] : NULL;
}

static void ksymbols__add(struct kernel_ksymbols *ksymbols, const struct kernel_change *change,
			  bool measure)
{
	size_t pos = ksymbols__count_up_to(ksymbols, change->start);
	char *name = strdup(change->name);
	struct ksymbol *ksymbol;

	kernel_history__add(ksymbols->changes, change);
	if (!name || realloc_array_as_needed(ksymbols->known, ksymbols->allocated, ksymbols->nr,
					     NULL)) {
		free(name);
		return;
	}

	ksymbol = ksymbols__find(ksymbols, change->start);
	if (!ksymbol) {
		ksymbol = &ksymbols->known[pos];
		memmove(ksymbol + 1, ksymbol, (ksymbols->nr++ - pos) * sizeof(*ksymbol));
		memset(ksymbol, 0, sizeof(*ksymbol));
	}
	free((char *)ksymbol->last.name);
	ksymbol->last = *change;
	ksymbol->last.name = name;
	ksymbol->largest_size = max(ksymbol->largest_size, change->size);
	ksymbol->tries_left = measure ? MAX_TRIES : 0;
	ksymbols->any_to_measure |= measure;
}

/*
 * Adds code that was found by a listing or by its unload. If no event has told of its address,
 * it has been there for as long as no event was missed.
 */
static void ksymbols__add_old(struct kernel_ksymbols *ksymbols, struct kernel_change change)
{
	struct ksymbol *ksymbol = ksymbols__find(ksymbols, change.start);

	change.kind = KERNEL_CHANGE_LOAD;
	change.time = ksymbols->since;
	change.is_old = true;
	if (!ksymbol)
		ksymbols__add(ksymbols, &change, /*measure=*/false);
	else if (!strcmp(ksymbol->last.name, change.name) && change.bpf_id)
		ksymbol->last.bpf_id = change.bpf_id;
}

/*
 * Events are missing from @loss->time until now, so any code may have gone. That is not so
 * for a BPF program that is older than the last read and still there.
 */
static void ksymbols__lose(struct kernel_ksymbols *ksymbols, const struct kernel_change *loss)
{
	struct kernel_change begin = *loss, end = { .kind = KERNEL_CHANGE_LOSS_ENDS, .name = "", };
	struct kernel_program *programs;
	int nr_programs = kernel_running__programs(&programs);
	size_t nr_kept = 0;
	u64 offset;

	/*
	 * A later pass cannot tell old code from code whose load was lost, so without an
	 * earlier pass the doubt goes back to the start.
	 */
	if (!ksymbols->is_listed)
		begin.time = ksymbols->since;
	kernel_history__add(ksymbols->changes, &begin);

	for (size_t i = 0; i < ksymbols->nr; i++) {
		struct kernel_change gone = ksymbols->known[i].last;
		bool stays = false;

		for (int j = 0; j < nr_programs && gone.kind == KERNEL_CHANGE_LOAD; j++) {
			stays |= programs[j].start == gone.start && programs[j].size == gone.size &&
				 programs[j].load_time < ksymbols->read_time;
		}
		if (stays) {
			ksymbols->known[nr_kept++] = ksymbols->known[i];
			continue;
		}

		gone.kind = KERNEL_CHANGE_UNLOAD;
		gone.time = max(gone.time, loss->time);
		if (ksymbols->known[i].last.kind == KERNEL_CHANGE_LOAD)
			kernel_history__add(ksymbols->changes, &gone);
		free((char *)gone.name);
	}
	free(programs);

	ksymbols->nr = nr_kept;
	ksymbols->is_listed = false;
	end.time = kernel_running__clock_offset(&evlist__first(ksymbols->evlist)->core.attr,
						&offset) ? KERNEL_TIME_NEVER : rdclock() + offset;
	ksymbols->since = end.time;
	kernel_history__add(ksymbols->changes, &end);
}

static int ksymbols__process(const struct kernel_change *event, void *arg)
{
	struct kernel_ksymbols *ksymbols = arg;
	struct kernel_change change = *event;
	bool claims_page = kernel_code__claims_page(change.name, change.size);

	/* The other CPUs' events from after a loss are incomplete, so -ENOBUFS drops them. */
	if (change.kind == KERNEL_CHANGE_LOSS_BEGINS) {
		ksymbols__lose(ksymbols, &change);
		return -ENOBUFS;
	}
	if (change.kind == KERNEL_CHANGE_BPF_INFO) {
		kernel_history__add(ksymbols->changes, &change);
		return 0;
	}

	if (claims_page)
		change.size = kernel_code__least_size(ksymbols->machine, change.name, change.start);
	if (change.kind == KERNEL_CHANGE_UNLOAD && change.time > ksymbols->since)
		ksymbols__add_old(ksymbols, change);
	ksymbols__add(ksymbols, &change,
		      change.kind == KERNEL_CHANGE_LOAD && change.size < event->size);
	return 0;
}

/* Returns whether the ring buffer had any events. */
static bool ksymbols__read_ring(struct kernel_ksymbols *ksymbols, struct perf_mmap *ring)
{
	struct kernel_change loss = { .kind = KERNEL_CHANGE_LOSS_BEGINS, .name = "", };
	union perf_event *event;
	u64 start;

	if (perf_mmap__read_init(ring))
		return false;

	start = ring->start;
	while ((event = perf_mmap__read_event(ring))) {
		struct kernel_change change = { .name = "", };

		if (event->header.type == PERF_RECORD_KSYMBOL && event->ksymbol.len) {
			change.kind = event->ksymbol.flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER ?
				      KERNEL_CHANGE_UNLOAD : KERNEL_CHANGE_LOAD;
			change.name = event->ksymbol.name;
			change.start = event->ksymbol.addr;
			change.size = event->ksymbol.len;
		} else if (event->header.type == PERF_RECORD_BPF_EVENT &&
			   event->bpf.type == PERF_BPF_EVENT_PROG_LOAD) {
			change.kind = KERNEL_CHANGE_BPF_INFO;
			change.bpf_id = event->bpf.id;
		}

		if (change.kind && !evlist__parse_sample_timestamp(ksymbols->evlist, event,
								   &change.time) &&
		    !kernel_history__add(ksymbols->unsorted, &change))
			loss.time = change.time + 1;
	}
	perf_mmap__consume(ring);

	/* The kernel reports a loss only with its next event, so take a full ring for one. */
	if (perf_mmap__read_head(ring) - start + 2 * sizeof(event->ksymbol) > (u64)ring->mask)
		kernel_history__add(ksymbols->unsorted, &loss);
	return true;
}

static void ksymbols__read(struct kernel_ksymbols *ksymbols)
{
	struct evlist *evlist = ksymbols->evlist;
	u64 now = boot_clock();
	bool any = evlist;

	/* Code can come on a CPU that has been read and go on one that has not. */
	for (int sweep = 0; any && sweep < MAX_SWEEPS; sweep++) {
		any = false;
		for (int i = 0; i < evlist__core(evlist)->nr_mmaps; i++)
			any |= ksymbols__read_ring(ksymbols, &evlist__mmap(evlist)[i].core);
	}
	kernel_history__for_each(ksymbols->unsorted, ksymbols__process, ksymbols);
	kernel_history__clear(ksymbols->unsorted);
	ksymbols->read_time = now;
}

int kernel_ksymbols__check(struct kernel_ksymbols *ksymbols)
{
	bool any;

	mutex_lock(&ksymbols->lock);
	ksymbols__read(ksymbols);
	any = ksymbols->any_to_measure;
	ksymbols->any_to_measure = false;

	for (size_t i = 0; any && i < ksymbols->nr; i++) {
		struct kernel_change load = ksymbols->known[i].last;
		struct ksymbol *ksymbol;
		int size;

		if (!ksymbols->known[i].tries_left)
			continue;

		mutex_unlock(&ksymbols->lock);
		size = kernel_running__trampoline_size(load.start);
		mutex_lock(&ksymbols->lock);

		/* The size is this trampoline's only if it was still there after the read. */
		ksymbols__read(ksymbols);
		i = ksymbols__count_up_to(ksymbols, load.start) - 1;
		ksymbol = ksymbols__find(ksymbols, load.start);
		if (!ksymbol || !ksymbol->tries_left || ksymbol->last.time != load.time)
			continue;

		ksymbol->tries_left = size == -EAGAIN ? ksymbol->tries_left - 1 : 0;
		ksymbols->any_to_measure |= ksymbol->tries_left > 0;
		if (size > 0) {
			ksymbol->last.size = size;
			ksymbol->largest_size = max_t(u32, ksymbol->largest_size, size);
			kernel_history__add(ksymbols->changes, &ksymbol->last);
		}
	}
	any = ksymbols->any_to_measure;
	mutex_unlock(&ksymbols->lock);
	return any ? -EAGAIN : 0;
}

void kernel_ksymbols__add_program(struct kernel_ksymbols *ksymbols,
				  const struct kernel_change *program)
{
	mutex_lock(&ksymbols->lock);
	ksymbols__read(ksymbols);
	ksymbols__add_old(ksymbols, *program);
	mutex_unlock(&ksymbols->lock);
}

bool kernel_ksymbols__cover(struct kernel_ksymbols *ksymbols, u64 addr)
{
	bool covered;
	size_t nr;

	mutex_lock(&ksymbols->lock);
	ksymbols__read(ksymbols);
	nr = ksymbols__count_up_to(ksymbols, addr);
	covered = nr && addr - ksymbols->known[nr - 1].last.start <
			ksymbols->known[nr - 1].largest_size;
	mutex_unlock(&ksymbols->lock);
	return covered;
}

bool kernel_ksymbols__list(struct kernel_ksymbols *ksymbols)
{
	struct kernel_symbols *ks = ksymbols->machine->kernel_symbols;
	struct kernel_program *programs;
	struct kernel_symtab *table;
	const char *newest = NULL;
	int nr_programs;
	bool is_listed;
	u64 since;

	mutex_lock(&ksymbols->lock);
	since = ksymbols->since;
	is_listed = ksymbols->is_listed;
	ksymbols->is_listed = true;
	mutex_unlock(&ksymbols->lock);
	if (is_listed)
		return false;

	/* A pass from before a loss is of no use. */
	if (since && since != KERNEL_TIME_NEVER)
		kernel_symbols__expire(ks);
	table = kernel_symbols__dynamic(ks, /*module=*/NULL, /*named_only=*/false);
	nr_programs = kernel_running__programs(&programs);

	/*
	 * kallsyms lists BPF code in the order in which it was loaded, and a table's names keep
	 * that order. Find the last program that was there when perf started: whatever is
	 * listed before it was there too, even if events have been lost since.
	 */
	mutex_lock(&ksymbols->lock);
	ksymbols__read(ksymbols);
	for (u32 i = 0; since && table && i < kernel_symtab__nr(table); i++) {
		struct ksymbol *known = ksymbols__find(ksymbols, kernel_symtab__addr(table, i));
		const char *name = kernel_symtab__name(table, i);

		if (known && !known->last.time && strstarts(name, "bpf_prog_") && name > newest)
			newest = name;
	}
	mutex_unlock(&ksymbols->lock);

	for (u32 i = 0; table && i < kernel_symtab__nr(table); i++) {
		const char *owner = kernel_symtab__owner(table, i);
		struct kernel_change load = {
			.kind = KERNEL_CHANGE_LOAD,
			.name = kernel_symtab__name(table, i),
			.start = kernel_symtab__addr(table, i),
		};
		bool is_first = newest && load.name < newest && !strcmp(owner, "[bpf]");
		int size = 0;

		if (!owner[0] || is_module_owner(owner))
			continue;

		load.size = kernel_code__least_size(ksymbols->machine, load.name, load.start);
		if (load.size < SZ_4K && is_bpf_image(load.name))
			size = kernel_running__trampoline_size(load.start);
		for (int j = 0; j < nr_programs; j++) {
			if (programs[j].start == load.start) {
				size = programs[j].size;
				load.bpf_id = programs[j].id;
			}
		}
		load.size = size > 0 ? (u32)size : load.size;

		/* If the code has changed since it was listed, that has made an event by now. */
		mutex_lock(&ksymbols->lock);
		ksymbols__read(ksymbols);
		if (size != -EAGAIN && ksymbols->since == since) {
			if (is_first && !ksymbols__find(ksymbols, load.start))
				kernel_history__add(ksymbols->changes, &load);
			ksymbols__add_old(ksymbols, load);
		}
		mutex_unlock(&ksymbols->lock);
	}
	kernel_symtab__put(table);
	free(programs);
	return true;
}

void kernel_ksymbols__take(struct kernel_ksymbols *ksymbols, struct kernel_history *history,
			   u64 round)
{
	mutex_lock(&ksymbols->lock);
	ksymbols__read(ksymbols);
	kernel_history__move(history, ksymbols->changes, round);
	mutex_unlock(&ksymbols->lock);
}

void kernel_ksymbols__repeat(struct kernel_ksymbols *ksymbols, struct kernel_history *history)
{
	mutex_lock(&ksymbols->lock);
	for (size_t i = 0; i < ksymbols->nr; i++) {
		struct kernel_change load = ksymbols->known[i].last;

		load.is_old = true;
		if (load.kind == KERNEL_CHANGE_LOAD)
			kernel_history__add(history, &load);
	}
	mutex_unlock(&ksymbols->lock);
}
