// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <internal/lib.h>
#include <linux/compiler.h>
#include <linux/kernel.h>

#include "util/debug.h"
#include "util/machine.h"
#include "util/symbol.h"
#include "tests.h"

/* Checks a machine whose kallsyms is @text. The default guest's can be any file. */
static int with_kallsyms(const char *text, int (*check)(struct machine *machine))
{
	char path[] = "/tmp/perf-test-kallsyms-XXXXXX";
	int fd = mkstemp(path), ret = TEST_FAIL;
	struct machine machine;

	TEST_ASSERT_VAL("mkstemp", fd >= 0);
	symbol_conf.default_guest_kallsyms = path;
	if (writen(fd, text, strlen(text)) > 0 &&
	    !machine__init(&machine, "", DEFAULT_GUEST_KERNEL_ID)) {
		if (machine__kallsyms_layout(&machine))
			ret = check(&machine);
		machine__exit(&machine);
	}
	symbol_conf.default_guest_kallsyms = NULL;
	close(fd);
	unlink(path);
	return ret;
}

static int expect_bounds(struct machine *machine, const char *wanted)
{
	const struct kallsyms_layout *layout = machine__kallsyms_layout(machine);
	u64 start = 0, end = 0;
	const char *first = kallsyms_layout__start(layout, &start) ?: "none";
	const char *last = kallsyms_layout__end(layout, &end) ?: "none";
	char got[80];

	scnprintf(got, sizeof(got), "%s %" PRIx64 " %s %" PRIx64, first, start, last, end);
	pr_debug("wanted %s, got %s\n", wanted, got);
	return strcmp(wanted, got) ? TEST_FAIL : TEST_OK;
}

static int check_bounds(struct machine *machine)
{
	return expect_bounds(machine, "_text 1000 _edata 3000");
}

static int test__bounds(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return with_kallsyms("1100 T _stext\n"
			     "1000 A _text\n"
			     "1200 t _text\n"
			     "2000 T _etext\n"
			     "3000 D _edata\n"
			     "4000 d _edata\n", check_bounds);
}

static int check_fallbacks(struct machine *machine)
{
	return expect_bounds(machine, "_stext 1100 _etext 2000");
}

static int test__fallbacks(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return with_kallsyms("1000 d _text\n"
			     "1100 T _stext\n"
			     "2000 T _etext\n"
			     "8000 t _text\t[module]\n"
			     "9000 d _edata\t[module]\n", check_fallbacks);
}

static int check_entry_trampolines(struct machine *machine)
{
	const struct kallsyms_layout *layout = machine__kallsyms_layout(machine);

	TEST_ASSERT_VAL("text", layout->bounds[KALLSYMS_ENTRY_TRAMPOLINE] == 0x2000);
	TEST_ASSERT_VAL("count", layout->nr_entry_trampolines == 2);
	TEST_ASSERT_VAL("first", layout->entry_trampolines[0] == 0x6000);
	TEST_ASSERT_VAL("second", layout->entry_trampolines[1] == 0x7000);
	return TEST_OK;
}

static int test__entry_trampolines(struct test_suite *test __maybe_unused,
				   int subtest __maybe_unused)
{
	return with_kallsyms("1000 t _entry_trampoline\n"
			     "2000 T _entry_trampoline\n"
			     "3000 D _edata\n"
			     "6000 t __entry_SYSCALL_64_trampoline\n"
			     "7000 t __entry_SYSCALL_64_trampoline\n", check_entry_trampolines);
}

static int list_image(const char *name, u64 start, void *list)
{
	size_t len = strlen(list);

	scnprintf(list + len, 80 - len, "%s %" PRIx64 ",", name, start);
	return 0;
}

static int check_bpf_images(struct machine *machine)
{
	/* The second call has to read the file again. */
	for (int i = 0; i < 2; i++) {
		char list[80] = "";

		TEST_ASSERT_VAL("list", !machine__visit_bpf_images(machine, list_image, list));
		TEST_ASSERT_VAL("images",
				!strcmp(list, "bpf_dispatcher_xdp 7000,bpf_trampoline_42 9000,"));
	}
	return TEST_OK;
}

static int test__bpf_images(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return with_kallsyms("1000 T bpf_trampoline_get\n"
			     "3000 D _edata\n"
			     "5000 t bpf_dispatcher_test\t[module]\n"
			     "7000 t bpf_dispatcher_xdp\t[bpf]\n"
			     "8000 t bpf_prog_0123456789abcdef_filter\t[bpf]\n"
			     "9000 t bpf_trampoline_42\t[bpf]\n", check_bpf_images);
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
