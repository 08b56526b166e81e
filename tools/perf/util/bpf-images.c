// SPDX-License-Identifier: GPL-2.0
#include "bpf-images.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>
#include <bpf/bpf.h>
#include <linux/string.h>

#include "target.h"

static bool deferred;
static atomic_bool xdp_seen, dispatcher_is_new;

/* Returns BPF_PROG_TYPE_UNSPEC if it cannot be had, as when the program has gone. */
static enum bpf_prog_type prog_type(u32 id)
{
	struct bpf_prog_info info = { .type = BPF_PROG_TYPE_UNSPEC, };
	int fd = bpf_prog_get_fd_by_id(id);
	u32 len = sizeof(info);

	if (fd >= 0) {
		bpf_obj_get_info_by_fd(fd, &info, &len);
		close(fd);
	}
	return info.type;
}

static bool images_may_run(void)
{
	u32 id = 0;

	while (!bpf_prog_get_next_id(id, &id)) {
		u32 type = prog_type(id);

		switch (type) {
		case BPF_PROG_TYPE_UNSPEC:
		case BPF_PROG_TYPE_XDP:
		case BPF_PROG_TYPE_TRACING:
		case BPF_PROG_TYPE_STRUCT_OPS:
		case BPF_PROG_TYPE_EXT:
		case BPF_PROG_TYPE_LSM:
			return true;
		default:
			/* A later kernel's type may have images too. */
			if (type >= __MAX_BPF_PROG_TYPE)
				return true;
		}
	}

	/* Not being allowed to list the programs does not mean that there are none. */
	return errno != ENOENT;
}

bool bpf_images__defer(const struct target *target)
{
	bool sees_all_loads = !target__has_task(target) && !target->cpu_list && !target->per_thread;

	deferred = sees_all_loads && !xdp_seen && !images_may_run();
	return deferred;
}

void bpf_images__prog_loaded(u32 id)
{
	enum bpf_prog_type type = prog_type(id);

	if (type == BPF_PROG_TYPE_XDP || type == BPF_PROG_TYPE_UNSPEC)
		xdp_seen = true;
}

static bool is_dispatcher(const char *name)
{
	return strstarts(name, "bpf_dispatcher_");
}

void bpf_images__ksymbol(const char *name)
{
	if (is_dispatcher(name))
		dispatcher_is_new = true;
}

bool bpf_images__is_old_dispatcher(const char *name)
{
	return is_dispatcher(name) && !dispatcher_is_new;
}

bool bpf_images__due(void)
{
	if (!deferred || !xdp_seen || dispatcher_is_new)
		return false;

	deferred = false;
	return true;
}
