// SPDX-License-Identifier: GPL-2.0
#include "naming.h"

#include <errno.h>
#include <linux/string.h>
#include <sys/stat.h>

#include "../debug.h"
#include "scan.h"
#include "source.h"
#include "table.h"

static const char *why_no_symbols(const char *filename)
{
	struct stat st;

	if (!stat(filename, &st) && S_ISREG(st.st_mode) && !st.st_size)
		return "it is empty";
	return "it has no symbol lines (ADDRESS TYPE NAME)";
}

static const char *source__fault(struct kernel_symsrc *source, char *buf, size_t size)
{
	const struct kernel_scan *scan;
	u64 addr;
	int err;

	scan = kernel_symsrc__scan(source, &err);
	if (err == -EILSEQ) {
		return "it is not plain text and has no symbol lines.\n"
		       "Unpack a compressed file, convert UTF-16, and pass ELF as vmlinux";
	}
	if (err == -EMSGSIZE)
		return "a line is longer than 32 KiB";
	if (err == -EFBIG)
		return "it is larger than 1 GiB";
	if (err && err != -ENODATA)
		return str_error_r(-err, buf, size);

	if (err || (!kernel_symtab__nr(scan->image) && !kernel_symtab__nr(scan->dynamic)))
		return why_no_symbols(kernel_symsrc__name(source));
	if (!scan->has_addresses) {
		return "all its addresses are zero.\n"
		       "Save it as root, with /proc/sys/kernel/kptr_restrict at 0 or 1";
	}
	if (!kernel_symtab__reference(scan->image, &addr))
		return "it has no reference symbol (_text or _stext)";
	return NULL;
}

int kernel_symsrc__check(const char *filename, struct kernel_symsrc **source)
{
	char buf[STRERR_BUFSIZE];
	const char *fault;

	if (!filename || *source)
		return 0;

	*source = kernel_symsrc__new_file(SYMSRC_NAMED, filename);
	fault = *source ? source__fault(*source, buf, sizeof(buf)) : "there is no memory for it";
	if (!fault)
		return 0;

	ui__error("Invalid file: %s: %s.\n", filename, fault);
	return -EINVAL;
}
