// SPDX-License-Identifier: GPL-2.0
/*
 * Symbols that are made on demand must be those of an eager load: every symbol in
 * one tree, then symbols__fixup_end() and symbols__fixup_duplicate().
 */
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <symbol/kallsyms.h>

#include "debug.h"
#include "dso.h"
#include "event.h"
#include "fake-root.h"
#include "kallsyms-scan.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "rwsem.h"
#include "symbol.h"
#include "tests.h"
#include "util.h"

struct both {
	struct machine lazy;
	struct dso *eager;
};

static int add_eagerly(void *dso, const char *name, char type, u64 start)
{
	struct symbol *sym;

	if (!kallsyms__is_shown(type, name))
		return 0;

	sym = symbol__new(start, 0, kallsyms2elf_binding(type), kallsyms2elf_type(type), name);
	if (sym)
		symbols__insert(dso__symbols(dso), sym);
	return sym ? 0 : -1;
}

static int with_both(const char *root_dir, int (*check)(struct both *both))
{
	struct both both = { .eager = dso__new("eager"), };
	char filename[PATH_MAX];
	int ret = TEST_FAIL;

	symbol_conf.ignore_vmlinux = true;
	symbol_conf.ignore_vmlinux_buildid = true;
	symbol_conf.allow_aliases = false;
	scnprintf(filename, sizeof(filename), "%s/proc/kallsyms", root_dir);

	if (!machine__init(&both.lazy, root_dir, HOST_KERNEL_ID) && both.eager &&
	    !machine__create_kernel_maps(&both.lazy) &&
	    !map__load(machine__kernel_map(&both.lazy)) &&
	    !kallsyms__parse(filename, both.eager, add_eagerly)) {
		symbols__fixup_end(dso__symbols(both.eager), true);
		symbols__fixup_duplicate(dso__symbols(both.eager));
		ret = check(&both);
	}

	machine__exit(&both.lazy);
	dso__put(both.eager);
	kallsyms__forget(filename);
	return ret;
}

static bool in_core(const struct symbol *sym)
{
	return !strchr(sym->name, '\t');
}

static bool is_same(const struct symbol *want, const struct symbol *got, struct map *map)
{
	size_t len = strcspn(want->name, "\t");

	return got && map__unmap_ip(map, got->start) == want->start &&
	       got->namelen == len && !memcmp(got->name, want->name, len) &&
	       symbol__type(got) == symbol__type(want) &&
	       symbol__binding(got) == symbol__binding(want);
}

/* Returns the recorded address at which the symbol ends, or 0 on a difference. */
static u64 compare_at(struct both *both, const struct symbol *want, u64 addr)
{
	struct map *map;
	struct symbol *got = machine__find_kernel_symbol(&both->lazy, addr, &map);
	u64 end = is_same(want, got, map) ? map__unmap_ip(map, got->end) : 0;

	if (!end) {
		pr_debug("%#" PRIx64 ": wanted %s, got %s\n", addr, want->name,
			 got ? got->name : "nothing");
	}
	map__put(map);
	return end;
}

/* kcore's segment for the kernel ends at _end, so nothing has that symbol's address. */
static bool is_past_kcore(struct both *both, const struct symbol *sym)
{
	struct map *map = machine__kernel_map(&both->lazy);

	return dso__is_kcore(map__dso(map)) && sym->start >= map__end(map);
}

/* Whether the symbol's map takes it from kallsyms, rather than from a .ko or from nowhere. */
static bool is_comparable(struct both *both, const struct symbol *want)
{
	struct map *map = maps__find(machine__kernel_maps(&both->lazy), want->start);
	const char *owner = strchr(want->name, '\t');
	bool ret = map && !map__load(map) && dso__lazy_symbols(map__dso(map));

	if (ret && dso__is_kmod(map__dso(map)))
		ret = owner && !strcmp(owner + 1, dso__short_name(map__dso(map)));
	map__put(map);

	if (!owner)
		return !is_past_kcore(both, want);

	/* Data of modules gives way to the last page of a function, and BPF comes and goes. */
	return ret && symbol__type(want) == STT_FUNC && !strstr(owner, "[bpf]");
}

static int compare_addresses(struct both *both)
{
	struct symbol *want, *next;
	unsigned int nr = 0;

	for (want = dso__first_symbol(both->eager); want; want = next) {
		u64 end;

		next = dso__next_symbol(want);
		if (!is_comparable(both, want))
			continue;

		end = compare_at(both, want, want->start);
		TEST_ASSERT_VAL("first address", end);
		TEST_ASSERT_VAL("last address", compare_at(both, want, end - 1));

		/* An owner's last function ends with a page or a map, not at that owner's data. */
		if (next && symbol__type(next) == STT_FUNC && want->end == next->start &&
		    !strcmp(strchrnul(want->name, '\t'), strchrnul(next->name, '\t')) &&
		    is_comparable(both, next) && (in_core(want) || symbol__size(want) < SZ_4K))
			TEST_ASSERT_VAL("next address", compare_at(both, next, end));
		if (next && in_core(want))
			TEST_ASSERT_VAL("end", end == want->end || !in_core(next));
		nr++;
	}
	pr_debug("%u symbols compared\n", nr);
	TEST_ASSERT_VAL("some symbols", nr);
	return TEST_OK;
}

static int compare_names(struct both *both)
{
	struct map *map = machine__kernel_map(&both->lazy);
	struct symbol *sym;

	dso__sort_by_name(both->eager);
	for (sym = dso__first_symbol(both->eager); sym; sym = dso__next_symbol(sym)) {
		struct symbol *want = sym, *got;
		size_t idx;

		if (!in_core(sym) || is_past_kcore(both, sym))
			continue;

		/* Of equal names, the lowest. */
		for (struct symbol *pos = dso__find_symbol_by_name(both->eager, sym->name, &idx);
		     pos && !strcmp(pos->name, sym->name);
		     pos = dso__next_symbol_by_name(both->eager, &idx)) {
			if (pos->start < want->start)
				want = pos;
		}

		got = map__find_symbol_by_name(map, sym->name);
		TEST_ASSERT_VAL(sym->name, is_same(want, got, map));
	}
	TEST_ASSERT_VAL("no such name", !map__find_symbol_by_name(map, "no such name"));
	return TEST_OK;
}

static int compare_walk(struct both *both)
{
	struct map *map = machine__kernel_map(&both->lazy);
	struct symbol *got = dso__first_symbol(map__dso(map));
	bool is_kcore = dso__is_kcore(map__dso(map));
	struct symbol *want;

	for (want = dso__first_symbol(both->eager); want; want = dso__next_symbol(want)) {
		if (!in_core(want) || is_past_kcore(both, want))
			continue;

		/* With kcore, the kernel's dso has the other symbols too. */
		while (is_kcore && got && !is_same(want, got, map))
			got = dso__next_symbol(got);

		TEST_ASSERT_VAL(want->name, is_same(want, got, map));
		got = dso__next_symbol(got);
	}
	TEST_ASSERT_VAL("nothing more", is_kcore || !got);
	return TEST_OK;
}

/* Each on a new machine, as the first would make the symbols for the others. */
static int compare(const char *root_dir)
{
	return with_both(root_dir, compare_addresses) ?: with_both(root_dir, compare_names) ?:
	       with_both(root_dir, compare_walk);
}

static int write_random_kernel(struct fake_root *root, unsigned int seed)
{
	size_t kallsyms_size, modules_size;
	char *kallsyms_text, *modules_text;
	FILE *kallsyms = open_memstream(&kallsyms_text, &kallsyms_size);
	FILE *modules = open_memstream(&modules_text, &modules_size);
	u64 addr = 0xffffffff81000000;
	int err;

	TEST_ASSERT_VAL("open_memstream", kallsyms && modules);
	srandom(seed);

	/* Aliases, gaps, repeated names, prefix symbols and types that are not shown. */
	fprintf(kallsyms, "%" PRIx64 " T _text\n", addr);
	for (int i = 0; i < 2000; i++) {
		long name = random() % 1500;

		addr += random() % 4 ? 1 + random() % (random() % 50 ? 200 : SZ_1M) : 0;
		if (random() % 3 == 0)
			fprintf(kallsyms, "%" PRIx64 " t __pfx_f%ld\n", addr++, name);
		fprintf(kallsyms, "%" PRIx64 " %c %sf%ld\n", addr, "tTtTwWdDbBrRa"[random() % 13],
			random() % 40 ? "" : "$", name);
	}
	fprintf(kallsyms, "%" PRIx64 " T _etext\n", addr + 1);

	addr = 0xffffffffc0000000;
	for (int m = 0; m < 20; m++) {
		int size = SZ_4K * (1 + random() % 4);

		fprintf(modules, "m%d %d 0 - Live %#" PRIx64 "\n", m, size, addr);
		for (int i = 0; i < 50; i++) {
			u64 start = addr + (i == 25 ? 0 : random() % size / 16 * 16);

			fprintf(kallsyms, "%" PRIx64 " t f%ld\t[m%d]\n", start, random() % 1500, m);
		}
		addr += size + SZ_4K * (random() % 3);
	}

	fclose(kallsyms);
	fclose(modules);
	err = fake_root__write(root, "/proc/kallsyms", kallsyms_text, kallsyms_size) ?:
	      fake_root__write(root, "/proc/modules", modules_text, modules_size);
	free(kallsyms_text);
	free(modules_text);
	return err;
}

static int compare_random(struct fake_root *root)
{
	for (unsigned int seed = 1; seed <= 30; seed++) {
		pr_debug("seed %u\n", seed);
		if (write_random_kernel(root, seed) || compare(root->dir))
			return TEST_FAIL;
	}
	return TEST_OK;
}

static void *compare_in_thread(void *both)
{
	return compare_addresses(both) ? both : NULL;
}

static int compare_in_threads(struct both *both)
{
	pthread_t threads[4];
	size_t nr = 0;
	int ret = TEST_OK;

	/* As in perf top, the maps are loaded by one thread. */
	maps__load_maps(machine__kernel_maps(&both->lazy));
	perf_set_multithreaded();
	while (nr < ARRAY_SIZE(threads) &&
	       !pthread_create(&threads[nr], NULL, compare_in_thread, both))
		nr++;

	if (nr < ARRAY_SIZE(threads) || compare_names(both))
		ret = TEST_FAIL;

	while (nr--) {
		void *failed;

		pthread_join(threads[nr], &failed);
		if (failed)
			ret = TEST_FAIL;
	}
	perf_set_singlethreaded();
	return ret ?: compare_walk(both);
}

static int threads(struct fake_root *root)
{
	return write_random_kernel(root, 1) ?: with_both(root->dir, compare_in_threads);
}

static int check_ends(struct both *both)
{
	static const struct {
		const char *name;
		u64 end;
	} ends[] = {
		{ "before_gap",		0xffffffff81400000 },
		{ "last_in_kernel",	0xffffffff81402000 },
		{ "last_in_a",		0xffffffffc0001000 },
		{ "last_in_b",		0xffffffffc0003000 },
		{ "bpf_trampoline_1",	0xffffffffc0100080 },
		{ "bpf_prog_0_f",	0xffffffffc01000a0 },
	};

	machine__add_ksymbol(&both->lazy, "bpf_trampoline_1", 0xffffffffc0100000, SZ_4K, false);
	machine__add_ksymbol(&both->lazy, "bpf_prog_0_f", 0xffffffffc0100080, 0x20, false);

	for (size_t i = 0; i < ARRAY_SIZE(ends); i++) {
		struct map *map = NULL;
		struct symbol *sym = machine__find_kernel_symbol_by_name(&both->lazy, ends[i].name,
									 &map);
		u64 end = sym ? map__unmap_ip(map, sym->end) : 0;

		map__put(map);
		TEST_ASSERT_VAL(ends[i].name, end == ends[i].end);
		TEST_ASSERT_VAL("last byte",
				machine__find_kernel_symbol(&both->lazy, end - 1, NULL) == sym);
		TEST_ASSERT_VAL("next byte",
				machine__find_kernel_symbol(&both->lazy, end, NULL) != sym);
	}
	return TEST_OK;
}

static int check_on_demand(struct both *both)
{
	struct dso *dso = map__dso(machine__kernel_map(&both->lazy));
	struct rb_root *tree = &RC_CHK_ACCESS(dso)->symbols.rb_root;
	struct symbol *sym;

	TEST_ASSERT_VAL("none made at first", RB_EMPTY_ROOT(tree) && dso__has_symbols(dso));
	sym = dso__find_symbol(dso, 0xffffffff81000108);
	TEST_ASSERT_VAL("one made", sym && rb_first(tree) == rb_last(tree));

	dso__delete_symbol(dso, sym);
	dso__symbols(dso);
	TEST_ASSERT_VAL("deleted for good", !dso__find_symbol(dso, 0xffffffff81000108));
	TEST_ASSERT_VAL("by name too",
			!map__find_symbol_by_name(machine__kernel_map(&both->lazy), "before_gap"));
	return TEST_OK;
}

static int small_kernel(struct fake_root *root)
{
	return fake_root__printf(root, "/proc/modules",
				 "a 20480 0 - Live 0xffffffffc0000000\n"
				 "b 1056768 0 - Live 0xffffffffc0001000\n") ?:
	       fake_root__printf(root, "/proc/kallsyms",
				 "ffffffff81000000 T _text\n"
				 "ffffffff81000100 T before_gap\n"
				 "ffffffff81400000 T _etext\n"
				 "ffffffff81400010 t last_in_kernel\n"
				 "ffffffffc0000800 t last_in_a\t[a]\n"
				 "ffffffffc0001010 t last_in_b\t[b]\n"
				 "ffffffffc0080000 d data_of_b\t[b]\n") ?:
	       with_both(root->dir, check_ends) ?: with_both(root->dir, check_on_demand);
}

static int test__small(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(small_kernel);
}

static int test__random(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(compare_random);
}

static int test__threads(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(threads);
}

static int test__live(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return kallsyms__shows_addresses("/proc/kallsyms") ? compare("") : TEST_SKIP;
}

static struct test_case tests__kallsyms_lazy[] = {
	TEST_CASE("Symbol ends and deletion", small),
	TEST_CASE("Random kernels", random),
	TEST_CASE("Look-ups from threads", threads),
	TEST_CASE_REASON("The running kernel", live, "addresses are hidden"),
	{ .name = NULL, }
};

struct test_suite suite__kallsyms_lazy = {
	.desc = "kallsyms: symbols on demand against an eager load",
	.test_cases = tests__kallsyms_lazy,
};
