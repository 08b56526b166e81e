// SPDX-License-Identifier: GPL-2.0
#include "kallsyms-file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/build_bug.h>
#include <linux/hash.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "build-id.h"
#include "debug.h"
#include "kallsyms-table.h"

#define KALLSYMS_FILE_VERSION	1
#define CHECKSUM_BLOCK		SZ_64K
#define MADE_UP_BASE		(1ULL << 62)

struct file_header {
	char magic[8];
	u32 version;
	u8 build_id[BUILD_ID_SIZE];
	struct kallsyms_shape shape;
	u64 checksum;
};

static_assert(sizeof(struct file_header) == 96, "The format needs a new version");

/* In the order of the file, which keeps each one aligned. */
enum array { OFFSETS, NAMES, NEXT, BUCKETS, TYPES, STRINGS, NR_ARRAYS };

static u64 array__size(enum array array, const struct kallsyms_shape *shape)
{
	const u64 sizes[NR_ARRAYS] = {
		[OFFSETS]	= (u64)shape->nr * sizeof(u64),
		[NAMES]		= (u64)shape->nr * sizeof(u32),
		[NEXT]		= (u64)shape->nr * sizeof(u32),
		[BUCKETS]	= (u64)shape->nr_buckets * sizeof(u32),
		[TYPES]		= shape->nr,
		[STRINGS]	= shape->strings_size,
	};

	return sizes[array];
}

/* The offset of NR_ARRAYS is the size of the file. */
static u64 array__offset(enum array array, const struct kallsyms_shape *shape)
{
	u64 offset = sizeof(struct file_header);

	for (enum array i = 0; i < array; i++)
		offset += array__size(i, shape);
	return offset;
}

static u64 mix(u64 sum, u64 word)
{
	sum = (sum ^ word) * GOLDEN_RATIO_64;
	return sum << 32 | sum >> 32;
}

/* Every command pays for this, so it runs four sums side by side, at the speed of memory. */
static u64 checksum(u64 sum, const void *data, size_t size)
{
	u64 a = sum, b = sum + 1, c = sum + 2, d = sum + 3, words[4];
	const u8 *p = data;

	for (; size >= sizeof(words); size -= sizeof(words), p += sizeof(words)) {
		memcpy(words, p, sizeof(words));
		a = mix(a, words[0]);
		b = mix(b, words[1]);
		c = mix(c, words[2]);
		d = mix(d, words[3]);
	}

	sum = mix(mix(mix(mix(0, a), b), c), d);
	while (size--)
		sum = mix(sum, *p++);
	return sum;
}

/* The checksum is yet to take in the arrays. */
static void header__init(struct file_header *header, const struct kallsyms_shape *shape,
			 const struct build_id *bid)
{
	memset(header, 0, sizeof(*header));
	memcpy(header->magic, "PERFKSYM", sizeof(header->magic));
	memcpy(header->build_id, bid->data, bid->size);
	header->version = KALLSYMS_FILE_VERSION;
	header->shape = *shape;
	header->checksum = checksum(0, shape, sizeof(*shape));
}

void kallsyms_file__write(FILE *file, const struct kallsyms_table *table,
			  const struct build_id *bid)
{
	const void *arrays[NR_ARRAYS] = {
		table->offsets, table->names, table->next, table->buckets, table->types,
		table->strings,
	};
	struct file_header header;

	header__init(&header, &table->shape, bid);
	for (enum array array = 0; array < NR_ARRAYS; array++) {
		u64 size = array__size(array, &table->shape);

		for (u64 pos = 0; pos < size; pos += CHECKSUM_BLOCK) {
			header.checksum = checksum(header.checksum, arrays[array] + pos,
						   min_t(u64, size - pos, CHECKSUM_BLOCK));
		}
	}

	fwrite(&header, sizeof(header), 1, file);
	for (enum array array = 0; array < NR_ARRAYS; array++) {
		if (array__size(array, &table->shape))
			fwrite(arrays[array], array__size(array, &table->shape), 1, file);
	}
}

/* A checksum is no defence against a file from perf archive that was made to do harm. */
static bool block__is_in_bounds(enum array array, const struct kallsyms_shape *shape,
				const void *block, u32 pos, u32 size)
{
	u32 first = pos / sizeof(u32), nr = size / sizeof(u32), bad = 0;
	const u32 *words = block;

	for (u32 i = 0; array == NAMES && i < nr; i++)
		bad |= words[i] >= shape->strings_size;

	/* Adding 1 turns KALLSYMS_NONE into 0. */
	for (u32 i = 0; (array == NEXT || array == BUCKETS) && i < nr; i++)
		bad |= words[i] + 1 > shape->nr;

	for (u32 i = 0; array == NEXT && i < nr; i++)
		bad |= words[i] <= first + i;

	if (array == STRINGS && pos + size == shape->strings_size)
		bad |= ((const char *)block)[size - 1];
	return !bad;
}

/* Reads the file, as going through the mapping would make all of it resident. */
static bool file__is_sound(int fd, const struct file_header *header, const struct build_id *bid)
{
	const struct kallsyms_shape *shape = &header->shape;
	void *block = malloc(CHECKSUM_BLOCK);
	bool sound = block && shape->nr_buckets;
	struct file_header expected;

	header__init(&expected, shape, bid);
	for (enum array array = 0; array < NR_ARRAYS; array++) {
		u64 size = array__size(array, shape);

		for (u64 pos = 0; sound && pos < size; pos += CHECKSUM_BLOCK) {
			ssize_t len = min_t(u64, size - pos, CHECKSUM_BLOCK);

			sound = read(fd, block, len) == len &&
				block__is_in_bounds(array, shape, block, pos, len);
			if (sound)
				expected.checksum = checksum(expected.checksum, block, len);
		}
	}
	free(block);
	return sound && !memcmp(header, &expected, sizeof(expected));
}

static struct kallsyms_table *file__map(int fd, const struct kallsyms_shape *shape, size_t size)
{
	struct kallsyms_table *table = kallsyms_table__new(/*has_owners=*/false);
	void *mapping = table ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;

	if (mapping == MAP_FAILED) {
		kallsyms_table__put(table);
		return NULL;
	}

	table->mapping = mapping;
	table->mapping_size = size;
	table->base = MADE_UP_BASE;
	table->shape = *shape;
	table->offsets = mapping + array__offset(OFFSETS, shape);
	table->names = mapping + array__offset(NAMES, shape);
	table->next = mapping + array__offset(NEXT, shape);
	table->buckets = mapping + array__offset(BUCKETS, shape);
	table->types = mapping + array__offset(TYPES, shape);
	table->strings = mapping + array__offset(STRINGS, shape);
	return table;
}

struct kallsyms_table *kallsyms_file__map(const char *path, const struct build_id *bid)
{
	int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct kallsyms_table *table = NULL;
	struct file_header header;
	struct stat st;

	if (fd < 0)
		return NULL;

	if (!fstat(fd, &st) && S_ISREG(st.st_mode) && st.st_uid == geteuid() &&
	    !(st.st_mode & 022) && st.st_size <= INT32_MAX &&
	    read(fd, &header, sizeof(header)) == sizeof(header) &&
	    array__offset(NR_ARRAYS, &header.shape) == (u64)st.st_size &&
	    file__is_sound(fd, &header, bid))
		table = file__map(fd, &header.shape, st.st_size);
	else
		pr_debug("Ignoring %s: damaged, outdated or not ours\n", path);

	close(fd);
	return table;
}
