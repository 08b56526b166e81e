// SPDX-License-Identifier: GPL-2.0
/*
 * usage: workload NAME JOB...
 *
 * Spends time in chosen parts of the kernel, under the task name NAME. A job is
 * a fixed amount of work, so a guest that is held up still yields its samples.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

#include "bpf-syscall.h"

/* The core kernel, and whatever is attached to the functions behind these calls. */
static void syscalls(void)
{
	for (int i = 0; i < 60000; i++) {
		syscall(SYS_getppid);
		syscall(SYS_getuid);
		syscall(SYS_getgid);
	}
}

/* The module behind /mnt, which has to search its directory for each new name. */
static void files(void)
{
	char path[64];

	for (int i = 0; i < 1000; i++) {
		snprintf(path, sizeof(path), "/mnt/missing-%d-%d", getpid(), i);
		if (!access(path, F_OK) || errno != ENOENT)
			err(1, "%s", path);
	}
}

/* The XDP dispatcher and the program behind it. */
static void xdp(void)
{
	union bpf_attr get = {}, run = {};
	char packet[64] = {};

	get.pathname = (unsigned long)XDP_PROGRAM_PIN;
	run.test.prog_fd = bpf_or_die(BPF_OBJ_GET, &get);
	run.test.data_in = (unsigned long)packet;
	run.test.data_size_in = sizeof(packet);
	run.test.repeat = 2000000;
	bpf_or_die(BPF_PROG_TEST_RUN, &run);
}

int main(int argc, char **argv)
{
	if (argc < 3)
		errx(2, "usage: workload NAME syscalls|files|xdp...");
	if (prctl(PR_SET_NAME, argv[1]))
		err(1, "prctl");

	for (int i = 2; i < argc; i++) {
		if (!strcmp(argv[i], "syscalls"))
			syscalls();
		else if (!strcmp(argv[i], "files"))
			files();
		else if (!strcmp(argv[i], "xdp"))
			xdp();
		else
			errx(2, "there is no job '%s'", argv[i]);
	}
	return 0;
}
