// SPDX-License-Identifier: GPL-2.0
#include "module-watch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/netlink.h>
#include <linux/zalloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <internal/lib.h>

#include "../perf-sys.h"
#include "cloexec.h"
#include "debug.h"
#include "dso.h"
#include "event.h"
#include "evlist.h"
#include "evsel.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "symbol.h"
#include "time-utils.h"
#include "tool.h"
#include "util.h"

struct watched_module {
	struct dso *dso;
	u64 start, size;
};

/* Sorted by start. */
struct module_list {
	struct watched_module *entries;
	size_t nr, allocated;
};

struct module_watch {
	int fd;
	bool changed;
	struct machine *machine;
	struct evlist *evlist;
	struct module_list known;
};

/* One comparison of the known modules with the loaded ones. */
struct module_sync {
	struct perf_tool tool;
	struct module_watch *watch;
	struct module_list loaded;
	const struct perf_tool *user_tool;
	perf_event__handler_t process;
	u64 time;
};

static int module_list__add(struct map *map, void *data)
{
	struct module_list *list = data;

	if (!dso__is_kmod(map__dso(map)))
		return 0;

	if (realloc_array_as_needed(list->entries, list->allocated, list->nr, NULL))
		return -ENOMEM;

	list->entries[list->nr++] = (struct watched_module) {
		.dso = dso__get(map__dso(map)),
		.start = map__start(map),
		.size = map__size(map),
	};
	return 0;
}

static int module_list__add_live(struct map *map, void *data)
{
	return module__load_id("", dso__short_name(map__dso(map))) ?
	       module_list__add(map, data) : 0;
}

static void module_list__exit(struct module_list *list)
{
	while (list->nr)
		dso__put(list->entries[--list->nr].dso);
	zfree(&list->entries);
}

static int watched_module__cmp(const void *key, const void *entry)
{
	u64 a = *(const u64 *)key, b = ((const struct watched_module *)entry)->start;

	return a < b ? -1 : a > b;
}

static struct watched_module *module_list__find(struct module_list *list, u64 start)
{
	return list->nr ? bsearch(&start, list->entries, list->nr, sizeof(*list->entries),
				  watched_module__cmp) : NULL;
}

static bool module_list__has(struct module_list *list, const struct watched_module *module)
{
	struct watched_module *found = module_list__find(list, module->start);

	return found && !strcmp(dso__short_name(found->dso), dso__short_name(module->dso)) &&
	       dso__build_id_equal(found->dso, dso__bid(module->dso));
}

/*
 * Converts a recent rdclock() to the clock of an event. User space cannot read
 * that clock, so make the kernel stamp a COMM event with it. Returns 0 on failure.
 */
static u64 event_time(const struct perf_event_attr *like, u64 then)
{
	struct perf_event_attr attr = {
		.type		= PERF_TYPE_SOFTWARE,
		.config		= PERF_COUNT_SW_DUMMY,
		.size		= sizeof(attr),
		.sample_type	= PERF_SAMPLE_TIME,
		.sample_id_all	= 1,
		.comm		= 1,
		.exclude_kernel	= 1,
		.use_clockid	= like->use_clockid,
		.clockid	= like->clockid,
	};
	int fd = sys_perf_event_open(&attr, 0, -1, -1, perf_event_open_cloexec_flag());
	struct perf_event_mmap_page *ring;
	char name[16];
	u64 time = 0;

	if (fd < 0)
		return 0;

	ring = mmap(NULL, 2 * page_size, PROT_READ, MAP_SHARED, fd, 0);
	if (ring != MAP_FAILED) {
		if (!prctl(PR_GET_NAME, name) && !prctl(PR_SET_NAME, name) && ring->data_head) {
			time = ((u64 *)((void *)ring + page_size + ring->data_head))[-1];
			time -= rdclock() - then;
		}
		munmap(ring, 2 * page_size);
	}
	close(fd);
	return time;
}

static int module_sync__emit(struct module_sync *sync, union perf_event *event)
{
	sync->watch->changed = true;
	return perf_tool__process_timed_event(sync->user_tool, event, sync->watch->machine,
					      sync->process, sync->watch->evlist, sync->time);
}

static int module_sync__unloaded(struct module_sync *sync, const struct watched_module *module)
{
	union perf_event event = {};
	int len = scnprintf(event.ksymbol.name, sizeof(event.ksymbol.name), "%s",
			    dso__short_name(module->dso));

	event.header.type = PERF_RECORD_KSYMBOL;
	event.header.size = offsetof(struct perf_record_ksymbol, name) +
			    PERF_ALIGN(len + 1, sizeof(u64)) +
			    evlist__id_hdr_size(sync->watch->evlist);
	event.ksymbol.addr = module->start;
	event.ksymbol.len = module->size;
	event.ksymbol.flags = PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER;
	return module_sync__emit(sync, &event);
}

static int module_sync__loaded(const struct perf_tool *tool, union perf_event *event,
			       struct perf_sample *sample __maybe_unused,
			       struct machine *machine __maybe_unused)
{
	struct module_sync *sync = container_of(tool, struct module_sync, tool);
	struct watched_module *module = module_list__find(&sync->loaded, event->mmap.start);

	if (!module || module_list__has(&sync->watch->known, module))
		return 0;

	return module_sync__emit(sync, event);
}

static int module_sync__run(struct module_sync *sync)
{
	struct module_watch *watch = sync->watch;
	u64 noticed = rdclock();
	struct machine now;
	int err;

	err = machine__init(&now, "", HOST_KERNEL_ID);
	if (err)
		goto out;

	now.id_hdr_size = evlist__id_hdr_size(watch->evlist);
	err = machine__reload_modules(&now) ?:
	      machine__for_each_kernel_map(&now, module_list__add_live, &sync->loaded);
	if (err)
		goto out;

	sync->time = event_time(&evlist__first(watch->evlist)->core.attr, noticed);

	for (size_t i = 0; i < watch->known.nr && !err; i++) {
		if (!module_list__has(&sync->loaded, &watch->known.entries[i]))
			err = module_sync__unloaded(sync, &watch->known.entries[i]);
	}
	if (!err)
		err = perf_event__synthesize_modules(&sync->tool, module_sync__loaded, &now);

	module_list__exit(&watch->known);
	watch->known = sync->loaded;
	sync->loaded = (struct module_list) {};
out:
	module_list__exit(&sync->loaded);
	machine__exit(&now);
	return err;
}

/* Empties the socket, and returns whether there was, or may have been, news of a module. */
static bool module_watch__poll(struct module_watch *watch)
{
	bool news = false;
	char uevent[32];
	ssize_t len;

	while ((len = recv(watch->fd, uevent, sizeof(uevent), 0)) >= 0 || errno == ENOBUFS)
		news |= len < 0 || memmem(uevent, len, "@/module/", strlen("@/module/"));

	return news;
}

int module_watch__synthesize(struct module_watch *watch, const struct perf_tool *tool,
			     perf_event__handler_t process)
{
	int err = 0;

	while (!err && watch && watch->evlist && module_watch__poll(watch)) {
		struct module_sync sync = { .watch = watch, .user_tool = tool, .process = process };

		err = module_sync__run(&sync);
	}
	return err;
}

void module_watch__update(struct module_watch *watch)
{
	if (!watch || !watch->changed)
		return;

	watch->changed = false;
	if (machine__reload_modules(watch->machine))
		pr_debug("Problems creating module maps, continuing anyway...\n");
}

int module_watch__start(struct module_watch *watch, struct machine *machine,
			struct evlist *evlist)
{
	if (!watch || evlist__exclude_kernel(evlist) || !symbol_conf.use_modules ||
	    symbol_conf.kptr_restrict)
		return 0;

	if (machine__for_each_kernel_map(machine, module_list__add, &watch->known) ||
	    perf_evlist__add_pollfd(evlist__core(evlist), watch->fd, NULL, POLLIN,
				    fdarray_flag__nonfilterable | fdarray_flag__non_perf_event) < 0)
		return -ENOMEM;

	watch->machine = machine;
	watch->evlist = evlist;
	return 0;
}

struct module_watch *module_watch__new(void)
{
	struct sockaddr_nl kernel_uevents = { .nl_family = AF_NETLINK, .nl_groups = 1, };
	struct module_watch *watch;

	if (access("/proc/modules", R_OK) || access("/sys/module", X_OK))
		return NULL;

	watch = zalloc(sizeof(*watch));
	if (!watch)
		return NULL;

	watch->fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC,
			   NETLINK_KOBJECT_UEVENT);
	if (watch->fd < 0 || bind(watch->fd, (void *)&kernel_uevents, sizeof(kernel_uevents))) {
		pr_debug("Cannot listen for modules: %m\n");
		module_watch__delete(watch);
		return NULL;
	}
	return watch;
}

void module_watch__delete(struct module_watch *watch)
{
	if (!watch)
		return;

	if (watch->fd >= 0)
		close(watch->fd);
	module_list__exit(&watch->known);
	free(watch);
}
