// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <linux/kernel.h>

#include "debug.h"
#include "fake-root.h"
#include "kernel-symbols/scan.h"
#include "kernel-symbols/table.h"
#include "tests.h"

#define IMAGE	"ffffffff81000000 T _text\nffffffff81000100 t alpha\nffffffff81000200 T _etext\n"
#define Y(n)	"ffffffffc0000" #n "00 t y" #n "\t[y]\n"
#define W(n)	"ffffffffc0100" #n "00 t w" #n "\t[w]\n"
#define Y_INIT	"ffffffffc0000900 T y_init\t[y]\n"

/* Scans a running kernel that has the modules y and w. Returns how many functions y has. */
static int functions_of_y(struct fake_root *root, const char *lines)
{
	struct kernel_scan scan = {};
	int nr = -1;

	if (!fake_root__printf(root, "/proc/kallsyms", IMAGE "%s", lines) &&
	    !fake_root__printf(root, "/proc/modules", "y 4096 0 - Live 0xffffffffc0000000\n"
						      "w 4096 0 - Live 0xffffffffc0100000\n") &&
	    !kernel_scan__read(&scan, root->kallsyms, root->dir, /*copy=*/NULL) &&
	    kernel_symtab__nr(scan.image) == 3) {
		struct kernel_symtab *table = kernel_modlist__find(&scan.modules, "[y]")->table;

		nr = table ? kernel_symtab__nr(table) : 0;
	}
	kernel_scan__exit(&scan);
	return nr;
}

static int raced(struct fake_root *root)
{
	static const char * const whole = Y(1) Y(2) Y(3) Y(4) W(1);

	TEST_ASSERT_VAL("write", !fake_root__printf(root, "/sys/module/y/initstate", "live\n") &&
				 !fake_root__printf(root, "/sys/module/w/initstate", "live\n"));

	TEST_ASSERT_EQUAL("no change", functions_of_y(root, whole), 4);
	TEST_ASSERT_EQUAL("a freed init function", functions_of_y(root, Y(1) Y(2) W(1) Y_INIT), 2);
	TEST_ASSERT_EQUAL("one that ftrace lists twice",
			  functions_of_y(root, Y(1) Y(2) W(1) Y_INIT Y_INIT), 2);
	TEST_ASSERT_EQUAL("lines of two modules repeat",
			  functions_of_y(root, Y(1) Y(2) W(3) Y(1) Y(2) Y(3) Y(4)), 0);
	TEST_ASSERT_EQUAL("lines of one module repeat",
			  functions_of_y(root, Y(1) Y(2) Y(2) Y(3) W(1)), 0);
	TEST_ASSERT_EQUAL("a module that is not listed",
			  functions_of_y(root, "ffffffffc0200000 t x1\t[x]\n" Y(3) Y(4)), 0);
	TEST_ASSERT_EQUAL("a livepatch keeps its undefined symbols",
			  functions_of_y(root, W(1) "ffffffff81000100 u alpha\t[w]\n" Y(3)), 1);

	TEST_ASSERT_VAL("write", !fake_root__printf(root, "/sys/module/w/initsize", "4096\n"));
	TEST_ASSERT_EQUAL("init memory", functions_of_y(root, whole), 0);

	TEST_ASSERT_VAL("write", !fake_root__printf(root, "/sys/module/w/initstate", "coming\n"));
	TEST_ASSERT_EQUAL("a module that stays in its init", functions_of_y(root, whole), 4);
	return TEST_OK;
}

static int check_ends(const struct kernel_scan *scan)
{
	const struct kernel_symtab *y = kernel_modlist__find(&scan->modules, "[y]")->table;
	u64 addr;

	TEST_ASSERT_VAL("_etext", kernel_symtab__bound(scan->image, KALLSYMS_ETEXT, &addr) &&
				  addr == 0xffffffff81000200);
	TEST_ASSERT_VAL("by name", kernel_symtab__lookup(y, "y2", &addr) &&
				   addr == 0xffffffffc0000200);
	TEST_ASSERT_VAL("sorted", !strcmp(kernel_symtab__name(y, 0), "y1"));
	TEST_ASSERT_VAL("to the next", kernel_symtab__end(y, 0) == 0xffffffffc0000200);
	TEST_ASSERT_VAL("to the end of the page", kernel_symtab__end(y, 1) == 0xffffffffc0001000);
	TEST_ASSERT_VAL("BPF is no module", scan->modules.nr == 1);
	TEST_ASSERT_VAL("owner", !strcmp(kernel_symtab__owner(scan->dynamic, 2), "[bpf]"));
	return TEST_OK;
}

static int ends(struct fake_root *root)
{
	struct kernel_scan scan = {};
	int ret = TEST_FAIL;

	if (!fake_root__printf(root, "/proc/kallsyms",
			       IMAGE Y(2) Y(1) "ffffffffc0003000 t bpf_prog_0\t[bpf]\n") &&
	    !kernel_scan__read(&scan, root->kallsyms, /*root_dir=*/NULL, /*copy=*/NULL))
		ret = check_ends(&scan);
	kernel_scan__exit(&scan);
	return ret;
}

static int test__ends(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(ends);
}

static int test__raced(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(raced);
}

static struct test_case tests__kallsyms_scan[] = {
	TEST_CASE("Order, ends and owners", ends),
	TEST_CASE("Modules that come or go during the pass", raced),
	{ .name = NULL, }
};

struct test_suite suite__kallsyms_scan = {
	.desc = "kallsyms: scan",
	.test_cases = tests__kallsyms_scan,
};
