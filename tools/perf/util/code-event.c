// SPDX-License-Identifier: GPL-2.0
#include "code-event.h"

#include <linux/string.h>

#include "event.h"

const char * const code_verb_prefixes[CODE_NR_VERBS] = {
	[CODE_LOAD]	= "load:",
	[CODE_UNLOAD]	= "unload:",
	[CODE_BPF_INFO]	= "bpf-info:",
	[CODE_LOST]	= "lost:",
};

const char *perf_event__code_name(const union perf_event *event, enum code_verb *verb)
{
	if (event->header.type != PERF_RECORD_MMAP2 ||
	    (event->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_KERNEL)
		return NULL;

	for (*verb = 0; *verb < CODE_NR_VERBS; (*verb)++) {
		if (strstarts(event->mmap2.filename, code_verb_prefixes[*verb]))
			return event->mmap2.filename + strlen(code_verb_prefixes[*verb]);
	}
	return NULL;
}
