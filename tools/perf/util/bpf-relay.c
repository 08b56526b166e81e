// SPDX-License-Identifier: GPL-2.0
#include "bpf-relay.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/list.h>
#include <linux/zalloc.h>

#include "event.h"
#include "evlist.h"
#include "evsel.h"
#include "mutex.h"

struct relayed_event {
	struct list_head node;
	u64 time;
	u64 event[];
};

struct bpf_relay {
	struct mutex lock;
	struct list_head events;
	struct evlist *evlist;
	u16 id_hdr_size;
	struct evsel *sb_evsel;
	evsel__sb_cb_t *next_cb;
	void *next_data;
};

static int bpf_relay__collect(union perf_event *event, void *data)
{
	struct bpf_relay *relay = data;
	size_t size = event->header.size - evsel__id_hdr_size(relay->sb_evsel);
	struct relayed_event *copy;

	if (event->header.type != PERF_RECORD_KSYMBOL &&
	    event->header.type != PERF_RECORD_BPF_EVENT)
		return relay->next_cb(event, relay->next_data);

	copy = zalloc(sizeof(*copy) + size + relay->id_hdr_size);
	if (!copy)
		return -ENOMEM;

	memcpy(copy->event, event, size);
	((union perf_event *)copy->event)->header.size = size + relay->id_hdr_size;
	if (evsel__parse_sample_timestamp(relay->sb_evsel, event, &copy->time))
		copy->time = 0;

	mutex_lock(&relay->lock);
	list_add_tail(&copy->node, &relay->events);
	mutex_unlock(&relay->lock);
	return relay->next_cb(event, relay->next_data);
}

struct bpf_relay *bpf_relay__new(struct evlist *sb_evlist, struct evlist *evlist)
{
	const struct perf_event_attr *attr = &evlist__first(evlist)->core.attr;
	struct bpf_relay *relay = zalloc(sizeof(*relay));
	struct evsel *evsel;

	if (!relay)
		return NULL;

	/* Events that share a ring buffer must share the clock. */
	evlist__for_each_entry(sb_evlist, evsel) {
		evsel->core.attr.use_clockid = attr->use_clockid;
		evsel->core.attr.clockid = attr->clockid;
	}

	evsel = evlist__last(sb_evlist);
	evsel__set_sample_bit(evsel, TIME);

	mutex_init(&relay->lock);
	INIT_LIST_HEAD(&relay->events);
	relay->evlist = evlist;
	relay->id_hdr_size = evlist__id_hdr_size(evlist);
	relay->sb_evsel = evsel;
	relay->next_cb = evsel->side_band.cb;
	relay->next_data = evsel->side_band.data;
	evsel->side_band.cb = bpf_relay__collect;
	evsel->side_band.data = relay;
	return relay;
}

int bpf_relay__flush(struct bpf_relay *relay, const struct perf_tool *tool,
		     perf_event__handler_t process, struct machine *machine)
{
	struct relayed_event *pos, *tmp;
	LIST_HEAD(events);
	int err = 0;

	if (!relay)
		return 0;

	mutex_lock(&relay->lock);
	list_splice_init(&relay->events, &events);
	mutex_unlock(&relay->lock);

	list_for_each_entry_safe(pos, tmp, &events, node) {
		if (process && !err) {
			err = perf_tool__process_timed_event(tool, (void *)pos->event, machine,
							     process, relay->evlist, pos->time);
		}
		free(pos);
	}
	return err;
}

void bpf_relay__delete(struct bpf_relay *relay)
{
	if (!relay)
		return;

	bpf_relay__flush(relay, /*tool=*/NULL, /*process=*/NULL, /*machine=*/NULL);
	mutex_destroy(&relay->lock);
	free(relay);
}
