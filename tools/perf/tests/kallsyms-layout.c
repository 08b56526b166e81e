// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <linux/compiler.h>
#include <linux/kernel.h>

#include "util/debug.h"
#include "util/kallsyms-layout.h"
#include "tests.h"

struct line {
	u64 start;
	char type;
	const char *name;
};

/* Fills a layout from the lines, which end with an empty one, and checks it. */
static int with_layout(const struct line *lines, int (*check)(const struct kallsyms_layout *))
{
	struct kallsyms_layout layout = {};
	int err = 0;

	for (; lines->name && !err; lines++)
		err = kallsyms_layout__add(&layout, lines->name, lines->type, lines->start);

	err = err ? TEST_FAIL : check(&layout);
	kallsyms_layout__exit(&layout);
	return err;
}

static int check_bounds(const struct kallsyms_layout *layout)
{
	TEST_ASSERT_VAL("start", layout->start == 0x1000 && !strcmp(layout->start_name, "_text"));
	TEST_ASSERT_VAL("end", layout->end == 0x3000 && !strcmp(layout->end_name, "_edata"));
	return TEST_OK;
}

static int test__bounds(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct line lines[] = {
		{ 0x1100, 'T', "_stext" },
		{ 0x1000, 'A', "_text" },
		{ 0x1200, 't', "_text" },
		{ 0x2000, 'T', "_etext" },
		{ 0x3000, 'D', "_edata" },
		{ 0x4000, 't', "_etext" },
		{}
	};

	return with_layout(lines, check_bounds);
}

static int check_fallbacks(const struct kallsyms_layout *layout)
{
	TEST_ASSERT_VAL("start", layout->start == 0x1100 && !strcmp(layout->start_name, "_stext"));
	TEST_ASSERT_VAL("end", layout->end == 0x2000 && !strcmp(layout->end_name, "_etext"));
	return TEST_OK;
}

static int test__fallbacks(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct line lines[] = {
		{ 0x1000, 'd', "_text" },
		{ 0x1100, 'T', "_stext" },
		{ 0x2000, 'T', "_etext" },
		{ 0x8000, 't', "_text\t[module]" },
		{ 0x9000, 'd', "_edata\t[module]" },
		{}
	};

	return with_layout(lines, check_fallbacks);
}

static int check_entry_trampolines(const struct kallsyms_layout *layout)
{
	TEST_ASSERT_VAL("no bounds", !layout->start_name && !layout->end_name);
	TEST_ASSERT_VAL("text", layout->entry_text == 0x2000);
	TEST_ASSERT_VAL("count", layout->nr_entry_trampolines == 2);
	TEST_ASSERT_VAL("first", layout->entry_trampolines[0] == 0x6000);
	TEST_ASSERT_VAL("second", layout->entry_trampolines[1] == 0x7000);
	return TEST_OK;
}

static int test__entry_trampolines(struct test_suite *test __maybe_unused,
				   int subtest __maybe_unused)
{
	static const struct line lines[] = {
		{ 0x1000, 't', "_entry_trampoline" },
		{ 0x2000, 'T', "_entry_trampoline" },
		{ 0x6000, 't', "__entry_SYSCALL_64_trampoline" },
		{ 0x7000, 't', "__entry_SYSCALL_64_trampoline" },
		{}
	};

	return with_layout(lines, check_entry_trampolines);
}

static int check_bpf_images(const struct kallsyms_layout *layout)
{
	const struct kallsyms_bpf_image *images = layout->bpf_images;

	TEST_ASSERT_VAL("count", layout->nr_bpf_images == 2);
	TEST_ASSERT_VAL("trampoline",
			images[0].start == 0x9000 && !strcmp(images[0].name, "bpf_trampoline_42"));
	TEST_ASSERT_VAL("dispatcher",
			images[1].start == 0x7000 && !strcmp(images[1].name, "bpf_dispatcher_xdp"));
	return TEST_OK;
}

static int test__bpf_images(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	static const struct line lines[] = {
		{ 0x1000, 'T', "bpf_trampoline_get" },
		{ 0x5000, 't', "bpf_dispatcher_test\t[module]" },
		{ 0x9000, 't', "bpf_trampoline_42\t[bpf]" },
		{ 0x8000, 't', "bpf_prog_0123456789abcdef_filter\t[bpf]" },
		{ 0x7000, 't', "bpf_dispatcher_xdp\t[bpf]" },
		{}
	};

	return with_layout(lines, check_bpf_images);
}

static struct test_case tests__kallsyms_layout[] = {
	TEST_CASE("_text and _edata bound the kernel", bounds),
	TEST_CASE("_stext and _etext stand in for them", fallbacks),
	TEST_CASE("Entry trampolines", entry_trampolines),
	TEST_CASE("BPF images", bpf_images),
	{ .name = NULL, }
};

struct test_suite suite__kallsyms_layout = {
	.desc = "kallsyms layout",
	.test_cases = tests__kallsyms_layout,
};
