/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The guest's programs call bpf() directly: libbpf would load and unload feature
 * probes of its own, and a scenario has to know every program that comes and goes.
 */
#ifndef BPF_SYSCALL_H
#define BPF_SYSCALL_H

#include <err.h>
#include <linux/bpf.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PIN_DIR		"/sys/fs/bpf/"
#define XDP_PROGRAM_PIN	PIN_DIR "xdp_program"

static inline int bpf_or_die(enum bpf_cmd cmd, union bpf_attr *attr)
{
	int ret = syscall(SYS_bpf, cmd, attr, sizeof(*attr));

	if (ret < 0)
		err(1, "bpf() command %d", cmd);
	return ret;
}

#endif /* BPF_SYSCALL_H */
