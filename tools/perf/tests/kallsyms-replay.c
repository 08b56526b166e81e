// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>

#include "debug.h"
#include "fake-root.h"
#include "kallsyms-replay.h"
#include "kallsyms-scan.h"
#include "tests.h"

static const char kallsyms[] =
	"ffffffff81000000 T _text\n"
	"ffffffff81000100 t __pfx_f\n"
	"ffffffff81000110 T f\n"
	"ffffffffc0002000 t f\t[newer]\n"
	"ffffffffc0001100 t g\t[older]\n"
	"ffffffffc0001000 t f\t[older]\n";

static int append(void *text, const char *name, char type, u64 start)
{
	size_t len = strlen(text);

	scnprintf(text + len, 2 * sizeof(kallsyms) - len, "%" PRIx64 " %c %s\n", start, type, name);
	return 0;
}

static int replay(struct fake_root *root)
{
	TEST_ASSERT_VAL("write", !fake_root__printf(root, "/proc/kallsyms", "%s", kallsyms));

	/* The second time without the file. */
	for (int i = 0; i < 2; i++) {
		char text[2 * sizeof(kallsyms)] = "";

		TEST_ASSERT_VAL("replay", !kallsyms__replay(root->kallsyms, text, append));
		TEST_ASSERT_VAL("the same lines", !strcmp(text, kallsyms));
		unlink(root->kallsyms);
	}
	kallsyms__forget(root->kallsyms);
	return TEST_OK;
}

static int test__kallsyms_replay(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(replay);
}

DEFINE_SUITE("kallsyms: replay in file order", kallsyms_replay);
