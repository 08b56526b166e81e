/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BPF_IMAGES_H
#define __PERF_BPF_IMAGES_H

#include <stdbool.h>
#include <linux/types.h>

struct target;

/*
 * Only /proc/kallsyms has the addresses of BPF trampolines and dispatchers. These
 * functions tell when reading it can be put off, and until when.
 *
 * An image runs only for a program of certain types. A new trampoline comes with a
 * KSYMBOL event, but bpf_dispatcher_xdp gets one at the first attach after boot
 * and is silently reused from then on (kernel/bpf/dispatcher.c).
 */

/**
 * bpf_images__defer() - Put the images off, if it is certain that none can run.
 * @target: What the side-band events are opened on. They must be running.
 *
 * Return: true if they are put off.
 */
bool bpf_images__defer(const struct target *target);

/** bpf_images__prog_loaded() - For the side-band thread. An id of 0 stands for lost events. */
void bpf_images__prog_loaded(u32 id);

/** bpf_images__ksymbol() - For the side-band thread. */
void bpf_images__ksymbol(const char *name);

/**
 * bpf_images__is_old_dispatcher() - Whether this is one that came with no event.
 *
 * One that is made meanwhile may have the address of code that was freed just
 * before, so it must not be backdated.
 */
bool bpf_images__is_old_dispatcher(const char *name);

/** bpf_images__due() - Returns true, once, when a dispatcher that was put off may run. */
bool bpf_images__due(void);

#endif /* __PERF_BPF_IMAGES_H */
