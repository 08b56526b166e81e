// SPDX-License-Identifier: GPL-2.0
/*
 * A file is read only once it is complete, so its history and its symbols are put together at
 * its end. A worker thread makes the passes over kallsyms before then, while the code is still
 * there to be listed. The end of a file stops it, and does what is left.
 */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/time64.h>
#include <linux/zalloc.h>
#include <sys/eventfd.h>
#include <internal/lib.h>

#include "../data.h"
#include "../debug.h"
#include "../event.h"
#include "../evlist.h"
#include "../evsel.h"
#include "../record.h"
#include "../session.h"
#include "../strbuf.h"
#include "../time-utils.h"
#include "../util.h"
#include "drain.h"
#include "history.h"
#include "hits.h"
#include "ksymbols.h"
#include "module-list.h"
#include "modules.h"
#include "names.h"
#include "proof.h"
#include "running.h"
#include "table.h"
#include "watch.h"

/* How long no module may have come or gone before a pass for their symbols is tried. */
#define REST_MS		100
/* How long a mapped table is used. */
#define MAPPING_MS	100
/* The bytes for one image's KSYMBOL event, and how many to allow if programs cannot be counted. */
#define IMAGE_ROOM	128
#define UNCOUNTED	128

/* The BPF images that perf synthesizes KSYMBOL events for. */
static const char * const image_prefixes[] = { "bpf_trampoline_", "bpf_dispatcher_", };

struct named_module {
	struct kernel_module module;
	struct placed_symtab names;
	/* The last run of recorder__check_hits() that asked for its symbols. */
	unsigned int run;
	bool is_stale;
};

struct kernel_recorder {
	struct perf_session *session;
	struct kernel_recorder_opts opts;
	struct kernel_watch *watch;
	enum kernel_clock clock;
	/* NULL for a pipe. */
	struct kernel_hits *hits;
	struct kernel_drain *drains;
	struct kernel_thread worker;

	/* These are the worker's while it runs. */
	struct placed_symtab image;
	u64 image_time;
	struct named_module *modules;
	size_t nr_modules, allocated;
	unsigned int run;

	/* These are the main thread's. The offset is where the events of BPF images belong. */
	struct kernel_history *history;
	struct strbuf section;
	off_t images_offset;
	u64 round;
};

static bool recorder__must_stop(struct kernel_recorder *recorder)
{
	return recorder->worker.stop || *recorder->opts.interrupted;
}

static void recorder__list_modules(struct kernel_recorder *recorder)
{
	struct kernel_modules *modules = recorder->watch->modules;
	struct kernel_module module;

	for (size_t i = 0; modules && kernel_modules__get(modules, i, &module); i++) {
		struct named_module *named;

		if (realloc_array_as_needed(recorder->modules, recorder->allocated, i, NULL))
			return;

		/* The same build may come back with more symbols. */
		named = &recorder->modules[i];
		named->is_stale |= !named->names.table || named->module.load_id != module.load_id;
		named->module = module;
		recorder->nr_modules = max(recorder->nr_modules, i + 1);
	}
}

/* To copy the image's table would take a fifth of a short recording's time, so it is mapped. */
static bool recorder__name_image(struct kernel_recorder *recorder)
{
	struct placed_symtab *image = &recorder->image;

	/* Its file may have changed since it was checked. */
	if (image->table && image->table->mapped_size &&
	    rdclock() - recorder->image_time > MAPPING_MS * NSEC_PER_MSEC) {
		kernel_symtab__put(image->table);
		image->table = NULL;
	}

	if (!image->table) {
		kernel_symbols__map_image(recorder->watch->machine->kernel_symbols, image);
		recorder->image_time = rdclock();
	}
	return image->table;
}

/* Returns whether the module has its symbols. */
static bool recorder__name_module(struct kernel_recorder *recorder, struct named_module *named)
{
	struct placed_symtab names;

	if (named->is_stale && named->run != recorder->run && !recorder__must_stop(recorder) &&
	    kernel_symbols__module(recorder->watch->machine->kernel_symbols, &named->module,
				   /*whole=*/true, &names)) {
		kernel_symtab__put(named->names.table);
		named->names = names;
		named->is_stale = false;
	}
	named->run = recorder->run;
	return named->names.table;
}

static bool recorder__knows(struct kernel_recorder *recorder, u64 addr)
{
	struct kernel_watch *watch = recorder->watch;
	u64 offset = addr - watch->image_start;
	bool known = false;

	if (offset < watch->image_end - watch->image_start)
		return true;

	/* Several modules may have had the address, and any may be the one that was sampled. */
	for (size_t i = 0; i < recorder->nr_modules; i++) {
		struct named_module *named = &recorder->modules[i];

		known |= addr - named->module.start < named->module.size &&
			 recorder__name_module(recorder, named) && addr < named->names.end;
	}
	return known || (watch->ksymbols && kernel_ksymbols__cover(watch->ksymbols, addr)) ||
	       (offset < KERNEL_MAX_IMAGE_SIZE &&
		(recorder->image.end || recorder__name_image(recorder)) &&
		addr < recorder->image.end);
}

/* Gets what it takes to name the hits from the one at *@next on, and advances that. */
static void recorder__check_hits(struct kernel_recorder *recorder, size_t *next)
{
	const struct record_opts *opts = recorder->opts.record;
	struct kernel_watch *watch = recorder->watch;
	/* A pipe has no end to wait for, and an AUX area trace has addresses in no sample. */
	bool unknown = !recorder->hits || opts->full_auxtrace || opts->auxtrace_sample_mode;
	u64 addr;

	recorder->run++;
	recorder__list_modules(recorder);
	for (; recorder->hits && kernel_hits__get(recorder->hits, *next, &addr); ++*next)
		unknown |= !recorder__knows(recorder, addr);

	if (unknown && watch->ksymbols && !recorder__must_stop(recorder))
		kernel_ksymbols__list(watch->ksymbols);
}

static void *recorder__work(void *arg)
{
	struct kernel_recorder *recorder = arg;
	struct kernel_modules *modules = recorder->watch->modules;
	struct pollfd wake = { .fd = recorder->worker.wake_fd, .events = POLLIN, };
	u64 named_change = 0, retry_time = 0;
	size_t next_hit = 0;
	eventfd_t count;

	/* Read the table while the workload runs, or a short recording would wait for it. */
	if (recorder->opts.with_symbols)
		recorder__name_image(recorder);

	while (!recorder->worker.stop) {
		u64 change = modules ? kernel_modules__last_change(modules) : 0;
		bool all = true;

		recorder__check_hits(recorder, &next_hit);

		/* Get the symbols of all modules, as one may go before its samples are read. */
		if (change != named_change &&
		    rdclock() >= max_t(u64, change + REST_MS * NSEC_PER_MSEC, retry_time)) {
			for (size_t i = 0; i < recorder->nr_modules; i++)
				all &= recorder__name_module(recorder, &recorder->modules[i]);

			/*
			 * After two spoilt passes the source makes none for a second. Try once
			 * more after that.
			 */
			if (all || retry_time > change)
				named_change = change;
			else
				retry_time = rdclock() + NSEC_PER_SEC;
		}

		poll(&wake, 1, change != named_change ? REST_MS / 2 : -1);
		eventfd_read(wake.fd, &count);
	}
	return NULL;
}

/* Stops the worker and does the rest of its work, without waiting for REST_MS. */
static void recorder__complete(struct kernel_recorder *recorder)
{
	struct kernel_watch *watch = recorder->watch;
	size_t next_hit = 0;

	kernel_thread__stop(&recorder->worker);
	recorder->worker.stop = false;
	if (watch->modules && kernel_modules__fd(watch->modules) < 0)
		kernel_modules__check(watch->modules);
	recorder__check_hits(recorder, &next_hit);
	kernel_watch__take(watch, recorder->history, recorder->round);
}

static enum kernel_clock evlist__kernel_clock(struct evlist *evlist, struct perf_data *data)
{
	bool all_timed = true, has_rounds = !data->dir.nr;
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel) {
		const struct perf_event_attr *attr = &evsel->core.attr;
		bool timed = attr->sample_id_all && (attr->sample_type & PERF_SAMPLE_TIME);

		all_timed &= timed;
		has_rounds &= !timed && !attr->write_backward;
	}
	return all_timed ? KERNEL_CLOCK_SAMPLES :
	       has_rounds ? KERNEL_CLOCK_ROUNDS : KERNEL_CLOCK_NONE;
}

struct kernel_recorder *kernel_recorder__new(struct perf_session *session,
					     const struct kernel_recorder_opts *opts)
{
	struct kernel_recorder *recorder = zalloc(sizeof(*recorder));
	struct kernel_watch *watch;

	watch = recorder ? kernel_watch__new(&session->machines.host, session->evlist,
					     opts->scope) : NULL;
	if (!watch) {
		free(recorder);
		return NULL;
	}

	strbuf_init(&recorder->section, 0);
	recorder->session = session;
	recorder->opts = *opts;
	recorder->watch = watch;
	recorder->clock = evlist__kernel_clock(session->evlist, session->data);
	recorder->history = kernel_history__new(recorder->clock);
	recorder->drains = calloc(opts->nr_threads, sizeof(*recorder->drains));
	recorder->worker.wake_fd = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
	watch->notify_fds[0] = recorder->worker.wake_fd;

	/* The sooner a round ends after a change, the fewer of its samples are in doubt. */
	if (recorder->clock == KERNEL_CLOCK_ROUNDS)
		watch->notify_fds[1] = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
	if (!session->data->is_pipe)
		recorder->hits = kernel_hits__new(session->evlist, watch->image_start,
						  watch->image_end);

	if (!recorder->history || !recorder->drains || recorder->worker.wake_fd < 0 ||
	    (!session->data->is_pipe && !recorder->hits)) {
		kernel_recorder__delete(recorder);
		return NULL;
	}
	opts->record->kernel_watch = watch;
	return recorder;
}

void kernel_recorder__stop(struct kernel_recorder *recorder)
{
	if (recorder) {
		kernel_thread__stop(&recorder->worker);
		kernel_thread__stop(&recorder->watch->listener);
	}
}

void kernel_recorder__delete(struct kernel_recorder *recorder)
{
	int fd = kernel_recorder__fd(recorder);

	if (!recorder)
		return;

	kernel_recorder__stop(recorder);
	kernel_watch__delete(recorder->watch);
	recorder->opts.record->kernel_watch = NULL;
	close(recorder->worker.wake_fd);
	close(fd);

	while (recorder->nr_modules)
		kernel_symtab__put(recorder->modules[--recorder->nr_modules].names.table);
	free(recorder->modules);
	kernel_symtab__put(recorder->image.table);
	kernel_hits__delete(recorder->hits);
	for (int i = 0; recorder->drains && i < recorder->opts.nr_threads; i++)
		strbuf_release(&recorder->drains[i].copy);
	free(recorder->drains);
	kernel_history__delete(recorder->history);
	strbuf_release(&recorder->section);
	free(recorder);
}

int kernel_recorder__fd(const struct kernel_recorder *recorder)
{
	return recorder ? recorder->watch->notify_fds[1] : -1;
}

/*
 * Leaves room before the data for the KSYMBOL events of BPF images. Each trampoline calls a
 * program, so the number of programs limits theirs.
 */
static void recorder__leave_gap(struct kernel_recorder *recorder)
{
	struct perf_session *session = recorder->session;
	struct kernel_program *programs;
	int nr = kernel_running__programs(&programs);
	u64 offset = perf_session__data_offset(session->evlist) +
		     (nr < 0 ? UNCOUNTED : 2 * nr + 8) * IMAGE_ROOM;

	/* If perf is killed, the header should still tell where the events start. */
	session->header.data_offset = offset;
	perf_session__write_header(session, session->evlist, perf_data__fd(session->data),
				   /*at_exit=*/false);
	perf_data__seek(session->data, offset, SEEK_SET);
	free(programs);
}

void kernel_recorder__begin_file(struct kernel_recorder *recorder)
{
	struct kernel_history *state;

	if (!recorder)
		return;

	/*
	 * Each file's MMAP2 events list the modules that perf started with, so its history
	 * begins with the changes since then.
	 */
	state = kernel_history__new(KERNEL_CLOCK_SAMPLES);
	if (state && recorder->watch->modules)
		kernel_modules__repeat(recorder->watch->modules, state);
	if (state && recorder->watch->ksymbols)
		kernel_ksymbols__repeat(recorder->watch->ksymbols, state);
	if (state)
		kernel_history__move(recorder->history, state, /*round=*/0);
	kernel_history__delete(state);

	recorder->round = 1;
	recorder->session->nr_rounds = 0;
	recorder->images_offset = 0;
	if (!recorder->hits)
		return;

	if (recorder->watch->ksymbols && !recorder->opts.record->tail_synthesize)
		recorder__leave_gap(recorder);
	kernel_thread__start(&recorder->worker, recorder__work, recorder);
}

/*
 * Makes the KSYMBOL event that other readers need for an old image. If it is to be inserted
 * earlier in the file, it waits in the section's buffer.
 */
static int recorder__add_image(const struct kernel_change *change, void *arg)
{
	struct kernel_recorder *recorder = arg;
	union perf_event event;
	size_t i = 0;

	while (i < ARRAY_SIZE(image_prefixes) && !strstarts(change->name, image_prefixes[i]))
		i++;
	if (i == ARRAY_SIZE(image_prefixes) || !change->is_old ||
	    change->kind != KERNEL_CHANGE_LOAD)
		return 0;

	memset(&event, 0, sizeof(event));
	event.header.type = PERF_RECORD_KSYMBOL;
	event.ksymbol.addr = change->start;
	event.ksymbol.len = page_size;
	event.ksymbol.ksym_type = PERF_RECORD_KSYMBOL_TYPE_BPF;
	strlcpy(event.ksymbol.name, change->name, sizeof(event.ksymbol.name));
	event.header.size = offsetof(struct perf_record_ksymbol, name) +
			    PERF_ALIGN(strlen(event.ksymbol.name) + 1, sizeof(u64)) +
			    recorder->session->machines.host.id_hdr_size;

	if (!recorder->images_offset)
		return recorder->opts.process(recorder->session->tool, &event, NULL, NULL);

	if (recorder->section.len + event.header.size > recorder->session->header.data_offset -
	    perf_session__data_offset(recorder->session->evlist))
		return -ENOSPC;
	return strbuf_add(&recorder->section, &event, event.header.size);
}

static void recorder__forget(struct kernel_recorder *recorder, const char *prefix)
{
	struct kernel_change forget = { .kind = KERNEL_CHANGE_FORGET, .name = prefix, };

	kernel_history__add(recorder->history, &forget);
}

/* Writes the events of the images that are there now. */
static int recorder__write_images(struct kernel_recorder *recorder)
{
	struct kernel_history *now = kernel_history__new(KERNEL_CLOCK_SAMPLES);
	int err;

	if (!now)
		return 0;

	kernel_ksymbols__repeat(recorder->watch->ksymbols, now);
	err = kernel_history__for_each(now, recorder__add_image, recorder);

	/* With --overwrite a program's BPF event may be gone, but its load here has its id too. */
	if (recorder->hits && recorder->clock == KERNEL_CLOCK_SAMPLES)
		kernel_history__move(recorder->history, now, /*round=*/0);
	kernel_history__delete(now);
	return err;
}

int kernel_recorder__synthesize_images(struct kernel_recorder *recorder)
{
	struct kernel_ksymbols *ksymbols;
	bool at_tail;
	int err;

	if (!recorder)
		return 0;

	/*
	 * A synthesized KSYMBOL event does not say when its code came, so have our readers drop
	 * those of images, and those that the tail has for programs. The history has them with
	 * their times.
	 */
	ksymbols = recorder->watch->ksymbols;
	at_tail = recorder->opts.record->tail_synthesize;
	for (size_t i = 0; ksymbols && i < ARRAY_SIZE(image_prefixes); i++)
		recorder__forget(recorder, image_prefixes[i]);
	if (at_tail && ksymbols && kernel_ksymbols__evlist(ksymbols))
		recorder__forget(recorder, "bpf_");

	if (recorder->hits && !at_tail) {
		recorder->images_offset = perf_data__seek(recorder->session->data, 0, SEEK_CUR);
		return 0;
	}

	recorder__complete(recorder);
	err = ksymbols ? recorder__write_images(recorder) : 0;
	if (!at_tail)
		kernel_thread__start(&recorder->worker, recorder__work, recorder);
	return err ?: kernel_recorder__begin_round(recorder);
}

int kernel_recorder__begin_round(struct kernel_recorder *recorder)
{
	struct kernel_modules *modules;
	eventfd_t count;
	int err;

	if (!recorder || (recorder->hits && recorder->clock != KERNEL_CLOCK_ROUNDS))
		return 0;

	if (recorder->clock == KERNEL_CLOCK_ROUNDS) {
		eventfd_read(kernel_recorder__fd(recorder), &count);
		recorder->round = recorder->session->nr_rounds + 1;
	}

	/*
	 * A reader sorts the events of two rounds, so a change that is written now still comes
	 * before the samples that follow it in time.
	 */
	modules = recorder->watch->modules;
	if (!recorder->hits && modules && kernel_modules__fd(modules) < 0)
		kernel_modules__check(modules);
	kernel_watch__take(recorder->watch, recorder->history, recorder->round);
	if (recorder->hits)
		return 0;

	err = kernel_history__synthesize(recorder->history, recorder->session->tool,
					 recorder->opts.process);
	kernel_history__clear(recorder->history);
	return err;
}

/*
 * Puts the events of the images behind those of the programs, as each claims a page and would
 * else swallow them. The events before that place move down into the gap.
 */
static void recorder__insert_images(struct kernel_recorder *recorder)
{
	struct perf_header *header = &recorder->session->header;
	size_t head_size = recorder->images_offset - header->data_offset, size;
	int fd = perf_data__fd(recorder->session->data);
	void *block = NULL;

	kernel_history__for_each(recorder->history, recorder__add_image, recorder);
	size = recorder->section.len;
	if (size)
		block = malloc(head_size + size);

	/* The gap may be a hole. If it cannot be filled, nothing has been overwritten yet. */
	if (block && pread(fd, block, head_size, header->data_offset) == (ssize_t)head_size) {
		memcpy(block + head_size, recorder->section.buf, size);
		if (pwrite(fd, block, size, header->data_offset - size) == (ssize_t)size &&
		    pwrite(fd, block + size, head_size, header->data_offset) > 0) {
			header->data_offset -= size;
			header->data_size += size;
		}
	}
	recorder->section.len = 0;
	free(block);
}

static int any_change(const struct kernel_change *change, void *arg __maybe_unused)
{
	return change->kind != KERNEL_CHANGE_FORGET;
}

void kernel_recorder__end_data(struct kernel_recorder *recorder)
{
	struct perf_session *session;
	struct kernel_history *next;

	if (recorder && !recorder->hits)
		kernel_recorder__begin_round(recorder);
	if (!recorder || !recorder->hits)
		return;

	session = recorder->session;
	recorder__complete(recorder);
	if (recorder->images_offset > 0)
		recorder__insert_images(recorder);

	if ((recorder->opts.with_symbols || session->tail_offset ||
	     kernel_history__for_each(recorder->history, any_change, /*arg=*/NULL)) &&
	    kernel_names__begin(&recorder->section, session->tail_offset, recorder->history))
		recorder->section.len = 0;

	/* perf record goes on to read the file, for the build ids of what was sampled. */
	next = kernel_history__new(recorder->clock);
	if (next) {
		kernel_history__delete(session->kernel_history);
		session->kernel_history = recorder->history;
		session->nr_rounds = 0;
		recorder->history = next;
	}
}

static int recorder__add_symbols(struct kernel_recorder *recorder, const u64 *addrs, size_t nr)
{
	int err;

	if (!recorder__name_image(recorder))
		return 0;

	err = kernel_names__add(&recorder->section, /*module=*/NULL, &recorder->image, addrs, nr);
	for (size_t i = 0; !err && i < recorder->nr_modules; i++) {
		const struct named_module *named = &recorder->modules[i];

		if (named->names.table)
			err = kernel_names__add(&recorder->section, &named->module, &named->names,
						addrs, nr);
	}
	return err;
}

void kernel_recorder__end_file(struct kernel_recorder *recorder)
{
	u64 *addrs;
	size_t nr;

	if (!recorder || !recorder->hits)
		return;

	addrs = kernel_hits__take(recorder->hits, &nr);
	if (recorder->section.len &&
	    ((recorder->opts.with_symbols && recorder__add_symbols(recorder, addrs, nr)) ||
	     kernel_names__append(perf_data__fd(recorder->session->data), &recorder->section)))
		pr_warning("Couldn't store the names of kernel functions.\n");
	recorder->section.len = 0;
	free(addrs);
}

void *kernel_recorder__drain(struct kernel_recorder *recorder, int thread, struct mmap *ring,
			     void *data, size_t *size)
{
	struct kernel_drain *drain;

	if (!recorder)
		return data;

	drain = &recorder->drains[thread];
	drain->has_new_hit = false;
	data = kernel_drain__walk(drain, recorder->session->evlist, recorder->hits, ring, data,
				  size);
	if (drain->has_new_hit)
		eventfd_write(recorder->worker.wake_fd, 1);
	return data;
}
