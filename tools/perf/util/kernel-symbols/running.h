/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_SYMBOLS_RUNNING_H
#define __PERF_KERNEL_SYMBOLS_RUNNING_H

/* Questions to the running kernel, and a lock for the threads that ask them. */

#include <linux/types.h>

#include "../mutex.h"

struct perf_event_attr;

/* Returns an event that counts nothing, and whose records have a time in the clock of @like. */
struct perf_event_attr kernel_running__dummy_attr(const struct perf_event_attr *like);

/* Gets what to add to rdclock() for the time of an event like @like. Returns 0 or -errno. */
int kernel_running__clock_offset(const struct perf_event_attr *like, u64 *offset);

/*
 * Reads the BPF trampoline at @addr from /proc/kcore, and returns its size. Returns -EAGAIN
 * if no code is there, as the kernel announces a trampoline before it writes it.
 */
int kernel_running__trampoline_size(u64 addr);

/* One function of a BPF program. @load_time is in CLOCK_BOOTTIME. */
struct kernel_program {
	u64 start, load_time;
	u32 size, id;
};

/* Sets *@programs to all that are loaded, to be freed. Returns their number, or -errno. */
int kernel_running__programs(struct kernel_program **programs);

/* With perf record -r, a real-time thread must not wait for one that is kept off the CPU. */
static inline void mutex_init_inheriting(struct mutex *mutex)
{
	pthread_mutexattr_t attr;

	pthread_mutexattr_init(&attr);
	pthread_mutexattr_setprotocol(&attr, PTHREAD_PRIO_INHERIT);
	if (pthread_mutex_init(&mutex->lock, &attr))
		mutex_init(mutex);
	pthread_mutexattr_destroy(&attr);
}

#endif /* __PERF_KERNEL_SYMBOLS_RUNNING_H */
