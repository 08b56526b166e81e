// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel sends perf nothing about modules, but it sends a uevent after a module's init
 * has run, and another before its memory is freed (kernel/module/main.c). Uevents have no
 * time, so a change is dated when it is seen. If another module may have taken the address
 * by then, the unload goes back to the last moment when no uevent was waiting.
 */
#include "modules.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/netlink.h>
#include <linux/nsfs.h>
#include <linux/string.h>
#include <linux/time64.h>
#include <linux/zalloc.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "../machine.h"
#include "../map.h"
#include "../symbol.h"
#include "../time-utils.h"
#include "../util.h"
#include "history.h"
#include "module-list.h"
#include "proof.h"
#include "recording.h"
#include "running.h"

/* PROC_USER_INIT_INO, the inode of the initial user namespace. */
#define INIT_USER_NS	0xeffffffdU

/* One build of a module at one address. */
struct known {
	struct kernel_module module;
	bool is_loaded;
	/* In the samples' clock. */
	u64 load_time, unload_time;
	/* By rdclock(), how far the unload goes back if another module has come, or 0. */
	u64 earliest_unload;
};

struct kernel_modules {
	struct mutex lock;
	int fd;
	const struct perf_event_attr *attr;
	struct kernel_history *changes;
	struct known *known;
	size_t nr, allocated;

	/* Goes up with each uevent. /proc/modules needs reading while @checked differs. */
	unsigned int count, checked;
	/* By rdclock(): the last readings of the socket, of /proc/modules and of the clock. */
	u64 socket_time, list_time, offset_time;
	atomic_ullong change_time;
	u64 offset;
};

#define for_each_known(modules, known) \
	for (known = (modules)->known; known < (modules)->known + (modules)->nr; known++)

static struct known *modules__findnew(struct kernel_modules *modules,
				      const struct kernel_module *module)
{
	struct known *known;

	for_each_known(modules, known) {
		if (known->module.start == module->start &&
		    !strcmp(known->module.name, module->name) &&
		    build_id__same(&known->module.bid, &module->bid))
			return known;
	}
	return realloc_array_as_needed(modules->known, modules->allocated, modules->nr, NULL) ?
	       NULL : &modules->known[modules->nr++];
}

static int modules__add_map(struct map *map, void *modules)
{
	struct known first = { .is_loaded = true, }, *known;

	if (!kernel_map__module(map, &first.module))
		return 0;

	known = modules__findnew(modules, &first.module);
	if (known)
		*known = first;
	return known ? 0 : -ENOMEM;
}

/* A network namespace gets uevents only if the initial user namespace owns it. */
static int open_uevents(void)
{
	struct sockaddr_nl from_kernel = { .nl_family = AF_NETLINK, .nl_groups = 1, };
	int net = open("/proc/self/ns/net", O_RDONLY | O_CLOEXEC);
	int owner = net < 0 ? -1 : ioctl(net, NS_GET_USERNS), fd = -1;
	struct stat st;

	if (net < 0 ? errno == ENOENT : !fstat(owner, &st) && st.st_ino == INIT_USER_NS) {
		fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC,
			    NETLINK_KOBJECT_UEVENT);
	}
	close(owner);
	close(net);

	if (fd >= 0 && bind(fd, (void *)&from_kernel, sizeof(from_kernel))) {
		close(fd);
		fd = -1;
	}
	return fd;
}

struct kernel_modules *kernel_modules__new(struct machine *machine,
					   const struct perf_event_attr *attr)
{
	struct kernel_modules *modules;

	if (!symbol_conf.use_modules || access("/proc/modules", R_OK))
		return NULL;

	modules = zalloc(sizeof(*modules));
	if (!modules)
		return NULL;

	mutex_init_inheriting(&modules->lock);
	modules->attr = attr;
	modules->changes = kernel_history__new(KERNEL_CLOCK_SAMPLES);
	modules->fd = open_uevents();
	modules->socket_time = rdclock();
	modules->change_time = modules->socket_time;
	/* The machine read /proc/modules before the socket was open, so a check is due. */
	modules->count = 1;
	if (modules->changes && !machine__for_each_kernel_map(machine, modules__add_map, modules))
		return modules;

	kernel_modules__delete(modules);
	return NULL;
}

void kernel_modules__delete(struct kernel_modules *modules)
{
	if (!modules)
		return;

	close(modules->fd);
	kernel_history__delete(modules->changes);
	mutex_destroy(&modules->lock);
	free(modules->known);
	free(modules);
}

int kernel_modules__fd(const struct kernel_modules *modules)
{
	return modules->fd;
}

/* Turns an rdclock() time into the samples' clock, which drifts. Returns 0 if it cannot. */
static u64 modules__date(struct kernel_modules *modules, u64 when)
{
	modules->change_time = rdclock();
	if (modules->change_time - modules->offset_time > NSEC_PER_SEC &&
	    !kernel_running__clock_offset(modules->attr, &modules->offset))
		modules->offset_time = modules->change_time;

	return when && modules->offset_time ? when + modules->offset : 0;
}

static void known__add_change(const struct known *known, struct kernel_history *history)
{
	struct kernel_change change = {
		.kind = known->is_loaded ? KERNEL_CHANGE_LOAD : KERNEL_CHANGE_UNLOAD,
		.time = known->is_loaded ? known->load_time : known->unload_time,
		.name = known->module.name,
		.start = known->module.start,
		.size = known->module.size,
		.bid = known->module.bid,
	};

	/*
	 * A change that has no time counts from the start. That can lose names with an unload,
	 * but would give wrong ones with a load.
	 */
	if (change.time || !known->is_loaded)
		kernel_history__add(history, &change);
}

static void modules__unload(struct kernel_modules *modules, struct known *known, u64 when)
{
	known->is_loaded = false;
	known->unload_time = max(modules__date(modules, when), known->load_time);
	known__add_change(known, modules->changes);
}

/*
 * If a new module has come, it may have had the address of one that has just gone, so those
 * unloads get their earliest time. Otherwise the time at which they were seen stands.
 */
static void modules__confirm_unloads(struct kernel_modules *modules, bool any_new)
{
	struct known *known;

	for_each_known(modules, known) {
		if (known->earliest_unload && any_new)
			modules__unload(modules, known, known->earliest_unload);
		known->earliest_unload = 0;
	}
}

/* The caller holds the lock. */
static void modules__read_uevents(struct kernel_modules *modules)
{
	static const char add[] = "add@/module/", remove[] = "remove@/module/";
	char uevent[128], name[sizeof(uevent)];
	struct known *known;
	u64 now = rdclock();
	ssize_t len;

	while ((len = recv(modules->fd, uevent, sizeof(uevent) - 1, 0)) >= 0 || errno == ENOBUFS) {
		bool overflow = len < 0;

		uevent[overflow ? 0 : len] = '\0';
		if (overflow || strstarts(uevent, remove)) {
			modules->count++;
			scnprintf(name, sizeof(name), "[%s]", uevent + strlen(remove) * !overflow);
			for_each_known(modules, known) {
				if (!known->is_loaded ||
				    (!overflow && strcmp(known->module.name, name)))
					continue;
				modules__unload(modules, known, now);
				known->earliest_unload = modules->socket_time;
			}
		}
		if (overflow || strstarts(uevent, add)) {
			modules->count++;
			modules->change_time = now;
			modules__confirm_unloads(modules, /*any_new=*/true);
		}
	}
	modules->socket_time = now;
}

/* @module has a load id only where no uevents arrive. One from the start has none at first. */
static bool known__is(const struct known *known, const struct kernel_module *module)
{
	const struct kernel_module *old = &known->module;

	if (!known->is_loaded || old->start != module->start || strcmp(old->name, module->name))
		return false;
	if (module->load_id && old->load_id)
		return module->load_id == old->load_id;
	return !build_id__is_defined(&old->bid) || !build_id__is_defined(&module->bid) ||
	       build_id__same(&old->bid, &module->bid);
}

/* Takes in @list, which was read from @begin on. The caller holds the lock. */
static void modules__compare(struct kernel_modules *modules, struct kernel_modlist *list, u64 begin)
{
	struct kernel_module *module;
	struct known *known;
	bool any_new = false;

	for_each_known(modules, known) {
		module = known->is_loaded ? kernel_modlist__find(list, known->module.name) : NULL;
		if (module && known__is(known, module)) {
			known->module.load_id = known->module.load_id ?: module->load_id;
			module->start = 0;
		} else if (known->is_loaded) {
			modules__unload(modules, known, modules->list_time);
		}
	}

	kernel_modlist__for_each(list, module)
		any_new |= module->start != 0;
	modules__confirm_unloads(modules, any_new);

	kernel_modlist__for_each(list, module) {
		known = module->start && module->load_id ? modules__findnew(modules, module) : NULL;
		if (known) {
			*known = (struct known) { .module = *module, .is_loaded = true, };
			known->load_time = modules__date(modules, rdclock());
			known__add_change(known, modules->changes);
		}
	}
	modules->list_time = begin;
	modules->checked = ++modules->count;
}

static bool modules__is_loaded(struct kernel_modules *modules, const struct kernel_module *module)
{
	struct known *known;
	bool found = false;

	mutex_lock(&modules->lock);
	for_each_known(modules, known)
		found |= known__is(known, module) && (known->module.load_id || !module->load_id);
	mutex_unlock(&modules->lock);
	return found;
}

int kernel_modules__check(struct kernel_modules *modules)
{
	struct kernel_modlist list = {};
	struct kernel_module *module;
	u64 begin = rdclock();
	unsigned int count;
	int ret;

	mutex_lock(&modules->lock);
	modules__read_uevents(modules);
	count = modules->count;
	ret = modules->fd < 0 || count != modules->checked;
	mutex_unlock(&modules->lock);
	if (!ret)
		return 0;

	/* If the list cannot be read, no module is known to be there. */
	if (kernel_modlist__read(&list, "/proc/modules", /*is_host=*/true))
		kernel_modlist__exit(&list);
	kernel_modlist__for_each(&list, module) {
		/* Only a uevent or the load id shows a new build at the old one's address. */
		if (modules->fd < 0)
			module->load_id = kernel_module__load_id(module, "");
		if (!modules__is_loaded(modules, module))
			kernel_module__identify(module, "");
	}

	mutex_lock(&modules->lock);
	modules__read_uevents(modules);
	if (modules->count == count)
		modules__compare(modules, &list, begin);
	else
		ret = -EAGAIN;
	mutex_unlock(&modules->lock);
	kernel_modlist__exit(&list);
	return ret;
}

bool kernel_modules__take(struct kernel_modules *modules, struct kernel_history *history,
			  u64 round)
{
	bool check_is_due;

	mutex_lock(&modules->lock);
	modules__read_uevents(modules);
	kernel_history__move(history, modules->changes, round);
	check_is_due = modules->count != modules->checked;
	mutex_unlock(&modules->lock);
	return check_is_due;
}

void kernel_modules__repeat(struct kernel_modules *modules, struct kernel_history *history)
{
	struct known *known;

	mutex_lock(&modules->lock);
	for (int is_loaded = false; is_loaded <= true; is_loaded++) {
		for_each_known(modules, known) {
			if (known->is_loaded == is_loaded)
				known__add_change(known, history);
		}
	}
	mutex_unlock(&modules->lock);
}

bool kernel_modules__get(struct kernel_modules *modules, size_t idx, struct kernel_module *module)
{
	bool found;

	mutex_lock(&modules->lock);
	found = idx < modules->nr;
	if (found)
		*module = modules->known[idx].module;
	mutex_unlock(&modules->lock);
	return found;
}

u64 kernel_modules__last_change(struct kernel_modules *modules)
{
	return modules->change_time;
}
