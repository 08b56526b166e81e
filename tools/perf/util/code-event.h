/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CODE_EVENT_H
#define __PERF_CODE_EVENT_H

#include <stdbool.h>

union perf_event;

/**
 * enum code_verb - What happened to some of the kernel's code.
 * @CODE_LOAD: A module or a ksymbol has come, with the given start and length.
 * @CODE_UNLOAD: The one at the given start has gone.
 * @CODE_BPF_INFO: The BPF program whose id is in pgoff has been loaded.
 * @CODE_LOST: Events were lost, so no ksymbol can be trusted to be there still.
 * @CODE_NR_VERBS: The number of verbs.
 *
 * A code event is a kernel MMAP2 event whose file name is a verb and a name, as in
 * "load:[xfs]". See "Code events" in Documentation/perf.data-file-format.txt.
 */
enum code_verb {
	CODE_LOAD,
	CODE_UNLOAD,
	CODE_BPF_INFO,
	CODE_LOST,
	CODE_NR_VERBS,
};

/* Each ends in a colon. */
extern const char * const code_verb_prefixes[CODE_NR_VERBS];

/* If @event is a code event, sets *@verb and returns the name after it. Else returns NULL. */
const char *perf_event__code_name(const union perf_event *event, enum code_verb *verb);

static inline bool code_name__is_module(const char *name)
{
	return name[0] == '[' || name[0] == '/';
}

static inline bool perf_event__is_code_event(const union perf_event *event)
{
	enum code_verb verb;

	return perf_event__code_name(event, &verb);
}

#endif /* __PERF_CODE_EVENT_H */
