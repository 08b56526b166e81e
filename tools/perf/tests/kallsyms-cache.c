// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <sys/inotify.h>

#include "build-id.h"
#include "config.h"
#include "debug.h"
#include "env.h"
#include "fake-root.h"
#include "kernel-symbols/table.h"
#include "kernel-symbols/proof.h"
#include "machine.h"
#include "kernel-symbols/module-list.h"
#include "symbol.h"
#include "tests.h"
#include "util.h"

#define TEXT_1		0xffffffff81000000
#define TEXT_2		0xffffffff9a200000
#define MODULE_1	0xffffffffc0000000
#define MODULE_2	0xffffffffc0345000
#define MODULE_NOTE	"/sys/module/m/notes/.note.gnu.build-id"
#define TABLE		"/.debug/[kernel.kallsyms]/0101010101010101010101010101010101010101/" \
			"kallsyms.table"

/* Each build of the module has one function, named after the build. */
static int boot(struct fake_root *root, u64 text, u64 module, int build)
{
	return fake_root__write_build_id(root, "/sys/kernel/notes", 1) ?:
	       fake_root__write_build_id(root, MODULE_NOTE, build) ?:
	       fake_root__printf(root, "/sys/module/m/initstate", "live\n") ?:
	       fake_root__printf(root, "/sys/module/m/initsize", "0\n") ?:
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
	int ret = -1, fd = inotify_init1(IN_NONBLOCK);
	char path[PATH_MAX], events[BUFSIZ];
	struct machine machine;

	/* The file is too short to tell a pass by its reads, but only a pass opens this one. */
	scnprintf(path, sizeof(path), "%s/sys/module/m/initsize", root->dir);
	if (fd < 0 || inotify_add_watch(fd, path, IN_OPEN) < 0)
		goto out;

	if (!machine__init(&machine, root->dir, HOST_KERNEL_ID) &&
	    !machine__create_kernel_maps(&machine) &&
	    has_name(&machine, text + 0x1ff, "core") &&
	    has_name(&machine, text - 1, "before_text") &&
	    has_name(&machine, module + 0x10, module_symbol))
		ret = read(fd, events, sizeof(events)) > 0;
	machine__exit(&machine);
out:
	close(fd);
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

/* Loads one build again, with a .symtab of some size and one function. */
static int load(struct fake_root *root, int symtab, int function)
{
	return boot(root, TEXT_1, MODULE_1, function) ?:
	       fake_root__write_build_id(root, MODULE_NOTE, 2) ?:
	       fake_root__printf(root, "/sys/module/m/coresize", "4096\n") ?:
	       fake_root__printf(root, "/sys/module/m/sections/.symtab", "0x1000\n") ?:
	       fake_root__printf(root, "/sys/module/m/sections/.strtab", "%#x\n", 0x1000 + symtab);
}

static int reloads(struct fake_root *root)
{
	TEST_ASSERT_VAL("first boot", !first_boot(root));

	TEST_ASSERT_VAL("load", !load(root, 24, 4));
	TEST_ASSERT_VAL("a table with no sizes", passes(root, TEXT_1, MODULE_1, "build_4") == 1);
	TEST_ASSERT_VAL("that again", passes(root, TEXT_1, MODULE_1, "build_4") == 0);

	TEST_ASSERT_VAL("load", !load(root, 48, 5));
	TEST_ASSERT_VAL("more symbols", passes(root, TEXT_1, MODULE_1, "build_5") == 1);

	TEST_ASSERT_VAL("load", !load(root, 24, 4));
	TEST_ASSERT_VAL("stripped again", passes(root, TEXT_1, MODULE_1, "build_5") == 0);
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

static int truncated(struct fake_root *root)
{
	struct machine machine;
	bool named;

	TEST_ASSERT_VAL("first boot", !first_boot(root));
	named = !machine__init(&machine, root->dir, HOST_KERNEL_ID) &&
		!machine__create_kernel_maps(&machine) && has_name(&machine, TEXT_1, "_text") &&
		!fake_root__write(root, TABLE, "", 0) && has_name(&machine, TEXT_1 + 0x100, "core");
	machine__exit(&machine);
	return named ? TEST_OK : TEST_FAIL;
}

/* Asks for the cached module, for a recording from a machine of some architecture. */
static bool is_named(struct fake_root *root, const char *arch)
{
	struct kernel_module module = { .name = "[m]", .start = MODULE_2, .size = 4096, };
	struct placed_symtab placed = {};
	struct machine machine;
	struct perf_env env;
	bool result = false;

	perf_env__init(&env);
	env.arch = strdup(arch);
	env.cpuid = strdup("not this machine's");
	module.bid.size = BUILD_ID_SIZE;
	memset(module.bid.data, 2, BUILD_ID_SIZE);

	if (!machine__init(&machine, root->dir, HOST_KERNEL_ID) &&
	    !machine__create_kernel_maps(&machine)) {
		machine.env = &env;
		machine.is_live = false;
		result = kernel_symbols__module(machine.kernel_symbols, &module, /*whole=*/true,
						&placed);
	}
	kernel_symtab__put(placed.table);
	machine__exit(&machine);
	perf_env__exit(&env);
	return result;
}

static int errata(struct fake_root *root)
{
	TEST_ASSERT_VAL("first boot", !first_boot(root));
	TEST_ASSERT_VAL("x86", is_named(root, "x86_64"));
	TEST_ASSERT_VAL("s390", !is_named(root, "s390"));
	TEST_ASSERT_VAL("arm64", !is_named(root, "aarch64"));
	return TEST_OK;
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

static int test__stripped(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(reloads);
}

static int test__damage(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(damage);
}

static int test__truncated(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(truncated);
}

static int test__errata(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(errata);
}

static struct test_case tests__kallsyms_cache[] = {
	TEST_CASE("Reboots and other builds of a module", changes),
	TEST_CASE("A stripped module and the same build with its symbols", stripped),
	TEST_CASE("Damage to each byte", damage),
	TEST_CASE("A table is truncated while in use", truncated),
	TEST_CASE("A module whose layout depends on the CPU or the boot", errata),
	TEST_CASE_REASON("The format is that of its version", format, "big-endian"),
	{ .name = NULL, }
};

struct test_suite suite__kallsyms_cache = {
	.desc = "kallsyms: cached tables",
	.test_cases = tests__kallsyms_cache,
};
