// SPDX-License-Identifier: GPL-2.0
#include "kallsyms-check.h"

#include <errno.h>
#include <linux/string.h>
#include <sys/stat.h>

#include "debug.h"
#include "kallsyms-scan.h"
#include "kallsyms-table.h"

static bool is_empty_file(const char *filename)
{
	struct stat st;

	return !stat(filename, &st) && S_ISREG(st.st_mode) && !st.st_size;
}

static const char *kallsyms__fault(const char *filename, char *buf, size_t size)
{
	int err = kallsyms__scan(filename, /*copy=*/NULL);
	struct kallsyms_table *core;
	bool has_anchor;
	u64 anchor;

	switch (err) {
	case 0:
		break;
	case -ENODATA:
		return is_empty_file(filename) ? "it is empty" :
		       "it has no symbol lines (ADDRESS TYPE NAME)";
	case -EILSEQ:
		return "it is not plain text and has no symbol lines.\n"
		       "Unpack a compressed file, convert UTF-16, and pass ELF as vmlinux";
	case -EMSGSIZE:
		return "a line is longer than 32 KiB";
	case -EFBIG:
		return "it is larger than 1 GiB";
	case -EKEYREJECTED:
		return "all its addresses are zero.\n"
		       "Save it as root, with /proc/sys/kernel/kptr_restrict at 0 or 1";
	default:
		return str_error_r(-err, buf, size);
	}

	core = kallsyms__core(filename);
	has_anchor = kallsyms_table__anchor(core, &anchor);
	kallsyms_table__put(core);
	return has_anchor ? NULL : "it has no reference symbol (_text or _stext)";
}

int kallsyms__check(const char *filename)
{
	char buf[STRERR_BUFSIZE];
	const char *fault = filename ? kallsyms__fault(filename, buf, sizeof(buf)) : NULL;

	if (!fault)
		return 0;

	ui__error("Invalid file: %s: %s.\n", filename, fault);
	return -EINVAL;
}
