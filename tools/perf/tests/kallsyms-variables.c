// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "debug.h"
#include "fake-root.h"
#include "machine.h"
#include "symbol.h"
#include "tests.h"

static int check_variables(struct machine *machine)
{
	struct symbol *sym = machine__find_kernel_symbol(machine, 0xffffffffc0400018, NULL);

	TEST_ASSERT_VAL("by address", sym && !strcmp(sym->name, "m_lock"));
	TEST_ASSERT_VAL("by name", machine__find_kernel_symbol_by_name(machine, "m_count", NULL));
	TEST_ASSERT_VAL("between sections",
			!machine__find_kernel_symbol(machine, 0xffffffffc0500000, NULL));
	return TEST_OK;
}

static int variables(struct fake_root *root)
{
	struct machine machine;
	int ret = TEST_FAIL;

	symbol_conf.ignore_vmlinux = true;
	symbol_conf.ignore_vmlinux_buildid = true;
	if (fake_root__printf(root, "/proc/modules", "m 12288 0 - Live 0xffffffffc0000000\n") ||
	    fake_root__printf(root, "/proc/kallsyms",
			      "ffffffff81000000 T _text\n"
			      "ffffffff81000200 T _etext\n"
			      "ffffffffc0000000 t m_read\t[m]\n"
			      "ffffffffc0400010 d m_lock\t[m]\n"
			      "ffffffffc0600000 b m_count\t[m]\n"))
		return TEST_FAIL;

	if (!machine__init(&machine, root->dir, HOST_KERNEL_ID) &&
	    !machine__create_kernel_maps(&machine))
		ret = check_variables(&machine);
	machine__exit(&machine);
	return ret;
}

static int test__kallsyms_variables(struct test_suite *test __maybe_unused,
				    int subtest __maybe_unused)
{
	return fake_root__run(variables);
}

DEFINE_SUITE("kallsyms: the variables of a module", kallsyms_variables);
