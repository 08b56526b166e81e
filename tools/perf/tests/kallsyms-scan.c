// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <internal/lib.h>

#include "debug.h"
#include "dso.h"
#include "dwarf-regs.h"
#include "env.h"
#include "event.h"
#include "fake-root.h"
#include "kallsyms-scan.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "record.h"
#include "session.h"
#include "symbol.h"
#include "synthetic-events.h"
#include "tests.h"

/* Runs a check on a machine whose kernel maps come from the given kallsyms. */
static int with_machine(struct fake_root *root, const char *kallsyms,
			int (*check)(struct machine *machine, const void *arg), const void *arg)
{
	struct machine machine;
	int ret = TEST_FAIL;

	symbol_conf.ignore_vmlinux = true;
	symbol_conf.ignore_vmlinux_buildid = true;
	TEST_ASSERT_VAL("write", !fake_root__printf(root, "/proc/kallsyms", "%s", kallsyms));
	if (!machine__init(&machine, root->dir, HOST_KERNEL_ID) &&
	    !machine__create_kernel_maps(&machine))
		ret = check(&machine, arg);

	machine__exit(&machine);
	kallsyms__forget(root->kallsyms);
	return ret;
}

static const struct layout {
	const char *kallsyms, *anchor;
	u64 start, end;
} layouts[] = {
	{
		"0000000000000000 A fixed_percpu_data\n"
		"ffffffff81000000 T _stext\n"
		"ffffffff81000000 T _text\n"
		"ffffffff82000000 T _etext\n"
		"ffffffff83000000 D _edata\n",
		"_text", 0xffffffff81000000, 0xffffffff83000000,
	}, {
		"ffffffff81000000 T _text\n"
		"ffffffff82000000 T _etext\n"
		"ffffffffc0000000 d _edata\t[module]\n",
		"_text", 0xffffffff81000000, 0xffffffff82000000,
	}, {
		"ffff800080010000 T _stext\n"
		"ffff800081000000 R _etext\n",
		"_stext", 0xffff800080010000, 0xffff800081000000,
	}, {
		"0000000000000000 T _text\n"
		"0000000000000000 T _etext\n",
		NULL, 0, ~0ULL,
	},
};

static int check_layout(struct machine *machine, const void *arg)
{
	struct map *map = machine__kernel_map(machine);
	struct ref_reloc_sym *ref = map__kmap(map)->ref_reloc_sym;
	const struct layout *layout = arg;

	TEST_ASSERT_VAL("start", map__start(map) == layout->start);
	TEST_ASSERT_VAL("end", map__end(map) == layout->end);
	TEST_ASSERT_VAL("has an anchor", !ref == !layout->anchor);
	TEST_ASSERT_VAL("anchor", !ref || (!strcmp(ref->name, layout->anchor) &&
					   ref->addr == layout->start));
	return TEST_OK;
}

static int bounds(struct fake_root *root)
{
	for (size_t i = 0; i < ARRAY_SIZE(layouts); i++) {
		pr_debug("%s", layouts[i].kallsyms);
		if (with_machine(root, layouts[i].kallsyms, check_layout, &layouts[i]))
			return TEST_FAIL;
	}
	return TEST_OK;
}

static int check_trampolines(struct machine *machine, const void *arg __maybe_unused)
{
	TEST_ASSERT_EQUAL("maps", maps__nr_maps(machine__kernel_maps(machine)), 1 + 3);

	for (int cpu = 0; cpu < 3; cpu++) {
		u64 start = 0xfffffe0000006000 + cpu * 0x2c000;
		struct map *map;
		struct symbol *sym = machine__find_kernel_symbol(machine, start + 0x10, &map);
		bool mapped = map && map__start(map) == start && map__size(map) == page_size &&
			      __map__is_extra_kernel_map(map);

		map__put(map);
		TEST_ASSERT_VAL("map", mapped);
		TEST_ASSERT_VAL("symbol", sym && !strcmp(sym->name, "entry_SYSCALL_64_trampoline"));
	}
	return TEST_OK;
}

/* As Linux 4.19 lists them, with page table isolation and three CPUs. */
static int trampolines(struct fake_root *root)
{
	if (EM_HOST != EM_X86_64)
		return TEST_SKIP;

	return with_machine(root,
			    "ffffffff81000000 T _text\n"
			    "ffffffff81a00000 T _entry_trampoline\n"
			    "ffffffff81a00000 T entry_SYSCALL_64_trampoline\n"
			    "ffffffff81a01000 T _etext\n"
			    "fffffe0000006000 t __entry_SYSCALL_64_trampoline\n"
			    "fffffe0000032000 t __entry_SYSCALL_64_trampoline\n"
			    "fffffe000005e000 t __entry_SYSCALL_64_trampoline\n",
			    check_trampolines, NULL);
}

static char images[256];

static int list_image(const struct perf_tool *tool __maybe_unused, union perf_event *event,
		      struct perf_sample *sample __maybe_unused,
		      struct machine *machine __maybe_unused)
{
	size_t len = strlen(images);

	if (event->header.type == PERF_RECORD_KSYMBOL && is_bpf_image(event->ksymbol.name)) {
		scnprintf(images + len, sizeof(images) - len, "%s %" PRI_lx64 " %x\n",
			  event->ksymbol.name, event->ksymbol.addr, event->ksymbol.len);
	}
	return 0;
}

static int check_images(struct machine *machine, const void *arg __maybe_unused)
{
	struct record_opts opts = { .no_bpf_event = false, };
	struct perf_session session = { .tool = NULL, };
	char path[PATH_MAX];

	/* The file has been read, and is not needed again. */
	machine__get_kallsyms_filename(machine, path, sizeof(path));
	unlink(path);

	perf_env__init(perf_session__env(&session));
	perf_event__synthesize_bpf_events(&session, list_image, machine, &opts);
	perf_env__exit(perf_session__env(&session));

	pr_debug("%s", images);
	TEST_ASSERT_VAL("images", !strcmp(images, "bpf_trampoline_7 ffffffffc0000040 c0\n"
						  "bpf__ops_init ffffffffc0000200 e00\n"
						  "bpf_dispatcher_xdp ffffffffc0001000 80\n"));
	return TEST_OK;
}

static int bpf_images(struct fake_root *root)
{
#ifndef HAVE_LIBBPF_SUPPORT
	return TEST_SKIP;
#endif
	return with_machine(root,
			    "ffffffff81000000 T _text\n"
			    "ffffffff81000100 t bpf_trampoline_1\n"
			    "ffffffffc0100000 t bpf_trampoline_2\t[module]\n"
			    "ffffffffc0001000 t bpf_dispatcher_xdp\t[bpf]\n"
			    "ffffffffc0000100 t bpf_prog_0123456789abcdef_f\t[bpf]\n"
			    "ffffffffc0001080 t bpf_prog_0123456789abcdef_g\t[bpf]\n"
			    "ffffffffc0000200 t bpf__ops_init\t[bpf]\n"
			    "ffffffffc0000040 t bpf_trampoline_7\t[bpf]\n",
			    check_images, NULL);
}

static int test__bounds(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(bounds);
}

static int test__trampolines(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(trampolines);
}

static int test__bpf_images(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(bpf_images);
}

static struct test_case tests__kallsyms_scan[] = {
	TEST_CASE("Start and end of the kernel", bounds),
	TEST_CASE_REASON("Entry trampolines", trampolines, "not x86-64"),
	TEST_CASE_REASON("BPF images", bpf_images, "no libbpf"),
	{ .name = NULL, }
};

struct test_suite suite__kallsyms_scan = {
	.desc = "kallsyms: scan",
	.test_cases = tests__kallsyms_scan,
};
