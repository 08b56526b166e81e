// SPDX-License-Identifier: GPL-2.0
#include "kallsyms-file.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <linux/build_bug.h>
#include <linux/hash.h>
#include <linux/kernel.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "build-id.h"
#include "debug.h"
#include "kallsyms-table.h"

#define KALLSYMS_FILE_VERSION	1
#define MADE_UP_BASE		(1ULL << 62)

struct kallsyms_file_header {
	char magic[8];
	u32 version;
	u8 build_id[BUILD_ID_SIZE];
	struct kallsyms_shape shape;
	u64 checksum;
};

static_assert(sizeof(struct kallsyms_file_header) == 96, "The format needs a new version");

/* The arrays in the order of the file, which keeps each one aligned. */
#define for_each_array(table, x) do {				\
	x((table)->offsets, (table)->shape.nr);			\
	x((table)->names, (table)->shape.nr);			\
	x((table)->next, (table)->shape.nr);			\
	x((table)->buckets, (table)->shape.nr_buckets);		\
	x((table)->types, (table)->shape.nr);			\
	x((table)->strings, (table)->shape.strings_size);	\
} while (0)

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

static void header__init(struct kallsyms_file_header *header, const struct kallsyms_table *table,
			 const struct build_id *bid)
{
	u64 sum = checksum(0, &table->shape, sizeof(table->shape));

#define add(array, nr) (sum = checksum(sum, array, (nr) * sizeof(*(array))))
	for_each_array(table, add);
#undef add

	memset(header, 0, sizeof(*header));
	memcpy(header->magic, "PERFKSYM", sizeof(header->magic));
	memcpy(header->build_id, bid->data, bid->size);
	header->version = KALLSYMS_FILE_VERSION;
	header->shape = table->shape;
	header->checksum = sum;
}

void kallsyms_file__write(FILE *file, const struct kallsyms_table *table,
			  const struct build_id *bid)
{
	struct kallsyms_file_header header;

	header__init(&header, table, bid);
	fwrite(&header, sizeof(header), 1, file);

#define put(array, nr) ((nr) ? fwrite(array, sizeof(*(array)), nr, file) : 0)
	for_each_array(table, put);
#undef put
}

/* A checksum is no defence against a file from perf archive that was made to do harm. */
static bool table__is_in_bounds(const struct kallsyms_table *table)
{
	const struct kallsyms_shape *shape = &table->shape;
	u32 bad = !shape->nr_buckets ||
		  (shape->strings_size && table->strings[shape->strings_size - 1]);

	/* Adding 1 turns KALLSYMS_NONE into 0. */
	for (u32 i = 0; i < shape->nr; i++) {
		bad |= (table->names[i] >= shape->strings_size) | (table->next[i] <= i) |
		       (table->next[i] + 1 > shape->nr);
	}
	for (u32 i = 0; i < shape->nr_buckets; i++)
		bad |= table->buckets[i] + 1 > shape->nr;
	return !bad;
}

static bool table__use_mapping(struct kallsyms_table *table, const struct build_id *bid)
{
	const struct kallsyms_file_header *header = table->mapping;
	struct kallsyms_file_header expected;
	u64 size = sizeof(*header);

	table->base = MADE_UP_BASE;
	table->shape = header->shape;

#define place(array, nr) ((array) = table->mapping + min_t(u64, size, table->mapping_size),	\
			  size += (u64)(nr) * sizeof(*(array)))
	for_each_array(table, place);
#undef place

	if (size != table->mapping_size)
		return false;

	header__init(&expected, table, bid);
	return !memcmp(header, &expected, sizeof(expected)) && table__is_in_bounds(table);
}

struct kallsyms_table *kallsyms_file__map(const char *path, const struct build_id *bid)
{
	int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct kallsyms_table *table = NULL;
	void *mapping = MAP_FAILED;
	struct stat st;

	if (fd < 0)
		return NULL;

	if (!fstat(fd, &st) && S_ISREG(st.st_mode) && st.st_uid == geteuid() &&
	    !(st.st_mode & 022) && st.st_size >= (off_t)sizeof(struct kallsyms_file_header) &&
	    st.st_size <= INT32_MAX)
		mapping = mmap(NULL, st.st_size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd, 0);
	close(fd);

	if (mapping != MAP_FAILED) {
		table = kallsyms_table__new(/*has_owners=*/false);
		if (!table)
			munmap(mapping, st.st_size);
	}

	if (table) {
		table->mapping = mapping;
		table->mapping_size = st.st_size;
		if (table__use_mapping(table, bid))
			return table;
	}

	pr_debug("Ignoring %s: damaged, outdated or not ours\n", path);
	kallsyms_table__put(table);
	return NULL;
}
