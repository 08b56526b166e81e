/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BPF_RELAY_H
#define __PERF_BPF_RELAY_H

#include "synthetic-events.h"

/**
 * struct bpf_relay - Passes KSYMBOL and BPF events from the side band to the recording.
 *
 * An event that follows a task hears only of the programs that the task loads, yet
 * those of any process can run in it. The side band hears of all. Both then tell
 * of the task's own, which does no harm.
 *
 * All functions accept NULL, which stands for nothing to relay.
 */
struct bpf_relay;

/**
 * bpf_relay__new() - Start to collect.
 * @sb_evlist: Not yet open. Its last event is that of evlist__add_bpf_sb_event().
 * @evlist: The recorded events, whose clock and format are used.
 */
struct bpf_relay *bpf_relay__new(struct evlist *sb_evlist, struct evlist *evlist);

/** bpf_relay__delete() - Call this after the side-band thread has stopped. */
void bpf_relay__delete(struct bpf_relay *relay);

/** bpf_relay__flush() - Call this before each read of the ring buffers. */
int bpf_relay__flush(struct bpf_relay *relay, const struct perf_tool *tool,
		     perf_event__handler_t process, struct machine *machine);

#endif /* __PERF_BPF_RELAY_H */
