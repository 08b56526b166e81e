/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TESTS_FAKE_ROOT_H
#define __PERF_TESTS_FAKE_ROOT_H

#include <limits.h>
#include <stddef.h>
#include <linux/compiler.h>
#include <linux/types.h>

/* A temporary directory that stands for the root of a made-up machine. */
struct fake_root {
	char dir[64];
	char kallsyms[PATH_MAX];
};

/* Runs a test in a new root, and removes that whatever the result. */
int fake_root__run(int (*test)(struct fake_root *root));

/* Both make a file anew, and the directories to it. @path starts with a slash. */
int fake_root__write(struct fake_root *root, const char *path, const void *data, size_t size);
int fake_root__printf(struct fake_root *root, const char *path, const char *fmt, ...)
	__printf(3, 4);

/* Writes an ELF note with a build id, each of whose bytes is @byte. */
int fake_root__write_build_id(struct fake_root *root, const char *path, u8 byte);

#endif /* __PERF_TESTS_FAKE_ROOT_H */
