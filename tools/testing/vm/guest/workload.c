// SPDX-License-Identifier: GPL-2.0
/*
 * usage: workload NAME JOB...
 *
 * Spends time in chosen parts of the kernel, under the task name NAME. A job is
 * a fixed amount of work, so a guest that is held up still yields its samples.
 * The job "wait:NAME" prints its parent's pid, waits for a line, and takes that task name.
 * A last job "forever" repeats the others until the process is killed.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/if_alg.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include "bpf-syscall.h"

/* The core kernel, and whatever is attached to the functions behind these calls. */
static void syscalls(void)
{
	for (int i = 0; i < 80000; i++) {
		syscall(SYS_getppid);
		syscall(SYS_getuid);
		syscall(SYS_getgid);
	}
}

/* Little but indirect calls: the kernel makes one to poll each entry. */
static void polls(void)
{
	static struct pollfd entries[1000];
	int ends[2];

	if (pipe(ends))
		err(1, "pipe");
	for (int i = 0; i < 1000; i++)
		entries[i] = (struct pollfd) { .fd = ends[0], .events = POLLIN, };
	for (int i = 0; i < 12000; i++)
		poll(entries, 1000, 0);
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

/* The module that has this hash algorithm. */
static void hash(const char *algorithm)
{
	struct sockaddr_alg address = { .salg_family = AF_ALG, .salg_type = "hash" };
	int transform = socket(AF_ALG, SOCK_SEQPACKET, 0), request;
	static char data[1 << 16];

	strncpy((char *)address.salg_name, algorithm, sizeof(address.salg_name) - 1);
	if (transform < 0 || bind(transform, (void *)&address, sizeof(address)))
		err(1, "AF_ALG %s", algorithm);
	request = accept(transform, NULL, NULL);
	for (int i = 0; i < 40; i++) {
		if (write(request, data, sizeof(data)) != sizeof(data))
			err(1, "hashing with %s", algorithm);
	}
	close(request);
	close(transform);
}

/* The filter allows all. It looks at an argument, or the kernel would cache its answers. */
static void install_filter(void)
{
	static struct sock_filter insns[1002] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
	};
	struct sock_fprog filter = { .len = 1, .filter = insns };

	while (filter.len < 1000) {
		insns[filter.len++] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ, 12345, 0, 1);
		insns[filter.len++] = (struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW);
	}
	insns[filter.len++] = (struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW);
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
		err(1, "seccomp");
}

/* A long seccomp filter, which is kernel code that has no symbol and no event. */
static void filtered(void)
{
	if (!prctl(PR_GET_SECCOMP))
		install_filter();
	for (int i = 0; i < 60000; i++)
		syscall(SYS_getegid);
}

static void wait_and_rename(const char *name)
{
	char line[16];

	if (dprintf(STDOUT_FILENO, "%d\n", getppid()) < 0 ||
	    read(STDIN_FILENO, line, sizeof(line)) <= 0)
		errx(1, "nobody answers");
	if (prctl(PR_SET_NAME, name))
		err(1, "prctl");
}

int main(int argc, char **argv)
{
	if (argc < 3)
		errx(2, "usage: workload NAME JOB...");
	if (prctl(PR_SET_NAME, argv[1]))
		err(1, "prctl");

	for (int i = 2; i < argc; i++) {
		if (!strcmp(argv[i], "syscalls"))
			syscalls();
		else if (!strcmp(argv[i], "polls"))
			polls();
		else if (!strcmp(argv[i], "files"))
			files();
		else if (!strcmp(argv[i], "xdp"))
			xdp();
		else if (!strcmp(argv[i], "filtered"))
			filtered();
		else if (!strncmp(argv[i], "hash:", 5))
			hash(argv[i] + 5);
		else if (!strncmp(argv[i], "wait:", 5))
			wait_and_rename(argv[i] + 5);
		else if (!strcmp(argv[i], "forever"))
			i = 1;
		else
			errx(2, "there is no job '%s'", argv[i]);
	}
	return 0;
}
