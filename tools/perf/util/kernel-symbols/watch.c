// SPDX-License-Identifier: GPL-2.0
#include "watch.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <sys/eventfd.h>
#include <sys/resource.h>

#include "../cpumap.h"
#include "../debug.h"
#include "../event.h"
#include "../evlist.h"
#include "../evsel.h"
#include "../machine.h"
#include "../map.h"
#include "../maps.h"
#include "../mmap.h"
#include "../sample.h"
#include "history.h"
#include "ksymbols.h"
#include "modules.h"
#include "naming.h"
#include "proof.h"
#include "table.h"

/* How often to see that no module has changed, which bounds the doubt about an unload. */
#define CHECK_MS	250
/* The pause before reading an unwritten trampoline, or a changing /proc/modules, again. */
#define RETRY_MS	5
/* The descriptors that the watch may use, and that the command may still want. */
#define SPARE_FDS	24

int kernel_thread__start(struct kernel_thread *thread, void *(*fn)(void *arg), void *arg)
{
	sigset_t all, old;
	int err;

	thread->stop = false;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	err = -pthread_create(&thread->handle, /*attr=*/NULL, fn, arg);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	thread->is_running = !err;

	if (!err && sched_getscheduler(0) == SCHED_FIFO)
		pthread_setschedparam(thread->handle, SCHED_OTHER, &(struct sched_param) {});

	/* setns(), which perf needs for other mount namespaces, refuses a shared fs_struct. */
	unshare(CLONE_FS);
	return err;
}

void kernel_thread__stop(struct kernel_thread *thread)
{
	struct sched_param param;

	if (!thread->is_running)
		return;

	thread->stop = true;
	eventfd_write(thread->wake_fd, 1);
	/* A real-time caller lends its priority, as it does while it waits for a lock. */
	if (!sched_getparam(0, &param) && param.sched_priority)
		pthread_setschedparam(thread->handle, SCHED_FIFO, &param);
	pthread_join(thread->handle, /*retval=*/NULL);
	thread->is_running = false;
}

static void *watch__listen(void *arg)
{
	struct kernel_watch *watch = arg;
	eventfd_t count;
	int nr_ready = 0;

	while (!watch->listener.stop) {
		int ksymbols = watch->ksymbols ? kernel_ksymbols__check(watch->ksymbols) : 0;
		int modules = watch->modules ? kernel_modules__check(watch->modules) : 0;

		for (size_t i = 0; i < ARRAY_SIZE(watch->notify_fds); i++) {
			if ((nr_ready > 0 || modules) && watch->notify_fds[i] >= 0)
				eventfd_write(watch->notify_fds[i], 1);
		}

		nr_ready = fdarray__poll(&watch->fds, ksymbols < 0 || modules < 0 ? RETRY_MS :
						      watch->modules ? CHECK_MS : -1);
		eventfd_read(watch->listener.wake_fd, &count);

		/* The event of a CPU that goes offline would end each poll at once. */
		for (int i = 0; i < watch->fds.nr; i++) {
			if (watch->fds.entries[i].revents & POLLHUP)
				watch->fds.entries[i].fd = -1;
		}
	}
	return NULL;
}

/* Descriptors are given out lowest first, so a new one tells how many are left. */
static bool has_spare_fds(int newest, int nr)
{
	struct rlimit limit;

	return newest >= 0 && !getrlimit(RLIMIT_NOFILE, &limit) &&
	       (rlim_t)newest + nr < limit.rlim_cur;
}

static int watch__poll_for(struct kernel_watch *watch, int fd)
{
	return min(fdarray__add(&watch->fds, fd, POLLIN, fdarray_flag__default), 0);
}

static int watch__start(struct kernel_watch *watch, const struct perf_event_attr *attr,
			enum kernel_watch_scope scope)
{
	int err, fd = watch->listener.wake_fd;
	struct evlist *rings = NULL;

	if (!watch->history || !has_spare_fds(fd, SPARE_FDS))
		return -EMFILE;

	watch->modules = kernel_modules__new(watch->machine, attr);
	if (!has_spare_fds(fd, SPARE_FDS + cpu__max_present_cpu().cpu))
		attr = NULL;
	if (scope == KERNEL_WATCH_MODULES_AND_KSYMBOLS)
		watch->ksymbols = kernel_ksymbols__new(watch->machine, attr);
	if (watch->ksymbols)
		rings = kernel_ksymbols__evlist(watch->ksymbols);

	/*
	 * The first look-up chooses the sources by the kernel's map. Make it now, as another
	 * thread could not read that map while this one changes it.
	 */
	kernel_symtab__put(kernel_symbols__dynamic(watch->machine->kernel_symbols, NULL,
						   /*named_only=*/true));
	if (!watch->modules && !rings)
		return 0;

	err = watch__poll_for(watch, fd);
	if (!err && watch->modules)
		err = watch__poll_for(watch, kernel_modules__fd(watch->modules));
	for (int i = 0; !err && rings && i < evlist__core(rings)->nr_mmaps; i++)
		err = watch__poll_for(watch, evlist__mmap(rings)[i].core.fd);
	return err ?: kernel_thread__start(&watch->listener, watch__listen, watch);
}

struct kernel_watch *kernel_watch__new(struct machine *machine, struct evlist *evlist,
				       enum kernel_watch_scope scope)
{
	struct map *kernel = machine__kernel_map(machine);
	struct kernel_watch *watch;

	if (evlist__exclude_kernel(evlist) || !kernel || !map__kmap(kernel)->ref_reloc_sym)
		return NULL;

	watch = zalloc(sizeof(*watch));
	if (!watch)
		return NULL;

	watch->machine = machine;
	watch->image_start = map__start(kernel);
	watch->image_end = map__end(kernel);
	watch->history = kernel_history__new(KERNEL_CLOCK_SAMPLES);
	watch->listener.wake_fd = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
	watch->notify_fds[0] = -1;
	watch->notify_fds[1] = -1;
	fdarray__init(&watch->fds, 16);
	if (!watch__start(watch, &evlist__first(evlist)->core.attr, scope))
		return watch;

	pr_debug("Not following changes to the kernel's code\n");
	kernel_watch__delete(watch);
	return NULL;
}

void kernel_watch__delete(struct kernel_watch *watch)
{
	if (!watch)
		return;

	kernel_thread__stop(&watch->listener);
	close(watch->listener.wake_fd);
	fdarray__exit(&watch->fds);
	kernel_ksymbols__delete(watch->ksymbols);
	kernel_modules__delete(watch->modules);
	kernel_history__delete(watch->history);
	free(watch);
}

void kernel_watch__add_program(struct kernel_watch *watch, const struct perf_record_ksymbol *event,
			       u32 id)
{
	struct kernel_change program = {
		.name = event->name, .start = event->addr, .size = event->len, .bpf_id = id,
	};

	if (watch && watch->ksymbols)
		kernel_ksymbols__add_program(watch->ksymbols, &program);
}

void kernel_watch__take(struct kernel_watch *watch, struct kernel_history *history, u64 round)
{
	/* The listener does not wake for a uevent that is read here. */
	if (watch->modules && kernel_modules__take(watch->modules, history, round))
		eventfd_write(watch->listener.wake_fd, 1);
	if (watch->ksymbols)
		kernel_ksymbols__take(watch->ksymbols, history, round);
}

void kernel_watch__update(struct kernel_watch *watch)
{
	if (watch)
		kernel_watch__take(watch, watch->history, /*round=*/0);
}

static bool watch__is_unknown(struct kernel_watch *watch, u64 addr)
{
	if (addr - watch->image_start < watch->image_end - watch->image_start ||
	    (s64)(addr ^ watch->image_start) < 0 || addr >= PERF_CONTEXT_MAX)
		return false;

	return !maps__find_symbol(machine__kernel_maps(watch->machine), addr, /*mapp=*/NULL);
}

void kernel_watch__apply(struct kernel_watch *watch, const struct perf_sample *sample)
{
	bool unknown;

	if (!watch)
		return;

	kernel_history__apply(watch->history, watch->machine, sample->time, 0);
	if (!watch->ksymbols || sample->cpumode != PERF_RECORD_MISC_KERNEL)
		return;

	unknown = watch__is_unknown(watch, sample->ip);
	for (u64 i = 0; !unknown && sample->callchain && i < sample->callchain->nr; i++)
		unknown = watch__is_unknown(watch, sample->callchain->ips[i]);

	if (unknown && kernel_ksymbols__list(watch->ksymbols)) {
		kernel_watch__update(watch);
		kernel_history__apply(watch->history, watch->machine, sample->time, 0);
	}
}
