/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __TOOLS_KALLSYMS_READ_H
#define __TOOLS_KALLSYMS_READ_H

#include <stdio.h>
#include <linux/types.h>

/* A real line has at most 600 bytes, and a real file 20 MB. */
#define KALLSYMS_MAX_LINE	(32 * 1024)
#define KALLSYMS_MAX_PREAMBLE	(1024 * 1024)
#define KALLSYMS_MAX_SIZE	(1024 * 1024 * 1024)

/**
 * struct kallsyms_entry - One line, as s_show() in kernel/kallsyms.c prints it.
 * @addr: Zero if the kernel hides addresses.
 * @name: Terminated, and the callback's to modify.
 * @owner: A module or the like, with its brackets, or NULL for the core kernel.
 *         It lies after @name in the same buffer.
 * @name_len: strlen(@name), unless the file has a NUL in the name.
 * @type: As in nm(1).
 */
struct kallsyms_entry {
	u64 addr;
	char *name;
	char *owner;
	u32 name_len;
	char type;
};

/**
 * kallsyms__read() - Call a function for each symbol of a file.
 * @filename: /proc/kallsyms, a copy, a System.map or the output of nm. It is
 *            opened and read once, so it can be a pipe.
 * @copy: If not NULL, gets all that is read. Check it with ferror().
 * @process: Stops the reading by returning something other than 0.
 * @arg: For @process.
 *
 * A symbol line is "[0x]ADDRESS TYPE NAME", with an optional "[OWNER]". Any blanks
 * may separate, precede or follow the fields, and a byte order mark may start the
 * line. Other lines are skipped.
 *
 * Return: 0, what @process stopped with, or a negative errno. Besides those of
 * open() and read() there are -EILSEQ for a file that is not text, -EMSGSIZE for
 * a line over KALLSYMS_MAX_LINE, -ENODATA for no symbol within
 * KALLSYMS_MAX_PREAMBLE and -EFBIG for more than KALLSYMS_MAX_SIZE.
 */
int kallsyms__read(const char *filename, FILE *copy,
		   int (*process)(void *arg, struct kallsyms_entry *entry), void *arg);

#endif /* __TOOLS_KALLSYMS_READ_H */
