// SPDX-License-Identifier: GPL-2.0
/*
 * usage: churn-on-read MODULE FILE COMMAND...
 *
 * Runs the command, and loads or unloads the module each time that it opens
 * /proc/modules, before the call goes on. So it never finds the modules at rest,
 * however the guest's CPUs take turns. The status is as a shell would give it.
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#define LIST "/proc/modules"

/* Returns a descriptor that has to answer each openat(), so this process may make no more. */
static int hold_opens(void)
{
	struct sock_filter insns[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_openat, 0, 1),
		BPF_STMT(BPF_RET, SECCOMP_RET_USER_NOTIF),
		BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = { sizeof(insns) / sizeof(struct sock_filter), insns };
	int fd = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER,
			 &filter);

	if (fd < 0)
		err(1, "seccomp");
	return fd;
}

static bool opens_list(const struct seccomp_notif *call)
{
	char path[sizeof(LIST)];
	struct iovec here = { path, sizeof(path) };
	struct iovec there = { (void *)call->data.args[1], sizeof(path) };

	return process_vm_readv(call->pid, &here, 1, &there, 1, 0) == sizeof(path) &&
	       !memcmp(path, LIST, sizeof(path));
}

static void load_or_unload(const char *module, int file)
{
	if (syscall(SYS_delete_module, module, 0) && syscall(SYS_finit_module, file, "", 0))
		err(1, "%s", module);
}

int main(int argc, char **argv)
{
	struct pollfd fds[2] = { { .events = POLLIN }, { .events = POLLIN } };
	int file, status;
	pid_t child;

	if (argc < 4)
		errx(2, "usage: churn-on-read MODULE FILE COMMAND...");
	file = open(argv[2], O_RDONLY | O_CLOEXEC);
	if (file < 0)
		err(1, "%s", argv[2]);

	fds[0].fd = hold_opens();
	child = fork();
	if (!child) {
		execvp(argv[3], argv + 3);
		err(127, "%s", argv[3]);
	}
	fds[1].fd = syscall(SYS_pidfd_open, child, 0);
	if (fds[1].fd < 0)
		err(1, "starting %s", argv[3]);

	while (poll(fds, 2, -1) > 0 && !fds[1].revents) {
		struct seccomp_notif_resp answer = { .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE };
		struct seccomp_notif call = {};

		/* A signal can take the call back at any point. It then comes again. */
		if (ioctl(fds[0].fd, SECCOMP_IOCTL_NOTIF_RECV, &call))
			continue;
		if (opens_list(&call))
			load_or_unload(argv[1], file);
		answer.id = call.id;
		ioctl(fds[0].fd, SECCOMP_IOCTL_NOTIF_SEND, &answer);
	}

	syscall(SYS_delete_module, argv[1], 0);
	if (waitpid(child, &status, 0) < 0)
		err(1, "waitpid");
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
