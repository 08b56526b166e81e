// SPDX-License-Identifier: GPL-2.0
#include "recording.h"

#include <errno.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/string.h>

#include "../auxtrace.h"
#include "../debug.h"
#include "../event.h"
#include "../sample.h"
#include "../session.h"
#include "../strbuf.h"
#include "history.h"

/* "KHIS", which is far from the types that perf counts up from 0. */
#define UPDATE_TYPE	0x5349484b
#define UPDATE_SIZE	offsetof(struct perf_record_event_update, scale)

bool kernel_history__is_event(const union perf_event *event)
{
	return event->header.type == PERF_RECORD_EVENT_UPDATE &&
	       event->event_update.type == UPDATE_TYPE;
}

void kernel_history__process_event(struct perf_session *session, const union perf_event *event)
{
	size_t pos = UPDATE_SIZE, size = event->header.size;
	ssize_t len = 0;

	if (!session->kernel_history)
		session->kernel_history = kernel_history__new(KERNEL_CLOCK_SAMPLES);

	for (; session->kernel_history && len >= 0 && size - pos >= sizeof(u64); pos += len)
		len = kernel_history__decode(session->kernel_history, (void *)event + pos,
					     size - pos);
	if (len < 0)
		pr_warning_once("Ignoring changes to the kernel's code: their event is damaged.\n");
}

struct synthesis {
	struct kernel_history *history;
	const struct perf_tool *tool;
	perf_event__handler_t process;
	struct strbuf event;
};

static int synthesis__flush(struct synthesis *synthesis)
{
	struct strbuf *event = &synthesis->event;
	u64 padding = 0;

	if (!event->len || strbuf_add(event, &padding, -event->len % sizeof(padding)))
		return event->len ? -ENOMEM : 0;

	((struct perf_event_header *)event->buf)->size = event->len;
	event->len = 0;
	return synthesis->process(synthesis->tool, (void *)event->buf, /*sample=*/NULL,
				  /*machine=*/NULL);
}

static int synthesis__add(const struct kernel_change *change, void *arg)
{
	/* Readers refuse an unknown id, but take 0 for the first evsel. */
	struct perf_record_event_update update = {
		.header.type = PERF_RECORD_EVENT_UPDATE,
		.type = UPDATE_TYPE,
	};
	struct synthesis *synthesis = arg;
	struct strbuf *event = &synthesis->event;

	return strbuf_add(event, &update, event->len ? 0 : UPDATE_SIZE) ?:
	       kernel_history__encode(synthesis->history, change, event) ?:
	       event->len > SZ_32K ? synthesis__flush(synthesis) : 0;
}

int kernel_history__synthesize(struct kernel_history *history, const struct perf_tool *tool,
			       perf_event__handler_t process)
{
	struct synthesis synthesis = { history, tool, process, STRBUF_INIT, };
	int err = history ? kernel_history__for_each(history, synthesis__add, &synthesis) : 0;

	err = err ?: synthesis__flush(&synthesis);
	strbuf_release(&synthesis.event);
	return err;
}

int kernel_history__deliver(struct perf_session *session, const struct perf_sample *sample)
{
	struct kernel_history *history = session->kernel_history;
	u64 time;

	/* An AUX area trace has to be decoded up to each change, as it is up to each event. */
	while (session->auxtrace && (time = kernel_history__next_time(history)) < sample->time) {
		union perf_event event = { .header.type = PERF_RECORD_KSYMBOL, };
		struct perf_sample then = *sample;
		int err;

		then.time = time ?: 1;
		err = session->auxtrace->process_event(session, &event, &then, session->tool);
		if (err < 0)
			return err;
		kernel_history__apply(history, &session->machines.host, then.time, /*nr_rounds=*/0);
	}
	kernel_history__apply(history, &session->machines.host, sample->time, session->nr_rounds);
	return 0;
}

static bool change__from_mmap2(struct kernel_change *change, const union perf_event *event)
{
	static const char * const verbs[] = {
		[KERNEL_CHANGE_FORGET]		= "lost:",
		[KERNEL_CHANGE_LOAD]		= "load:",
		[KERNEL_CHANGE_UNLOAD]		= "unload:",
		[KERNEL_CHANGE_BPF_INFO]	= "bpf-info:",
	};
	const struct perf_record_mmap2 *mmap2 = &event->mmap2;

	if (event->header.type != PERF_RECORD_MMAP2 ||
	    (event->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_KERNEL)
		return false;

	for (size_t kind = KERNEL_CHANGE_FORGET; kind < ARRAY_SIZE(verbs); kind++) {
		if (!strstarts(mmap2->filename, verbs[kind]))
			continue;

		*change = (struct kernel_change) {
			.kind = kind,
			.name = mmap2->filename + strlen(verbs[kind]),
			.start = mmap2->start,
			.size = mmap2->len,
			.bpf_id = mmap2->pgoff,
		};
		if (event->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID)
			build_id__init(&change->bid, mmap2->build_id, mmap2->build_id_size);
		return true;
	}
	return false;
}

bool kernel_history__is_mmap2(const union perf_event *event)
{
	return change__from_mmap2(&(struct kernel_change) {}, event);
}

int kernel_history__process_mmap2(struct machine *machine, const union perf_event *event)
{
	struct kernel_change change;

	return change__from_mmap2(&change, event) ? kernel_change__apply(&change, machine) : 0;
}
