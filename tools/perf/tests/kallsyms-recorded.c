// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "debug.h"
#include "fake-root.h"
#include "kernel-symbols/scan.h"
#include "kernel-symbols/table.h"
#include "kernel-symbols/history.h"
#include "kernel-symbols/names.h"
#include "kernel-symbols/recording.h"
#include "strbuf.h"
#include "tests.h"

/* What the objects below encode to. Recordings outlive perf, so this must stay readable. */
static const u8 version_1[] = {
	0x00, 0x00, 0, 0, 0, 0, 0, 0, 0, 0, 6, 0, 0, 0,
	0x00, 0x10, 0, 0, 0, 0, 0, 0, '-', 0,
	0x00, 0x10, 0, 0, 0, 0, 0, 0, 'T', '_', 't', 'e', 'x', 't', 0,
	0x00, 0x11, 0, 0, 0, 0, 0, 0, '-', 0,
	0x00, 0x12, 0, 0, 0, 0, 0, 0, 't', 'b', 'e', 't', 'a', 0,
	0x00, 0x13, 0, 0, 0, 0, 0, 0, 'T', '_', 'e', 't', 'e', 'x', 't', 0,
	0x00, 0x20, 0, 0, 0, 0, 0, 0, '-', 0,
	0x00, 0x80, 0, 0, 0, 0, 0, 0, 2, 'i', 'd', '[', 'm', ']', 0, 2, 0, 0, 0,
	0x10, 0x80, 0, 0, 0, 0, 0, 0, 't', 'm', '_', 'r', 'e', 'a', 'd', 0,
	0x00, 0x90, 0, 0, 0, 0, 0, 0, '-', 0,
};

/* What version 2 has before the objects. */
static const u8 head_2[] = {
	0x40, 0x02, 0, 0, 0, 0, 0, 0, 1,
	2, 2, 3, 0, 0, 0, 0, 0, 0, 0, 0x00, 0x80, 0, 0, 0, 0, 0, 0, 0x00, 0x10, 0, 0, 0, 0, 0, 0,
	'i', 'd', '[', 'm', ']', 0,
	4, 0, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 7, 0, 0, 0, 0,
	0,
};

static int add_head(struct strbuf *out, const struct kernel_module *module)
{
	struct kernel_change info = {
		.kind = KERNEL_CHANGE_BPF_INFO, .name = "", .time = 5, .bpf_id = 7,
	};
	struct kernel_change load = {
		.kind = KERNEL_CHANGE_LOAD, .name = module->name, .time = 3,
		.start = module->start, .size = 0x1000, .bid = module->bid,
	};
	struct kernel_history *history = kernel_history__new(KERNEL_CLOCK_ROUNDS);
	int err = !history || kernel_history__add(history, &info) ||
		  kernel_history__add(history, &load) || kernel_names__begin(out, 0x240, history);

	kernel_history__delete(history);
	return err;
}

static int encode(struct fake_root *root)
{
	struct kernel_module module = { .name = "[m]", .start = 0x8000, };
	static const u64 hits[] = { 0x8020, 0x1210, 0x7000, };
	struct strbuf out = STRBUF_INIT;
	struct kernel_scan scan = {};
	bool same = false;

	build_id__init(&module.bid, (const u8 *)"id", 2);
	if (!fake_root__printf(root, "/proc/kallsyms",
			       "1000 T _text\n1100 T alpha\n1200 t beta\n1300 T _etext\n"
			       "8010 t m_read\t[m]\n") &&
	    !kernel_scan__read(&scan, root->kallsyms, /*root_dir=*/NULL, /*copy=*/NULL)) {
		struct placed_symtab image = { .table = scan.image, .end = 0x2000, };
		struct placed_symtab text = { scan.modules.entries[0]->table, .end = 0x9000, };

		same = !add_head(&out, &module) &&
		       !kernel_names__add(&out, NULL, &image, hits, ARRAY_SIZE(hits)) &&
		       !kernel_names__add(&out, &module, &text, hits, ARRAY_SIZE(hits)) &&
		       out.len == sizeof(head_2) + sizeof(version_1) &&
		       !memcmp(out.buf, head_2, sizeof(head_2)) &&
		       !memcmp(out.buf + sizeof(head_2), version_1, sizeof(version_1));
	}
	kernel_scan__exit(&scan);
	strbuf_release(&out);
	return same ? TEST_OK : TEST_FAIL;
}

static int test__encode(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(encode);
}

/* Decodes from a block of the exact size, so that a sanitizer sees any overrun. */
static bool decodes(const u8 *bytes, size_t size, u32 version, u64 *beta)
{
	struct kernel_history *history = kernel_history__new(KERNEL_CLOCK_SAMPLES);
	struct kernel_scan scan = {};
	void *copy = memdup(bytes, size);
	u64 tail;
	bool sound = copy && history &&
		     !kernel_names__decode(copy, size, version, &tail, history, &scan);

	*beta = 0;
	if (sound && scan.image)
		kernel_symtab__lookup(scan.image, "beta", beta);
	kernel_scan__exit(&scan);
	kernel_history__delete(history);
	free(copy);
	return sound;
}

static int decode(u32 version)
{
	size_t head = version == 2 ? sizeof(head_2) : 0, size = head + sizeof(version_1);
	u8 good[sizeof(head_2) + sizeof(version_1)], bytes[sizeof(good)];
	unsigned int seed = 1, nr_sound = 0;
	u64 beta;

	memcpy(good, head_2, head);
	memcpy(good + head, version_1, sizeof(version_1));
	TEST_ASSERT_VAL("whole", decodes(good, size, version, &beta) && beta == 0x1200);

	/* Only a cut after the history or between the two objects leaves something sound. */
	for (size_t cut = 1; cut < size; cut++)
		nr_sound += decodes(good, cut, version, &beta);
	TEST_ASSERT_EQUAL("cut short", nr_sound, version);

	nr_sound = 0;
	for (int i = 0; i < 20000; i++) {
		memcpy(bytes, good, size);
		for (int flips = rand_r(&seed) % 4; flips >= 0; flips--)
			bytes[rand_r(&seed) % size] = rand_r(&seed);
		nr_sound += decodes(bytes, size, version, &beta);
	}
	TEST_ASSERT_VAL("some damage is refused", nr_sound > 0 && nr_sound < 20000);
	return TEST_OK;
}

static int test__decode(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return decode(1) ?: decode(2);
}

static struct test_case tests__kallsyms_recorded[] = {
	TEST_CASE("The format is that of its version", encode),
	TEST_CASE("Whole, short and damaged sections of each version", decode),
	{ .name = NULL, }
};

struct test_suite suite__kallsyms_recorded = {
	.desc = "kallsyms: names in the recording",
	.test_cases = tests__kallsyms_recorded,
};
