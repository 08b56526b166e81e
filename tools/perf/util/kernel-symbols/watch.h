/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_WATCH_H
#define __PERF_KERNEL_SYMBOLS_WATCH_H

#include <pthread.h>
#include <stdatomic.h>
#include <api/fd/array.h>

#include "recording.h"

/* A thread that sleeps in poll(), on an eventfd among others. */
struct kernel_thread {
	pthread_t handle;
	int wake_fd;
	bool is_running;
	atomic_bool stop;
};

/* Starts it as an ordinary thread that takes no signals. Returns 0 or -errno. */
int kernel_thread__start(struct kernel_thread *thread, void *(*fn)(void *arg), void *arg);
void kernel_thread__stop(struct kernel_thread *thread);

struct kernel_watch {
	struct machine *machine;
	/* The kernel's map at the start. The image can have symbols beyond it. */
	u64 image_start, image_end;
	/* Either may be NULL. */
	struct kernel_modules *modules;
	struct kernel_ksymbols *ksymbols;
	/* What kernel_watch__apply() applies. */
	struct kernel_history *history;

	struct kernel_thread listener;
	struct fdarray fds;
	/* Eventfds that the listener signals when there may be changes, or -1. */
	atomic_int notify_fds[2];
};

/* Moves the changes so far to @history. It waits for nothing that is slow. */
void kernel_watch__take(struct kernel_watch *watch, struct kernel_history *history, u64 round);

#endif /* __PERF_KERNEL_SYMBOLS_WATCH_H */
