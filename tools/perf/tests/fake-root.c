// SPDX-License-Identifier: GPL-2.0
#include "fake-root.h"

#include <elf.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <internal/lib.h>

#include "build-id.h"
#include "debug.h"
#include "tests.h"
#include "util.h"

int fake_root__run(int (*test)(struct fake_root *root))
{
	struct fake_root root = { .dir = "/tmp/perf-test-root.XXXXXX", };
	int ret;

	TEST_ASSERT_VAL("cannot make a directory", mkdtemp(root.dir));
	scnprintf(root.kallsyms, sizeof(root.kallsyms), "%s/proc/kallsyms", root.dir);
	ret = test(&root);
	rm_rf(root.dir);
	return ret;
}

int fake_root__write(struct fake_root *root, const char *path, const void *data, size_t size)
{
	char name[PATH_MAX], *slash;
	int fd, err;

	scnprintf(name, sizeof(name), "%s%s", root->dir, path);
	slash = strrchr(name, '/');
	*slash = '\0';
	if (mkdir_p(name, 0700))
		return -1;

	*slash = '/';
	fd = open(name, O_WRONLY | O_CREAT | O_TRUNC, 0600);
	if (fd < 0)
		return -1;

	err = writen(fd, data, size) == (ssize_t)size ? 0 : -1;
	close(fd);
	return err;
}

int fake_root__printf(struct fake_root *root, const char *path, const char *fmt, ...)
{
	va_list args;
	char *text;
	int len, err;

	va_start(args, fmt);
	len = vasprintf(&text, fmt, args);
	va_end(args);
	if (len < 0)
		return -1;

	err = fake_root__write(root, path, text, len);
	free(text);
	return err;
}

int fake_root__write_build_id(struct fake_root *root, const char *path, u8 byte)
{
	struct {
		Elf32_Nhdr header;
		char name[4];
		u8 id[BUILD_ID_SIZE];
	} note = { { 4, BUILD_ID_SIZE, NT_GNU_BUILD_ID }, "GNU", {} };

	memset(note.id, byte, sizeof(note.id));
	return fake_root__write(root, path, &note, sizeof(note));
}
