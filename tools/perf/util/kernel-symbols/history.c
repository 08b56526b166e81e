// SPDX-License-Identifier: GPL-2.0
#include "history.h"

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/list.h>
#include <linux/list_sort.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <symbol/kallsyms.h>

#include "../bpf-event.h"
#include "../debug.h"
#include "../dso.h"
#include "../event.h"
#include "../machine.h"
#include "../map.h"
#include "../maps.h"
#include "../strbuf.h"
#include "module-list.h"
#include "naming.h"
#include "owner.h"
#include "recording.h"

/* How many changes can be taken back, and how many of one round are compared in pairs. */
#define MAX_CHANGES	1024

struct entry {
	struct list_head node;
	struct kernel_change change;
	char name[];
};

struct kernel_history {
	enum kernel_clock clock;
	struct list_head applied, pending;
	unsigned int nr_applied;
	bool is_sorted;
	/* The round, from 1, whose changes have been looked at. */
	u64 round;
};

/* The build id and the name follow. */
struct stored_change {
	u8 kind, bid_size;
	u64 time, start;
	u32 size, bpf_id;
} __packed;

struct kernel_history *kernel_history__new(enum kernel_clock clock)
{
	struct kernel_history *history = zalloc(sizeof(*history));

	if (history) {
		INIT_LIST_HEAD(&history->applied);
		INIT_LIST_HEAD(&history->pending);
		history->clock = clock;
	}
	return history;
}

void kernel_history__clear(struct kernel_history *history)
{
	struct entry *entry, *next;

	list_splice_init(&history->applied, &history->pending);
	list_for_each_entry_safe(entry, next, &history->pending, node)
		free(entry);
	INIT_LIST_HEAD(&history->pending);
	history->nr_applied = 0;
}

void kernel_history__delete(struct kernel_history *history)
{
	if (history)
		kernel_history__clear(history);
	free(history);
}

int kernel_history__add(struct kernel_history *history, const struct kernel_change *change)
{
	size_t size = strlen(change->name) + 1;
	struct entry *entry = malloc(sizeof(*entry) + size);

	if (!entry)
		return -ENOMEM;

	entry->change = *change;
	entry->change.name = memcpy(entry->name, change->name, size);
	list_add_tail(&entry->node, &history->pending);
	history->is_sorted = false;
	history->round = 0;
	return 0;
}

void kernel_history__move(struct kernel_history *to, struct kernel_history *from, u64 round)
{
	struct entry *entry;

	list_for_each_entry(entry, &from->pending, node) {
		u64 *time = &entry->change.time;

		if (to->clock != KERNEL_CLOCK_SAMPLES && *time && *time != KERNEL_TIME_NEVER)
			*time = round;
		to->is_sorted = false;
	}
	list_splice_tail_init(&from->pending, &to->pending);
}

static int entry__is_after(void *priv __maybe_unused, const struct list_head *left,
			   const struct list_head *right)
{
	const struct kernel_change *a = &list_entry(left, struct entry, node)->change;
	const struct kernel_change *b = &list_entry(right, struct entry, node)->change;

	if (a->time != b->time)
		return a->time > b->time;
	return a->kind != KERNEL_CHANGE_FORGET && b->kind == KERNEL_CHANGE_FORGET;
}

static struct entry *history__first(struct kernel_history *history)
{
	if (!history->is_sorted)
		list_sort(/*priv=*/NULL, &history->pending, entry__is_after);
	history->is_sorted = true;
	return list_first_entry_or_null(&history->pending, struct entry, node);
}

int kernel_history__for_each(struct kernel_history *history,
			     int (*fn)(const struct kernel_change *change, void *arg), void *arg)
{
	struct entry *entry;
	int err = 0;

	history__first(history);
	list_for_each_entry(entry, &history->pending, node)
		err = err ?: fn(&entry->change, arg);
	return err;
}

u64 kernel_history__next_time(struct kernel_history *history)
{
	return history->clock == KERNEL_CLOCK_SAMPLES && history__first(history) ?
	       history__first(history)->change.time : KERNEL_TIME_NEVER;
}

static bool map__is_ksymbol_like(struct map *map, void *prefix)
{
	return dso__is_ksymbol(map__dso(map)) && strstarts(dso__name(map__dso(map)), prefix);
}

int kernel_change__apply(const struct kernel_change *change, struct machine *machine)
{
	union perf_event info = { .bpf.type = PERF_BPF_EVENT_PROG_LOAD, .bpf.id = change->bpf_id, };
	const char *name = change->name;
	int err = 0;

	switch (change->kind) {
	case KERNEL_CHANGE_FORGET:
		maps__remove_maps(machine__kernel_maps(machine), map__is_ksymbol_like,
				  (void *)name);
		return 0;
	case KERNEL_CHANGE_UNLOAD:
		kernel_maps__remove_code(machine, change->start, name);
		return 0;
	case KERNEL_CHANGE_LOAD:
		if (name[0] == '[' || name[0] == '/')
			err = machine__add_module(machine, name, change->start, change->size,
						  &change->bid);
		else if (!machine__has_ksymbol(machine, name, change->start, change->size))
			err = machine__add_ksymbol(machine, name, change->start, change->size,
						   /*exact=*/true, !strstarts(name, "bpf_"));
		fallthrough;
	case KERNEL_CHANGE_BPF_INFO:
		return err || !change->bpf_id || dump_trace ?
		       err : machine__process_bpf(machine, &info, /*sample=*/NULL);
	case KERNEL_CHANGE_LOSS_BEGINS:
	case KERNEL_CHANGE_LOSS_ENDS:
	default:
		machine->kernel_symbols->unresolved.in_loss =
			change->kind == KERNEL_CHANGE_LOSS_BEGINS;
		return 0;
	}
}

/* Whether one of two changes loads code, and the other unloads different code from there. */
static bool changes_conflict(const struct kernel_change *a, const struct kernel_change *b)
{
	return a->kind != b->kind &&
	       a->start < b->start + b->size && b->start < a->start + a->size &&
	       (a->start != b->start || strcmp(a->name, b->name) ||
		(a->name[0] == '[' && !build_id__same(&a->bid, &b->bid)));
}

static bool history__has_conflict(struct kernel_history *history, const struct kernel_change *with)
{
	struct entry *entry;
	int nr = 0;

	list_for_each_entry(entry, &history->pending, node) {
		if (entry->change.time != with->time)
			break;
		if (++nr > MAX_CHANGES || entry->change.kind == KERNEL_CHANGE_LOSS_BEGINS ||
		    changes_conflict(with, &entry->change))
			return true;
	}
	return false;
}

/*
 * The changes of a round may have happened anywhere among its samples. So loads go before
 * them and unloads after. Where code has replaced other code, only the unload goes before,
 * and the samples stay unresolved.
 */
static void history__begin_round(struct kernel_history *history, struct machine *machine)
{
	struct entry *entry;

	list_for_each_entry(entry, &history->pending, node) {
		const struct kernel_change *change = &entry->change;
		bool loads = change->kind == KERNEL_CHANGE_LOAD;

		if (change->time != history->round)
			break;
		if (loads || change->kind == KERNEL_CHANGE_UNLOAD ?
		    loads != history__has_conflict(history, change) :
		    change->kind != KERNEL_CHANGE_LOSS_ENDS)
			kernel_change__apply(change, machine);
	}
}

void kernel_history__apply(struct kernel_history *history, struct machine *machine, u64 time,
			   u64 nr_rounds)
{
	struct entry *entry;

	if (history->clock != KERNEL_CLOCK_SAMPLES)
		time = history->clock == KERNEL_CLOCK_ROUNDS ? nr_rounds : 0;
	else if (!time)
		return;

	/* Where CPUs are read in turn, time goes back. Later code must not name this sample. */
	while (history->nr_applied) {
		entry = list_last_entry(&history->applied, struct entry, node);
		if (entry->change.time <= time)
			break;
		if (entry->change.kind == KERNEL_CHANGE_LOAD)
			kernel_maps__remove_code(machine, entry->change.start, entry->name);
		list_move(&entry->node, &history->pending);
		history->nr_applied--;
	}

	while ((entry = history__first(history)) && entry->change.time <= time &&
	       entry->change.time != KERNEL_TIME_NEVER) {
		kernel_change__apply(&entry->change, machine);
		list_move_tail(&entry->node, &history->applied);
		if (++history->nr_applied > MAX_CHANGES) {
			entry = list_first_entry(&history->applied, struct entry, node);
			list_del(&entry->node);
			free(entry);
			history->nr_applied--;
		}
	}

	if (history->clock != KERNEL_CLOCK_SAMPLES && history->round != time + 1) {
		history->round = time + 1;
		history__begin_round(history, machine);
	}
}

static int change__encode(const struct kernel_change *change, void *out)
{
	struct stored_change stored = {
		.kind = change->kind,
		.bid_size = change->bid.size,
		.time = htole64(change->time),
		.start = htole64(change->start),
		.size = htole32(change->size),
		.bpf_id = htole32(change->bpf_id),
	};

	return strbuf_add(out, &stored, sizeof(stored)) ?:
	       strbuf_add(out, change->bid.data, change->bid.size) ?:
	       strbuf_add(out, change->name, strlen(change->name) + 1);
}

int kernel_history__encode(struct kernel_history *history, const struct kernel_change *only,
			   struct strbuf *out)
{
	return strbuf_addch(out, history->clock) ?:
	       (only ? change__encode(only, out) :
		       kernel_history__for_each(history, change__encode, out)) ?:
	       strbuf_addch(out, 0);
}

ssize_t kernel_history__decode(struct kernel_history *history, const void *data, size_t size)
{
	const u8 *pos = data, *end = pos + size;

	if (!size || *pos > KERNEL_CLOCK_NONE)
		return -EINVAL;

	for (history->clock = *pos++; pos < end && *pos; pos++) {
		const struct stored_change *stored = (const void *)pos;
		struct kernel_change change = {};

		if ((size_t)(end - pos) < sizeof(*stored) ||
		    stored->kind > KERNEL_CHANGE_LOSS_ENDS || stored->bid_size > BUILD_ID_SIZE ||
		    stored->bid_size > end - pos - sizeof(*stored))
			return -EINVAL;

		change.kind = stored->kind;
		change.time = le64toh(stored->time);
		change.start = le64toh(stored->start);
		change.size = le32toh(stored->size);
		change.bpf_id = le32toh(stored->bpf_id);
		change.bid.size = stored->bid_size;
		memcpy(change.bid.data, stored + 1, stored->bid_size);

		pos += sizeof(*stored) + stored->bid_size;
		change.name = (const char *)pos;
		pos = memchr(pos, '\0', min_t(size_t, (end - pos), KSYM_NAME_LEN));
		if (!pos)
			return -EINVAL;
		if (kernel_history__add(history, &change))
			return -ENOMEM;
	}
	return pos < end ? pos + 1 - (const u8 *)data : -EINVAL;
}
