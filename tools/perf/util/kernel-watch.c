// SPDX-License-Identifier: GPL-2.0
#include "kernel-watch.h"

#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>
#include <api/fd/array.h>
#include <linux/kernel.h>
#include <linux/time64.h>
#include <linux/zalloc.h>
#include <sys/eventfd.h>
#include <sys/resource.h>

#include "code-queue.h"
#include "cpumap.h"
#include "debug.h"
#include "event.h"
#include "evlist.h"
#include "evsel.h"
#include "kallsyms-table.h"
#include "kernel-hits.h"
#include "kernel-proof.h"
#include "ksymbol-watch.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "module-watch.h"
#include "sample.h"
#include "time-utils.h"

/* How often to note that no module has changed, which bounds the doubt about an unload. */
#define CHECK_MS	250
/* How long the modules have to rest before a pass for their symbols is worth trying. */
#define REST_MS		100
/* The pause between tries to measure a trampoline. */
#define MEASURE_MS	5
/* The descriptors that the watch may use, and that the command may still want. */
#define SPARE_FDS	24

struct helper {
	pthread_t thread;
	int wake_fd;
	bool running;
};

struct kernel_watch {
	struct machine *machine;
	struct kernel_watch_opts opts;
	struct code_queue *queue;
	struct module_watch *modules;
	struct ksymbol_watch *ksymbols;
	struct kernel_hits *hits;
	/* The kernel's map at the start. The image can have symbols beyond it. */
	u64 image_start, image_end;
	/* The worker sets this once. */
	struct placed_table image;
	atomic_bool has_image;

	struct helper listener, worker;
	struct fdarray listener_fds;
	atomic_bool stop;
	/* When the modules' symbols are to be fetched, by rdclock(), or 0. */
	atomic_ullong fetch_at;
	/* A request to settle passes from the caller to the listener, and on to the worker. */
	atomic_uint asked, heard, answered;

	/* Only the thread that drains the ring buffers uses these. */
	int wake_fd;
	bool waiting;
	u64 last_round;

	/* Whether kernel_watch__explain() has made its pass. */
	bool explained;
};

static void wake(int fd)
{
	eventfd_write(fd, 1);
}

static void clear_wake(int fd)
{
	eventfd_t count;

	eventfd_read(fd, &count);
}

static void wait_for_wake(int fd, int timeout_ms)
{
	struct pollfd pollfd = { .fd = fd, .events = POLLIN, };

	if (poll(&pollfd, 1, timeout_ms) > 0)
		clear_wake(fd);
}

static void *kernel_watch__listen(void *arg)
{
	struct kernel_watch *watch = arg;

	while (!watch->stop) {
		unsigned int asked = watch->asked;
		bool work = watch->ksymbols && !ksymbol_watch__hear(watch->ksymbols);

		if (watch->modules && module_watch__check(watch->modules)) {
			if (watch->opts.recording)
				watch->fetch_at = rdclock() + REST_MS * NSEC_PER_MSEC;
			work = true;
		}

		if (atomic_exchange(&watch->heard, asked) != asked || work)
			wake(watch->worker.wake_fd);

		fdarray__poll(&watch->listener_fds, watch->modules ? CHECK_MS : -1);
		clear_wake(watch->listener.wake_fd);

		/* The event of a CPU that goes offline would end each poll at once. */
		for (int i = 0; i < watch->listener_fds.nr; i++) {
			if (watch->listener_fds.entries[i].revents & POLLHUP)
				watch->listener_fds.entries[i].fd = -1;
		}
	}
	return NULL;
}

static void kernel_watch__load_image(struct kernel_watch *watch)
{
	if (!watch->has_image) {
		watch->has_image = kernel_symbols__image(watch->machine->kernel_symbols,
							 /*whole=*/true, &watch->image) ==
				   KERNEL_NAMES_FOUND;
	}
}

static bool kernel_watch__covers(struct kernel_watch *watch, u64 addr)
{
	kernel_watch__load_image(watch);
	if (watch->has_image && addr >= watch->image_start && addr < watch->image.end)
		return true;

	return (watch->modules && module_watch__covers(watch->modules, addr)) ||
	       (watch->ksymbols && ksymbol_watch__covers(watch->ksymbols, addr));
}

/* Sees to it that each sampled address outside the image has a name, if it can have one. */
static void kernel_watch__check_hits(struct kernel_watch *watch)
{
	u64 addr;

	while (!watch->stop && kernel_hits__unchecked(watch->hits, &addr)) {
		if (!kernel_watch__covers(watch, addr) && watch->ksymbols)
			ksymbol_watch__find_old(watch->ksymbols, watch->queue);
		kernel_hits__checked(watch->hits);
	}
}

static void *kernel_watch__work(void *arg)
{
	struct kernel_watch *watch = arg;
	unsigned long long retry_at = 0;

	if (watch->opts.names)
		kernel_watch__load_image(watch);

	while (!watch->stop) {
		unsigned long long fetch_at = watch->fetch_at;
		unsigned int heard = watch->heard;
		bool measured = !watch->ksymbols || ksymbol_watch__measure(watch->ksymbols);

		if (watch->modules)
			module_watch__find_files(watch->modules);
		if (watch->hits)
			kernel_watch__check_hits(watch);

		if (atomic_exchange(&watch->answered, heard) != heard) {
			wake(watch->wake_fd);
		} else if (fetch_at && rdclock() >= fetch_at &&
			   atomic_compare_exchange_strong(&watch->fetch_at, &fetch_at, 0)) {
			unsigned long long none = 0;

			/* Passes pause for a second after some were disturbed. Try once more. */
			if (!module_watch__fetch_symbols(watch->modules) && fetch_at != retry_at) {
				retry_at = rdclock() + NSEC_PER_SEC;
				atomic_compare_exchange_strong(&watch->fetch_at, &none, retry_at);
			}
			continue;
		}

		wait_for_wake(watch->worker.wake_fd,
			      !measured ? MEASURE_MS : watch->fetch_at ? REST_MS / 2 : -1);
	}
	return NULL;
}

static bool kernel_watch__start_helpers(struct kernel_watch *watch)
{
	struct fdarray *fds = &watch->listener_fds;
	sigset_t all, old;

	if (watch->listener.wake_fd < 0 || watch->worker.wake_fd < 0 ||
	    fdarray__add(fds, watch->listener.wake_fd, POLLIN, fdarray_flag__default) < 0 ||
	    (watch->modules && fdarray__add(fds, module_watch__fd(watch->modules), POLLIN,
					    fdarray_flag__default) < 0) ||
	    (watch->ksymbols && ksymbol_watch__add_fds(watch->ksymbols, fds)))
		return false;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	watch->listener.running = !pthread_create(&watch->listener.thread, NULL,
						  kernel_watch__listen, watch);
	watch->worker.running = !pthread_create(&watch->worker.thread, NULL,
						kernel_watch__work, watch);
	pthread_sigmask(SIG_SETMASK, &old, NULL);

	/* setns(), which perf needs for other mount namespaces, refuses a shared fs_struct. */
	unshare(CLONE_FS);
	return watch->listener.running && watch->worker.running;
}

static void helper__stop(struct helper *helper)
{
	if (helper->running) {
		wake(helper->wake_fd);
		pthread_join(helper->thread, NULL);
	}
}

/* Counts the evsels whose events all have a time. */
static int evlist__nr_timed(struct evlist *evlist)
{
	struct evsel *evsel;
	int nr = 0;

	evlist__for_each_entry(evlist, evsel) {
		nr += evsel->core.attr.sample_id_all &&
		      (evsel->core.attr.sample_type & PERF_SAMPLE_TIME);
	}
	return nr;
}

/* Descriptors are given out lowest first, so a new one tells how many are left. */
static bool has_spare_fds(int newest, int nr)
{
	struct rlimit limit;

	return newest >= 0 && !getrlimit(RLIMIT_NOFILE, &limit) &&
	       (rlim_t)newest + nr < limit.rlim_cur;
}

static bool kernel_watch__init(struct kernel_watch *watch)
{
	const struct kernel_watch_opts *opts = &watch->opts;
	const struct perf_event_attr *attr = &evlist__first(opts->evlist)->core.attr;
	int nr_timed = opts->recording ? evlist__nr_timed(opts->evlist) : 0;
	enum code_order order = CODE_BY_POSITION;

	if (!has_spare_fds(watch->wake_fd, SPARE_FDS))
		return false;

	if (nr_timed == evlist__nr_entries(opts->evlist))
		order = opts->at_tail ? CODE_BY_TIME_AT_TAIL : CODE_BY_TIME;
	else if (nr_timed || (opts->recording && opts->at_tail))
		attr = NULL;	/* Neither time nor position would put a load in its place. */

	watch->queue = code_queue__new(opts->evlist, order, watch->wake_fd);
	if (!watch->queue)
		return false;

	watch->listener.wake_fd = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
	watch->worker.wake_fd = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
	watch->modules = module_watch__new(watch->machine, watch->queue, attr);
	if (watch->modules && opts->recording)
		watch->fetch_at = rdclock() + REST_MS * NSEC_PER_MSEC;

	if (opts->ksymbols) {
		if (!has_spare_fds(watch->wake_fd, SPARE_FDS + cpu__max_present_cpu().cpu))
			attr = NULL;
		watch->ksymbols = ksymbol_watch__new(watch->machine, watch->queue, attr);
	}

	/* The first look-up reads the kernel's maps. Make it on the thread that changes them. */
	kallsyms_table__put(kernel_symbols__dynamic(watch->machine->kernel_symbols, NULL,
						    /*named_only=*/true));

	if (opts->recording) {
		watch->hits = kernel_hits__new(opts->evlist, watch->image_start, watch->image_end,
					       opts->names);
		if (!watch->hits)
			return false;
	}
	return (watch->modules || watch->ksymbols || opts->recording) &&
	       kernel_watch__start_helpers(watch);
}

struct kernel_watch *kernel_watch__new(struct machine *machine,
				       const struct kernel_watch_opts *opts)
{
	struct map *kernel = machine__kernel_map(machine);
	struct kernel_watch *watch;

	if (evlist__exclude_kernel(opts->evlist) || !kernel || !map__kmap(kernel)->ref_reloc_sym)
		return NULL;

	watch = zalloc(sizeof(*watch));
	if (!watch)
		return NULL;

	watch->machine = machine;
	watch->opts = *opts;
	watch->image_start = map__start(kernel);
	watch->image_end = map__end(kernel);
	watch->wake_fd = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
	watch->listener.wake_fd = -1;
	watch->worker.wake_fd = -1;
	fdarray__init(&watch->listener_fds, 16);
	if (kernel_watch__init(watch))
		return watch;

	pr_debug("Not following changes to the kernel's code\n");
	kernel_watch__delete(watch);
	return NULL;
}

void kernel_watch__delete(struct kernel_watch *watch)
{
	if (!watch)
		return;

	watch->stop = true;
	helper__stop(&watch->listener);
	helper__stop(&watch->worker);

	kernel_hits__delete(watch->hits);
	kallsyms_table__put(watch->image.table);
	ksymbol_watch__delete(watch->ksymbols);
	module_watch__delete(watch->modules);
	code_queue__delete(watch->queue);
	fdarray__exit(&watch->listener_fds);
	close(watch->listener.wake_fd);
	close(watch->worker.wake_fd);
	close(watch->wake_fd);
	free(watch);
}

int kernel_watch__fd(const struct kernel_watch *watch)
{
	return watch ? watch->wake_fd : -1;
}

struct kernel_hits *kernel_watch__hits(const struct kernel_watch *watch)
{
	return watch && watch->opts.names ? watch->hits : NULL;
}

struct module_watch *kernel_watch__modules(const struct kernel_watch *watch)
{
	return watch ? watch->modules : NULL;
}

void kernel_watch__listed(struct kernel_watch *watch, u64 start, u64 size)
{
	/* What is listed at the tail of one file is not in the next. */
	if (watch && watch->ksymbols && !watch->opts.at_tail)
		ksymbol_watch__listed(watch->ksymbols, start, size);
}

void kernel_watch__begin_file(struct kernel_watch *watch)
{
	if (!watch)
		return;

	code_queue__repeat(watch->queue);

	/* Without timestamps, or if addresses are not in samples, list old code at once. */
	if (watch->ksymbols &&
	    (code_queue__order(watch->queue) == CODE_BY_POSITION || watch->opts.unseen_addresses))
		ksymbol_watch__find_old(watch->ksymbols, watch->queue);
}

size_t kernel_watch__before_read(struct kernel_watch *watch, void **events)
{
	if (!watch)
		return 0;

	clear_wake(watch->wake_fd);
	if (code_queue__order(watch->queue) == CODE_BY_POSITION) {
		if (watch->modules && module_watch__hasten_unloads(watch->modules))
			wake(watch->listener.wake_fd);
		if (watch->ksymbols && !ksymbol_watch__hear(watch->ksymbols))
			wake(watch->worker.wake_fd);
	}
	return code_queue__take(watch->queue, /*rings_read=*/false, events);
}

/* Whether the queue has all changes that concern the samples up to the rdclock() time @then. */
static bool kernel_watch__is_settled(struct kernel_watch *watch, u64 then)
{
	u64 addr;

	/* The helpers will not see the events that are read here, so wake them. */
	if (watch->ksymbols && !ksymbol_watch__hear(watch->ksymbols)) {
		wake(watch->worker.wake_fd);
		return false;
	}
	if (watch->modules && !module_watch__is_settled(watch->modules, then)) {
		wake(watch->listener.wake_fd);
		return false;
	}
	return !kernel_hits__unchecked(watch->hits, &addr);
}

size_t kernel_watch__after_read(struct kernel_watch *watch, void **events, bool *may_end_round)
{
	enum code_order order = watch ? code_queue__order(watch->queue) : CODE_BY_POSITION;

	*may_end_round = order == CODE_BY_POSITION ||
			 (order == CODE_BY_TIME &&
			  kernel_watch__is_settled(watch, watch->last_round));
	if (!watch)
		return 0;

	if (*may_end_round)
		watch->last_round = rdclock();
	return code_queue__take(watch->queue, /*rings_read=*/true, events);
}

void kernel_watch__scan(struct kernel_watch *watch, struct mmap *ring, void *data, size_t size,
			size_t *skip)
{
	if (watch && kernel_hits__scan(watch->hits, ring, data, size, skip))
		wake(watch->worker.wake_fd);
}

static bool kernel_watch__await_helpers(struct kernel_watch *watch, int timeout_ms)
{
	if (!watch->waiting) {
		watch->asked++;
		wake(watch->listener.wake_fd);
	}

	do {
		wait_for_wake(watch->wake_fd, watch->answered == watch->asked ? 0 : timeout_ms);
		watch->waiting = watch->answered != watch->asked;
	} while (watch->waiting && timeout_ms < 0);

	return !watch->waiting;
}

bool kernel_watch__settle(struct kernel_watch *watch, int timeout_ms)
{
	/* After the last sample, the worker can go on reading symbols while the file is ended. */
	if (!watch || (timeout_ms < 0 && kernel_watch__is_settled(watch, rdclock())))
		return true;

	return kernel_watch__await_helpers(watch, timeout_ms);
}

const struct placed_table *kernel_watch__image(struct kernel_watch *watch)
{
	if (watch && !watch->has_image)
		kernel_watch__await_helpers(watch, /*timeout_ms=*/-1);

	return watch && watch->has_image ? &watch->image : NULL;
}

static bool kernel_watch__is_unknown(struct kernel_watch *watch, u64 addr)
{
	if (addr - watch->image_start < watch->image_end - watch->image_start ||
	    (s64)(addr ^ watch->image_start) < 0 || addr >= PERF_CONTEXT_MAX)
		return false;

	return !maps__find_symbol(machine__kernel_maps(watch->machine), addr, /*mapp=*/NULL);
}

void kernel_watch__explain(struct kernel_watch *watch, struct perf_sample *sample)
{
	struct code_queue *queue;
	void *events = NULL;
	bool unknown;
	size_t size;

	if (!watch || !watch->ksymbols || watch->explained ||
	    sample->cpumode != PERF_RECORD_MISC_KERNEL)
		return;

	unknown = kernel_watch__is_unknown(watch, sample->ip);
	for (u64 i = 0; !unknown && sample->callchain && i < sample->callchain->nr; i++)
		unknown = kernel_watch__is_unknown(watch, sample->callchain->ips[i]);

	/* The sample cannot wait for the draining thread, so use a queue of its own. */
	queue = unknown ? code_queue__new(watch->opts.evlist, CODE_BY_TIME, /*wake_fd=*/-1) : NULL;
	if (!queue)
		return;

	watch->explained = true;
	ksymbol_watch__find_old(watch->ksymbols, queue);
	size = code_queue__take(queue, /*rings_read=*/true, &events);
	for (union perf_event *event = events; (void *)event < events + size;
	     event = (void *)event + event->header.size)
		machine__process_event(watch->machine, event, sample);
	code_queue__delete(queue);
}
