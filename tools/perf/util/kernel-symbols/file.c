// SPDX-License-Identifier: GPL-2.0
#include "file.h"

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
#include <internal/lib.h>

#include "../build-id.h"
#include "../debug.h"
#include "table.h"

#define SYMTAB_FILE_VERSION	1
#define CHECKSUM_BLOCK		SZ_64K
#define MADE_UP_BASE		(1ULL << 62)

struct file_header {
	char magic[8];
	u32 version;
	u8 build_id[BUILD_ID_SIZE];
	struct symtab_header table;
	u64 checksum;
};

static_assert(sizeof(struct file_header) == 96, "The format needs a new version");

/* The arrays in the order of the file, which keeps each one aligned. */
enum array { OFFSETS, NAMES, NEXT, BUCKETS, TYPES, STRINGS, NR_ARRAYS };

static u64 array__size(enum array array, const struct symtab_header *sizes)
{
	const u64 bytes[NR_ARRAYS] = {
		[OFFSETS]	= (u64)sizes->nr * sizeof(u64),
		[NAMES]		= (u64)sizes->nr * sizeof(u32),
		[NEXT]		= (u64)sizes->nr * sizeof(u32),
		[BUCKETS]	= (u64)sizes->nr_buckets * sizeof(u32),
		[TYPES]		= sizes->nr,
		[STRINGS]	= sizes->strings_size,
	};

	return bytes[array];
}

/* The offset of NR_ARRAYS is the size of the file. */
static u64 array__offset(enum array array, const struct symtab_header *sizes)
{
	u64 offset = sizeof(struct file_header);

	for (enum array i = 0; i < array; i++)
		offset += array__size(i, sizes);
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

static void table__arrays(const struct kernel_symtab *table, const void *arrays[NR_ARRAYS])
{
	arrays[OFFSETS] = table->offsets;
	arrays[NAMES] = table->names;
	arrays[NEXT] = table->next;
	arrays[BUCKETS] = table->buckets;
	arrays[TYPES] = table->types;
	arrays[STRINGS] = table->strings;
}

static void header__init(struct file_header *header, const struct kernel_symtab *table,
			 const struct build_id *bid)
{
	const void *arrays[NR_ARRAYS];

	memset(header, 0, sizeof(*header));
	memcpy(header->magic, "PERFKSYM", sizeof(header->magic));
	memcpy(header->build_id, bid->data, bid->size);
	header->version = SYMTAB_FILE_VERSION;
	header->table = table->header;
	header->checksum = checksum(0, &table->header, sizeof(table->header));

	table__arrays(table, arrays);
	for (enum array array = 0; array < NR_ARRAYS; array++) {
		u64 size = array__size(array, &table->header);

		for (u64 pos = 0; pos < size; pos += CHECKSUM_BLOCK) {
			header->checksum = checksum(header->checksum, arrays[array] + pos,
						    min_t(u64, size - pos, CHECKSUM_BLOCK));
		}
	}
}

u64 kernel_file__size(const struct kernel_symtab *table)
{
	return array__offset(NR_ARRAYS, &table->header);
}

void kernel_file__write(FILE *file, const struct kernel_symtab *table,
			const struct build_id *bid)
{
	const void *arrays[NR_ARRAYS];
	struct file_header header;

	header__init(&header, table, bid);
	table__arrays(table, arrays);
	fwrite(&header, sizeof(header), 1, file);
	for (enum array array = 0; array < NR_ARRAYS; array++) {
		if (array__size(array, &table->header))
			fwrite(arrays[array], array__size(array, &table->header), 1, file);
	}
}

/* A checksum is no defence against a file from perf archive that was made to do harm. */
static bool table__is_in_bounds(const struct kernel_symtab *table)
{
	const struct symtab_header *sizes = &table->header;
	u32 bad = !sizes->nr_buckets;

	/* Adding 1 turns SYMTAB_NONE into 0. */
	for (u32 i = 0; i < sizes->nr; i++) {
		bad |= table->names[i] >= sizes->strings_size;
		bad |= (table->next[i] + 1 > sizes->nr) | (table->next[i] <= i);
	}
	for (u32 i = 0; i < sizes->nr_buckets; i++)
		bad |= table->buckets[i] + 1 > sizes->nr;

	return !bad && (!sizes->strings_size || !table->strings[sizes->strings_size - 1]);
}

static void *alloc_block(size_t size)
{
	void *block;

	if (size < SZ_1M)
		return malloc(size);

	/* Faulting in a thousand small pages would take longer than the read. */
	size = round_up(size, (size_t)SZ_2M);
	block = aligned_alloc(SZ_2M, size);
	if (block)
		madvise(block, size, MADV_HUGEPAGE);
	return block;
}

static void *table__get_block(struct kernel_symtab *table, int fd, ssize_t size,
			      enum symtab_access access)
{
	if (access == SYMTAB_MAP) {
		table->block = mmap(NULL, size, PROT_READ, MAP_SHARED | MAP_POPULATE, fd, 0);
		if (table->block != MAP_FAILED) {
			table->mapped_size = size;
			return table->block;
		}
	}

	table->block = alloc_block(size);
	return table->block && readn(fd, table->block, size) == size ? table->block : NULL;
}

static bool table__read(struct kernel_symtab *table, int fd, ssize_t size,
			const struct build_id *bid, enum symtab_access access)
{
	void *block = table__get_block(table, fd, size, access);
	const struct file_header *header = block;
	struct file_header expected;

	if (!block || array__offset(NR_ARRAYS, &header->table) != (u64)size)
		return false;

	table->base = MADE_UP_BASE;
	table->header = header->table;
	table->offsets = block + array__offset(OFFSETS, &table->header);
	table->names = block + array__offset(NAMES, &table->header);
	table->next = block + array__offset(NEXT, &table->header);
	table->buckets = block + array__offset(BUCKETS, &table->header);
	table->types = block + array__offset(TYPES, &table->header);
	table->strings = block + array__offset(STRINGS, &table->header);

	header__init(&expected, table, bid);
	return !memcmp(header, &expected, sizeof(expected)) && table__is_in_bounds(table);
}

struct kernel_symtab *kernel_file__read(const char *path, const struct build_id *bid,
					enum symtab_access access)
{
	int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct kernel_symtab *table;
	struct stat st;

	if (fd < 0)
		return NULL;

	table = kernel_symtab__new(/*has_owners=*/false);
	if (!table || fstat(fd, &st) || !S_ISREG(st.st_mode) || st.st_uid != geteuid() ||
	    (st.st_mode & 022) || st.st_size < (off_t)sizeof(struct file_header) ||
	    st.st_size > SZ_1G || !table__read(table, fd, st.st_size, bid, access)) {
		pr_debug("Ignoring %s: damaged, outdated or not ours\n", path);
		kernel_symtab__put(table);
		table = NULL;
	}

	close(fd);
	return table;
}
