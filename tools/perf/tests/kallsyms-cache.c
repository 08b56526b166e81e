// SPDX-License-Identifier: GPL-2.0
#include <elf.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>

#include "build-id.h"
#include "config.h"
#include "debug.h"
#include "fake-root.h"
#include "kallsyms-scan.h"
#include "machine.h"
#include "symbol.h"
#include "tests.h"
#include "util.h"

#define TEXT_1		0xffffffff81000000
#define TEXT_2		0xffffffff9a200000
#define MODULE_1	0xffffffffc0000000
#define MODULE_2	0xffffffffc0345000
#define TABLE		"/.debug/[kernel.kallsyms]/0101010101010101010101010101010101010101/" \
			"kallsyms.table"

static int write_build_id(struct fake_root *root, const char *path, u8 byte)
{
	struct {
		Elf32_Nhdr header;
		char name[4];
		u8 id[BUILD_ID_SIZE];
	} note = { { 4, BUILD_ID_SIZE, NT_GNU_BUILD_ID }, "GNU", {} };

	memset(note.id, byte, sizeof(note.id));
	return fake_root__write(root, path, &note, sizeof(note));
}

/* Each build of the module has one function, named after the build. */
static int boot(struct fake_root *root, u64 text, u64 module, int build)
{
	return write_build_id(root, "/sys/kernel/notes", 1) ?:
	       write_build_id(root, "/sys/module/m/notes/.note.gnu.build-id", build) ?:
	       fake_root__printf(root, "/sys/module/m/initstate", "live\n") ?:
	       fake_root__printf(root, "/proc/modules", "m 4096 0 - Live %#" PRIx64 "\n",
				 module) ?:
	       fake_root__printf(root, "/proc/kallsyms",
				 "%" PRIx64 " t before_text\n"
				 "%" PRIx64 " T _text\n"
				 "%" PRIx64 " t core\n"
				 "%" PRIx64 " T _etext\n"
				 "%" PRIx64 " t a_name_of_more_than_three_words\n"
				 "%" PRIx64 " t build_%d\t[m]\n",
				 text - 0x10, text, text + 0x100, text + 0x200, text + 0x300,
				 module + 0x10, build);
}

static bool has_name(struct machine *machine, u64 addr, const char *name)
{
	struct symbol *sym = machine__find_kernel_symbol(machine, addr, NULL);

	return sym && !strcmp(sym->name, name);
}

/* Does what a new perf would. Returns the number of passes, or -1 for a wrong name. */
static int passes(struct fake_root *root, u64 text, u64 module, const char *module_symbol)
{
	struct machine machine;
	int ret = -1;

	if (!machine__init(&machine, root->dir, HOST_KERNEL_ID) &&
	    !machine__create_kernel_maps(&machine) &&
	    has_name(&machine, text - 1, "before_text") &&
	    has_name(&machine, text + 0x1ff, "core") &&
	    has_name(&machine, module + 0x10, module_symbol))
		ret = kallsyms__is_scanned(root->kallsyms);

	machine__exit(&machine);
	kallsyms__forget(root->kallsyms);
	return ret;
}

static int first_boot(struct fake_root *root)
{
	char dir[PATH_MAX];

	symbol_conf.ignore_vmlinux = true;
	symbol_conf.ignore_vmlinux_buildid = true;
	scnprintf(dir, sizeof(dir), "%s/.debug", root->dir);
	set_buildid_dir(dir);

	TEST_ASSERT_VAL("boot", !boot(root, TEXT_1, MODULE_1, 2));
	TEST_ASSERT_VAL("cold", passes(root, TEXT_1, MODULE_1, "build_2") == 1);
	TEST_ASSERT_VAL("warm", passes(root, TEXT_1, MODULE_1, "build_2") == 0);
	return TEST_OK;
}

static int changes(struct fake_root *root)
{
	TEST_ASSERT_VAL("first boot", !first_boot(root));

	TEST_ASSERT_VAL("boot", !boot(root, TEXT_2, MODULE_2, 2));
	TEST_ASSERT_VAL("after a reboot", passes(root, TEXT_2, MODULE_2, "build_2") == 0);

	TEST_ASSERT_VAL("boot", !boot(root, TEXT_2, MODULE_2, 3));
	TEST_ASSERT_VAL("another build", passes(root, TEXT_2, MODULE_2, "build_3") == 1);
	TEST_ASSERT_VAL("that again", passes(root, TEXT_2, MODULE_2, "build_3") == 0);

	TEST_ASSERT_VAL("boot", !boot(root, TEXT_2, MODULE_1, 2));
	TEST_ASSERT_VAL("the first build", passes(root, TEXT_2, MODULE_1, "build_2") == 0);
	return TEST_OK;
}

static char *read_table(struct fake_root *root, size_t *size)
{
	char path[PATH_MAX], *table = NULL;
	FILE *file;

	scnprintf(path, sizeof(path), "%s" TABLE, root->dir);
	file = fopen(path, "r");
	if (file) {
		table = malloc(BUFSIZ);
		if (table)
			*size = fread(table, 1, BUFSIZ, file);
		fclose(file);
	}
	return table;
}

static bool table_is(struct fake_root *root, const char *want, size_t want_size)
{
	size_t size;
	char *table = read_table(root, &size);
	bool same = table && size == want_size && !memcmp(table, want, size);

	free(table);
	return same;
}

static bool is_rebuilt(struct fake_root *root, const char *bad, size_t bad_size)
{
	return !fake_root__write(root, TABLE, bad, bad_size) &&
	       passes(root, TEXT_2, MODULE_2, "build_2") == 1;
}

/* A table from another boot is also the same table, so it tells nothing of either. */
static int damage(struct fake_root *root)
{
	int ret = TEST_OK;
	size_t size;
	char *good;

	TEST_ASSERT_VAL("first boot", !first_boot(root));
	TEST_ASSERT_VAL("boot", !boot(root, TEXT_2, MODULE_2, 2));
	good = read_table(root, &size);
	TEST_ASSERT_VAL("read", good);

	for (size_t i = 0; i < size && !ret; i++) {
		bool flipped;

		good[i] ^= 1 << i % 8;
		flipped = is_rebuilt(root, good, size);
		good[i] ^= 1 << i % 8;

		if (!flipped || !is_rebuilt(root, good, i) || !table_is(root, good, size)) {
			pr_debug("Not rebuilt after a change at byte %zu\n", i);
			ret = TEST_FAIL;
		}
	}
	free(good);
	return ret;
}

/* Tables outlive the perf that wrote them: if this changes, so must the version. */
static int format(struct fake_root *root)
{
	u64 checksum = 0;
	size_t size;
	char *table;

	if (host_is_bigendian())
		return TEST_SKIP;

	TEST_ASSERT_VAL("first boot", !first_boot(root));
	table = read_table(root, &size);
	if (table && size > 96 && !memcmp(table, "PERFKSYM\1\0\0", 12))
		memcpy(&checksum, table + 88, sizeof(checksum));
	free(table);

	pr_debug("checksum %#" PRIx64 "\n", checksum);
	TEST_ASSERT_VAL("version 1", checksum == 0xc478940bf5c4e6b8);
	return TEST_OK;
}

static int test__format(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(format);
}

static int test__changes(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(changes);
}

static int test__damage(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(damage);
}

static struct test_case tests__kallsyms_cache[] = {
	TEST_CASE("Reboots and other builds of a module", changes),
	TEST_CASE("Damage to each byte", damage),
	TEST_CASE_REASON("The format is that of its version", format, "big-endian"),
	{ .name = NULL, }
};

struct test_suite suite__kallsyms_cache = {
	.desc = "kallsyms: cached tables",
	.test_cases = tests__kallsyms_cache,
};
