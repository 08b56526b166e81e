// SPDX-License-Identifier: GPL-2.0
#include "drain.h"

#include <string.h>
#include <linux/kernel.h>
#include <internal/lib.h>

#include "../evlist.h"
#include "../evsel.h"
#include "../mmap.h"
#include "hits.h"

/* Older kernels make a KSYMBOL or BPF event longer for each listener that got it before. */
static size_t true_size(struct evlist *evlist, union perf_event *event)
{
	struct evsel *evsel = NULL;

	if (event->header.type == PERF_RECORD_KSYMBOL ||
	    event->header.type == PERF_RECORD_BPF_EVENT)
		evsel = evlist__event2evsel(evlist, event);
	return evsel ? evsel__event_size(evsel, event) : event->header.size;
}

void *kernel_drain__walk(struct kernel_drain *drain, struct evlist *evlist,
			 struct kernel_hits *hits, struct mmap *ring, void *data, size_t *size)
{
	/* The data from @kept up to @pos needs no change, and has not been copied. */
	size_t pos = drain->rest, kept = drain->rest_is_copied ? pos : 0, len;

	for (drain->copy.len = 0; pos < *size; pos += len) {
		union perf_event *event = data + pos;
		struct perf_event_header header = event->header;
		size_t here = *size - pos;

		len = header.size ?: here;
		if (len > here) {
			event = memcpy(drain->joined, event, here);
			memcpy((void *)event + here, ring->core.base + page_size, len - here);
		}

		if (hits && header.type == PERF_RECORD_SAMPLE && header.size)
			drain->has_new_hit |= kernel_hits__add_sample(hits, event);

		header.size = true_size(evlist, event);
		if (header.size >= event->header.size ||
		    strbuf_grow(&drain->copy, *size - kept + len))
			continue;

		strbuf_add(&drain->copy, data + kept, pos - kept);
		strbuf_add(&drain->copy, &header, sizeof(header));
		strbuf_add(&drain->copy, &event->header + 1, header.size - sizeof(header));
		kept = pos + len;
	}

	drain->rest = pos - *size;
	drain->rest_is_copied = kept > *size;
	kept = min(kept, *size);
	*size -= kept;
	if (!drain->copy.len)
		return data + kept;

	strbuf_add(&drain->copy, data + kept, *size);
	*size = drain->copy.len;
	return drain->copy.buf;
}
