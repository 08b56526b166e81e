/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_UNWIND_FILE_H
#define __PERF_UNWIND_FILE_H

#include <stdbool.h>
#include <linux/compiler.h>
#include <linux/types.h>

struct Elf;
struct dso;
struct machine;
struct unwind_rules;

/**
 * struct unwind_file - The file that a dso's frames are unwound with.
 * @elf: The file, mapped and with no descriptor. All processes share it.
 * @start: The address in the file at which libdwfl takes it to start.
 * @end: The address in the file at which its last segment ends.
 * @rules: What has been worked out of its .eh_frame so far.
 * @debug_file_checked: Whether @has_debug_frame is known.
 * @has_debug_frame: Whether the dso's separate debug file has frame information.
 */
struct unwind_file {
	struct Elf *elf;
	u64 start, end;
	struct unwind_rules *rules;
	bool debug_file_checked, has_debug_frame;
};

#ifdef HAVE_LIBDW_SUPPORT
/* Returns the file of a loaded dso, or NULL if there is none with the recorded build id. */
struct unwind_file *dso__findnew_unwind_file(struct dso *dso, struct machine *machine);
void unwind_file__delete(struct unwind_file *file);

/* Finds the address that the file gives to the code at @offset. Returns whether it has any. */
bool unwind_file__address(const struct unwind_file *file, u64 offset, u64 *address);

/* Whether the debug file at @path, which belongs to @file, is of any use for unwinding. */
bool unwind_file__needs_debug_file(struct unwind_file *file, const char *path);
#else
static inline void unwind_file__delete(struct unwind_file *file __maybe_unused)
{
}
#endif

#endif /* __PERF_UNWIND_FILE_H */
