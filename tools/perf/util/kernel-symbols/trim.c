// SPDX-License-Identifier: GPL-2.0
#include "trim.h"

#include <string.h>
#include <linux/kernel.h>
#include <internal/lib.h>

#include "../event.h"
#include "../evlist.h"
#include "../evsel.h"
#include "../mmap.h"

void *kernel_trim__events(struct kernel_trim *trim, struct evlist *evlist, struct mmap *ring,
			  void *data, size_t *size)
{
	/* The data from @kept up to @pos needs no change, and has not been copied. */
	size_t pos = trim->rest, kept = trim->rest_is_copied ? pos : 0, len;

	for (trim->copy.len = 0; pos < *size; pos += len) {
		const struct perf_event_header *header = data + pos;
		size_t here = *size - pos;
		union perf_event event;
		struct evsel *evsel;

		len = header->size ?: here;
		if (len > sizeof(event) || (header->type != PERF_RECORD_KSYMBOL &&
					    header->type != PERF_RECORD_BPF_EVENT))
			continue;

		memcpy(&event, header, min(len, here));
		if (len > here)
			memcpy((void *)&event + here, ring->core.base + page_size, len - here);

		evsel = evlist__event2evsel(evlist, &event);
		if (!evsel || evsel__event_size(evsel, &event) >= len ||
		    strbuf_grow(&trim->copy, *size - kept + len))
			continue;

		event.header.size = evsel__event_size(evsel, &event);
		strbuf_add(&trim->copy, data + kept, pos - kept);
		strbuf_add(&trim->copy, &event, event.header.size);
		kept = pos + len;
	}

	trim->rest = pos - *size;
	trim->rest_is_copied = kept > *size;
	kept = min(kept, *size);
	*size -= kept;
	if (!trim->copy.len)
		return data + kept;

	strbuf_add(&trim->copy, data + kept, *size);
	*size = trim->copy.len;
	return trim->copy.buf;
}
