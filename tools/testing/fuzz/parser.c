// SPDX-License-Identifier: GPL-2.0
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <sys/mman.h>

#include "symbol/kallsyms-read.h"

static int check_entry(void *arg, struct kallsyms_entry *entry)
{
	assert(entry->name_len && entry->name_len <= KALLSYMS_MAX_LINE);
	assert(!entry->name[entry->name_len] && !memchr(entry->name, '\t', entry->name_len));
	assert((unsigned char)entry->type > ' ');

	if (entry->owner) {
		assert(entry->owner > entry->name + entry->name_len);
		assert(entry->owner[0] == '[' && entry->owner[strlen(entry->owner) - 1] == ']');
	}
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	int fd = memfd_create("kallsyms", 0);
	char path[32];

	assert(fd >= 0 && write(fd, data, size) == (ssize_t)size);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	kallsyms__read(path, NULL, check_entry, NULL);
	close(fd);
	return 0;
}
