// SPDX-License-Identifier: GPL-2.0
#include "module-watch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/list.h>
#include <linux/netlink.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "code-queue.h"
#include "dso.h"
#include "event-clock.h"
#include "kallsyms-table.h"
#include "kernel-proof.h"
#include "machine.h"
#include "map.h"
#include "module-list.h"
#include "mutex.h"
#include "symbol.h"
#include "time-utils.h"

/* PROC_USER_INIT_INO, the inode of the initial user namespace. */
#define INIT_USER_NS	0xeffffffdU

/* One build of a module at one address. It stays in the list when it is unloaded. */
struct watched {
	struct list_head node;
	struct kernel_module module;
	struct placed_table names;
	/* The path of the .ko, or the module's name if it has none. NULL until looked for. */
	char *file;
	bool loaded;
	/* Its uevent has come, but the unload is not in the queue yet. */
	bool leaving;
	u64 load_time, unload_time;
};

struct module_watch {
	struct mutex lock;
	int fd;
	struct machine *machine;
	struct code_queue *queue;
	const struct perf_event_attr *attr;
	struct list_head modules;
	unsigned int nr_without_file;

	/* How many uevents have been read, and how many of them a check has dealt with. */
	unsigned int nr_heard, nr_checked;
	/* Whether a uevent that no check has dealt with is for a load. */
	bool heard_load;
	/* The rdclock() time up to which all changes are in the queue. */
	u64 quiet_until;
	u64 last_time;
};

static struct watched *module_watch__add(struct module_watch *watch,
					 const struct kernel_module *module, const char *file)
{
	struct watched *watched = zalloc(sizeof(*watched));

	if (watched) {
		watched->module = *module;
		watched->file = file ? strdup(file) : NULL;
		watch->nr_without_file += !watched->file;
		list_add_tail(&watched->node, &watch->modules);
	}
	return watched;
}

static int module_watch__add_map(struct map *map, void *watch)
{
	struct kernel_module module;
	struct watched *watched;

	if (!map__kernel_module(map, &module))
		return 0;

	watched = module_watch__add(watch, &module, dso__long_name(map__dso(map)));
	if (watched)
		watched->loaded = true;
	return watched ? 0 : -ENOMEM;
}

static int open_uevents(void)
{
	struct sockaddr_nl from_kernel = { .nl_family = AF_NETLINK, .nl_groups = 1, };
	struct stat st;
	int fd;

	/* A container with a user namespace of its own can listen, but hears nothing. */
	if (!stat("/proc/self/ns/user", &st) && st.st_ino != INIT_USER_NS)
		return -1;

	fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, NETLINK_KOBJECT_UEVENT);
	if (fd >= 0 && bind(fd, (void *)&from_kernel, sizeof(from_kernel))) {
		close(fd);
		fd = -1;
	}
	return fd;
}

struct module_watch *module_watch__new(struct machine *machine, struct code_queue *queue,
				       const struct perf_event_attr *attr)
{
	struct module_watch *watch;

	if (!symbol_conf.use_modules || access("/proc/modules", R_OK))
		return NULL;

	watch = zalloc(sizeof(*watch));
	if (!watch)
		return NULL;

	mutex_init(&watch->lock);
	INIT_LIST_HEAD(&watch->modules);
	watch->machine = machine;
	watch->queue = queue;
	watch->attr = attr;
	watch->fd = open_uevents();
	watch->quiet_until = rdclock();

	/* The machine listed its modules before the socket was open, so the first check looks. */
	watch->nr_heard = 1;
	if (machine__for_each_kernel_map(machine, module_watch__add_map, watch)) {
		module_watch__delete(watch);
		return NULL;
	}
	return watch;
}

void module_watch__delete(struct module_watch *watch)
{
	struct watched *watched, *next;

	if (!watch)
		return;

	list_for_each_entry_safe(watched, next, &watch->modules, node) {
		kallsyms_table__put(watched->names.table);
		free(watched->file);
		free(watched);
	}
	if (watch->fd >= 0)
		close(watch->fd);
	mutex_destroy(&watch->lock);
	free(watch);
}

int module_watch__fd(const struct module_watch *watch)
{
	return watch->fd;
}

/* Empties the socket. The caller holds the lock. */
static void module_watch__hear(struct module_watch *watch)
{
	static const char add[] = "add@/module/", remove[] = "remove@/module/";
	char uevent[128], name[sizeof(uevent)];
	struct watched *watched;
	u64 now = rdclock();
	ssize_t len;

	if (watch->fd < 0)
		return;

	while ((len = recv(watch->fd, uevent, sizeof(uevent) - 1, 0)) >= 0 || errno == ENOBUFS) {
		bool overflow = len < 0;

		uevent[overflow ? 0 : len] = '\0';
		if (overflow || strstarts(uevent, add)) {
			watch->heard_load = true;
			watch->nr_heard++;
		}
		if (!overflow && !strstarts(uevent, remove))
			continue;

		watch->nr_heard++;
		scnprintf(name, sizeof(name), "[%s]", overflow ? "" : uevent + strlen(remove));
		list_for_each_entry(watched, &watch->modules, node) {
			if (watched->loaded && (overflow || !strcmp(watched->module.name, name)))
				watched->leaving = true;
		}
	}

	if (watch->nr_heard == watch->nr_checked)
		watch->quiet_until = now;
}

static void module_watch__queue(struct module_watch *watch, const struct watched *watched,
				enum code_verb verb, u64 time)
{
	struct code_change change = {
		.verb = verb,
		.name = verb == CODE_LOAD && watched->file ? watched->file : watched->module.name,
		.time = time,
		.start = watched->module.start,
		.size = watched->module.size,
		.bid = watched->module.bid,
	};

	/* An event with no time takes effect too early, which is safe only for an unload. */
	if (time || verb == CODE_UNLOAD)
		code_queue__add(watch->queue, &change);
}

static void module_watch__change(struct module_watch *watch, struct watched *watched, bool loaded,
				 u64 time)
{
	/* Keep the changes in order, with a gap in which a load can be repeated. */
	if (time) {
		time = max(time, watch->last_time + 2);
		watch->last_time = time;
	}

	*(loaded ? &watched->load_time : &watched->unload_time) = time;
	watched->loaded = loaded;
	watched->leaving = false;
	module_watch__queue(watch, watched, loaded ? CODE_LOAD : CODE_UNLOAD, time);
}

static void module_watch__load(struct module_watch *watch, const struct kernel_module *module,
			       u64 time)
{
	struct watched *watched, *found = NULL;
	const char *file = NULL;

	list_for_each_entry(watched, &watch->modules, node) {
		if (strcmp(watched->module.name, module->name) ||
		    !build_id__same(&watched->module.bid, &module->bid))
			continue;

		file = watched->file ?: file;
		if (watched->module.start == module->start)
			found = watched;
	}

	found = found ?: module_watch__add(watch, module, file);
	if (found)
		module_watch__change(watch, found, /*loaded=*/true, time);
}

/* Returns the entry for @watched in the present list @now, or NULL if it has gone. */
static struct kernel_module *watched__in(const struct watched *watched,
					 const struct module_list *now)
{
	struct kernel_module *module = module_list__find(now, watched->module.name);

	return watched->loaded && !watched->leaving && module &&
	       module->start == watched->module.start ? module : NULL;
}

/*
 * Reads the list of modules into @now, in which only the new ones keep a start. Returns
 * whether any module has come or gone.
 */
static bool module_watch__look(struct module_watch *watch, struct module_list *now,
			       unsigned int *nr_heard, bool *any_new)
{
	struct kernel_module *module;
	struct watched *watched;
	bool any_gone = false;

	mutex_lock(&watch->lock);
	module_watch__hear(watch);
	*nr_heard = watch->nr_heard;
	mutex_unlock(&watch->lock);

	/* This can wait for a module's unload to complete. If it fails, all modules go. */
	module_list__exit(now);
	if (module_list__read(now, "/proc/modules", /*is_host=*/true))
		module_list__exit(now);

	mutex_lock(&watch->lock);
	list_for_each_entry(watched, &watch->modules, node) {
		module = watched__in(watched, now);
		if (module)
			module->start = 0;
		else if (watched->loaded)
			watched->leaving = true;
		any_gone |= watched->leaving;
	}
	mutex_unlock(&watch->lock);

	*any_new = false;
	module_list__for_each(now, module) {
		if (module->start) {
			kernel_module__identify(module, "");
			*any_new = true;
		}
	}
	return any_gone || *any_new;
}

/* Gets what to add to rdclock() for the time of a change. Without timestamps that is 0. */
static bool module_watch__clock(struct module_watch *watch, u64 *offset)
{
	*offset = 0;
	return watch->attr && (code_queue__order(watch->queue) == CODE_BY_POSITION ||
			       event_clock__offset(watch->attr, offset));
}

bool module_watch__check(struct module_watch *watch)
{
	bool done, changed = false, any_new, has_clock = false;
	struct kernel_module *module;
	struct module_list now = {};
	struct watched *watched;
	unsigned int nr_heard;
	u64 offset = 0;

	mutex_lock(&watch->lock);
	module_watch__hear(watch);
	done = watch->fd >= 0 && watch->nr_heard == watch->nr_checked;
	mutex_unlock(&watch->lock);

	while (!done) {
		u64 before = rdclock(), after, gone;

		changed = module_watch__look(watch, &now, &nr_heard, &any_new);
		after = rdclock();
		has_clock = has_clock || (changed && module_watch__clock(watch, &offset));

		/* The list is of use only if no uevent came while it was read. */
		mutex_lock(&watch->lock);
		module_watch__hear(watch);
		done = watch->nr_heard == nr_heard;
		if (done) {
			gone = any_new || watch->heard_load || watch->fd < 0 ?
			       watch->quiet_until : before;

			list_for_each_entry(watched, &watch->modules, node) {
				if (watched->leaving)
					module_watch__change(watch, watched, /*loaded=*/false,
							     has_clock ? gone + offset : 0);
			}
			module_list__for_each(&now, module) {
				if (module->start && module->load_id)
					module_watch__load(watch, module,
							   has_clock ? after + offset : 0);
			}

			watch->nr_checked = nr_heard;
			watch->heard_load = false;
			watch->quiet_until = watch->fd >= 0 ? after : before;
		}
		mutex_unlock(&watch->lock);
	}

	module_list__exit(&now);
	return changed;
}

bool module_watch__is_settled(struct module_watch *watch, u64 then)
{
	bool settled;

	mutex_lock(&watch->lock);
	module_watch__hear(watch);
	settled = watch->quiet_until >= then && !watch->nr_without_file;
	mutex_unlock(&watch->lock);
	return settled;
}

bool module_watch__hasten_unloads(struct module_watch *watch)
{
	struct watched *watched;
	bool due;

	mutex_lock(&watch->lock);
	module_watch__hear(watch);
	due = watch->nr_heard != watch->nr_checked;
	if (due) {
		list_for_each_entry(watched, &watch->modules, node) {
			if (watched->leaving)
				module_watch__change(watch, watched, /*loaded=*/false, /*time=*/0);
		}
	}
	mutex_unlock(&watch->lock);
	return due;
}

/*
 * Returns the entry after @prev, which is NULL at first. An entry is never freed and
 * its module never changes, so the lock is not needed between calls. Only one thread
 * sets the file and the symbols.
 */
static struct watched *module_watch__next(struct module_watch *watch, struct watched *prev)
{
	struct list_head *next;

	mutex_lock(&watch->lock);
	next = prev ? prev->node.next : watch->modules.next;
	mutex_unlock(&watch->lock);
	return next == &watch->modules ? NULL : list_entry(next, struct watched, node);
}

#define for_each_watched(watch, watched) \
	for (watched = NULL; (watched = module_watch__next(watch, watched));)

void module_watch__find_files(struct module_watch *watch)
{
	bool by_time = code_queue__order(watch->queue) != CODE_BY_POSITION;
	struct watched *watched;

	for_each_watched(watch, watched) {
		char *file = watched->file ? NULL : module__find_file(watched->module.name);

		if (!file)
			continue;

		mutex_lock(&watch->lock);
		watched->file = file;
		if (file[0] == '/' && watched->load_time &&
		    (by_time || (watched->loaded && !watched->leaving))) {
			module_watch__queue(watch, watched, CODE_LOAD, watched->load_time + 1);
			if (!watched->loaded)
				module_watch__queue(watch, watched, CODE_UNLOAD,
						    watched->unload_time);
		}
		watch->nr_without_file--;
		mutex_unlock(&watch->lock);
	}
}

static void module_watch__fetch(struct module_watch *watch, struct watched *watched)
{
	struct placed_table names;

	if (watched->names.table ||
	    kernel_symbols__module(watch->machine->kernel_symbols, &watched->module, /*whole=*/true,
				   &names))
		return;

	mutex_lock(&watch->lock);
	watched->names = names;
	mutex_unlock(&watch->lock);
}

bool module_watch__fetch_symbols(struct module_watch *watch)
{
	struct watched *watched;
	bool all = true;

	for_each_watched(watch, watched) {
		module_watch__fetch(watch, watched);
		all &= !!watched->names.table;
	}
	return all;
}

bool module_watch__covers(struct module_watch *watch, u64 addr)
{
	struct watched *watched;
	bool covered = false;

	/* Several may have had the address, and any of them may be the one that was sampled. */
	for_each_watched(watch, watched) {
		if (addr - watched->module.start < watched->module.size) {
			module_watch__fetch(watch, watched);
			covered |= watched->names.table && addr < watched->names.end;
		}
	}
	return covered;
}

void module_watch__for_each(struct module_watch *watch, void *arg,
			    void (*fn)(const struct kernel_module *module,
				       const struct placed_table *names, void *arg))
{
	struct watched *watched;

	mutex_lock(&watch->lock);
	list_for_each_entry(watched, &watch->modules, node) {
		if (watched->names.table)
			fn(&watched->module, &watched->names, arg);
	}
	mutex_unlock(&watch->lock);
}
