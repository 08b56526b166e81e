// SPDX-License-Identifier: GPL-2.0
#include "debug.h"
#include "dso.h"
#include "fake-root.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "symbol.h"
#include "tests.h"

/* As on arm64, the module is below the kernel. */
static int shadow(struct fake_root *root)
{
	struct map *map = NULL, *module = NULL;
	struct machine machine;
	int ret = TEST_FAIL;

	symbol_conf.ignore_vmlinux = true;
	symbol_conf.ignore_vmlinux_buildid = true;
	if (fake_root__printf(root, "/proc/modules", "m 4096 0 - Live 0xffff800000100000\n") ||
	    fake_root__printf(root, "/proc/kallsyms",
			      "ffff800080010000 T _stext\n"
			      "ffff800080010100 t both\n"
			      "ffff800080010200 T _etext\n"
			      "ffff800000100000 t both\t[m]\n"))
		return TEST_FAIL;

	if (!machine__init(&machine, root->dir, HOST_KERNEL_ID) &&
	    !machine__create_kernel_maps(&machine) &&
	    machine__find_kernel_symbol_by_name(&machine, "both", &map)) {
		module = maps__find_by_name(machine__kernel_maps(&machine), "[m]");
		if (RC_CHK_EQUAL(map, machine__kernel_map(&machine)) &&
		    module && !dso__loaded(map__dso(module)))
			ret = TEST_OK;
	}

	map__put(map);
	map__put(module);
	machine__exit(&machine);
	return ret;
}

static int test__kallsyms_shadow(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(shadow);
}

DEFINE_SUITE("kallsyms: a module does not shadow the kernel", kallsyms_shadow);
