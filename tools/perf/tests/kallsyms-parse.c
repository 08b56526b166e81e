// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <symbol/kallsyms-read.h>
#include <symbol/kallsyms.h>

#include "debug.h"
#include "fake-root.h"
#include "tests.h"

static int print_symbol(void *out, const char *name, char type, u64 start)
{
	fprintf(out, "%" PRIx64 " %c %s\n", start, type, name);
	return 0;
}

/* Checks that a file parses to the given lines, or to the given error. */
static int check(struct fake_root *root, const char *text, size_t size, const char *want,
		 int want_err)
{
	size_t got_size;
	char *got;
	FILE *out;
	bool same;
	int err;

	TEST_ASSERT_VAL("write", !fake_root__write(root, "/proc/kallsyms", text, size));
	out = open_memstream(&got, &got_size);
	TEST_ASSERT_VAL("open_memstream", out);
	err = kallsyms__parse(root->kallsyms, out, print_symbol);
	fclose(out);

	same = err == want_err && (!want || !strcmp(got, want));
	if (!same)
		pr_debug("'%.200s' gave %d, '%.200s'\n", text, err, got);
	free(got);
	return same ? TEST_OK : TEST_FAIL;
}

static int lines(struct fake_root *root)
{
	static const char * const cases[][2] = {
		{ "ffffffff81000000 T a\n",		"ffffffff81000000 T a\n" },
		{ "c0008000 t a",			"c0008000 t a\n" },
		{ "0XAbC\tW\ta \r\n",			"abc W a\n" },
		{ "1 t a\r2 t b\r",			"1 t a\n2 t b\n" },
		{ "\357\273\2771 t a\n\n2 t b\n",	"1 t a\n2 t b\n" },
		{ "1 t a\t[m]\n2 t b   [m]\r\n",	"1 t a\t[m]\n2 t b\t[m]\n" },
		{ "1 t a[0]\n2 t b[0] [m]\n",		"1 t a[0]\n2 t b[0]\t[m]\n" },
		{ "1 t f(int) [clone .cold]\n",		"1 t f(int) [clone .cold]\n" },
		{ "1 t caf\xc3\xa9\n",			"1 t caf\xc3\xa9\n" },
		{ "1 T a\tinit/main.c:1\n",		"1 T a\n" },
		{ "$ cat /proc/kallsyms\n1 t a\n$ ",	"1 t a\n" },
		{ "                 U undefined\n",	"" },
		{ "1 t \t[m]\n1 t\n1\n0x t a\n",	"" },
		{ "1ffffffff81000000 t a\n1g t a\n",	"" },
	};
	int ret = TEST_OK;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		if (check(root, cases[i][0], strlen(cases[i][0]), cases[i][1], 0))
			ret = TEST_FAIL;
	}
	return ret;
}

static int limits(struct fake_root *root)
{
	static char text[KALLSYMS_MAX_PREAMBLE + 1];

	TEST_ASSERT_VAL("UTF-16", !check(root, "1\0 \0t\0 \0a\0\n", 11, "", -EILSEQ));
	TEST_ASSERT_EQUAL("/dev/zero", kallsyms__parse("/dev/zero", NULL, NULL), -EILSEQ);
	TEST_ASSERT_EQUAL("directory", kallsyms__parse(root->dir, NULL, NULL), -EISDIR);

	memset(text, '\n', sizeof(text));
	TEST_ASSERT_VAL("no symbols", !check(root, text, sizeof(text), "", -ENODATA));

	memset(text, 'a', sizeof(text));
	memcpy(text, "1 t ", 4);
	TEST_ASSERT_VAL("too long", !check(root, text, KALLSYMS_MAX_LINE + 1, "", -EMSGSIZE));
	strcpy(text + KALLSYMS_MAX_LINE, "\n");
	TEST_ASSERT_VAL("longest", !check(root, text, KALLSYMS_MAX_LINE + 1, text, 0));
	return TEST_OK;
}

#define PICK(...) ({						\
	const char * const choices[] = { __VA_ARGS__ };		\
	choices[random() % ARRAY_SIZE(choices)];		\
})

/* Prints a random symbol twice: as the kernel would, and as it might be saved. */
static void random_line(FILE *clean, FILE *saved)
{
	static const char letters[] = "abcxyz_.$019[]\xc3\xa9";
	u64 addr = ((u64)random() << 42 ^ (u64)random() << 21 ^ random()) >> random() % 64;
	int len = random() % 8 ? 1 + random() % 40 : KSYM_NAME_LEN - 1;
	const char *owner = PICK("", "", "[bpf]", "[a_module]");
	char name[KSYM_NAME_LEN] = "f", type = *PICK("t", "T", "d", "A", "?");

	for (int i = 1; i < len; i++)
		name[i] = letters[random() % (sizeof(letters) - 1)];

	fprintf(clean, "%" PRIx64 " %c %s%s%s\n", addr, type, name, *owner ? "\t" : "", owner);

	fputs(PICK("", "", "\n", " \r\n", "# cat /proc/kallsyms\n", "\xef\xbb\xbf"), saved);
	fputs(PICK("", "", "    ", "\t"), saved);
	fputs(PICK("", "", "0x"), saved);
	fprintf(saved, random() % 2 ? "%016" PRIx64 : "%" PRIX64, addr);
	fprintf(saved, "%s%c", PICK(" ", "\t", "   "), type);
	fprintf(saved, "%s%s", PICK(" ", "\t", "   "), name);
	fprintf(saved, "%s%s", *owner ? PICK("\t", " ", " \t ") : "", owner);
	fputs(PICK("\n", "\n", "\r\n", " \t\n"), saved);
}

static int saved_equals_clean(struct fake_root *root)
{
	int ret = TEST_OK;

	for (unsigned int seed = 1; seed <= 50 && !ret; seed++) {
		size_t clean_size, saved_size;
		char *clean_text, *saved_text;
		FILE *clean = open_memstream(&clean_text, &clean_size);
		FILE *saved = open_memstream(&saved_text, &saved_size);

		TEST_ASSERT_VAL("open_memstream", clean && saved);
		srandom(seed);
		/* Enough for lines to straddle the parser's blocks. */
		for (int i = 0; i < 3000; i++)
			random_line(clean, saved);
		fclose(clean);
		fclose(saved);

		ret = check(root, saved_text, saved_size, clean_text, 0);
		if (ret)
			pr_debug("with seed %u\n", seed);
		free(clean_text);
		free(saved_text);
	}
	return ret;
}

static int test__lines(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(lines);
}

static int test__limits(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(limits);
}

static int test__random(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return fake_root__run(saved_equals_clean);
}

static struct test_case tests__kallsyms_parse[] = {
	TEST_CASE("Forms of a line", lines),
	TEST_CASE("Limits", limits),
	TEST_CASE("Random files, as saved and clean", random),
	{ .name = NULL, }
};

struct test_suite suite__kallsyms_parse = {
	.desc = "kallsyms: parser",
	.test_cases = tests__kallsyms_parse,
};
