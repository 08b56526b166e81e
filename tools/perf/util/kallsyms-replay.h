/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KALLSYMS_REPLAY_H
#define __PERF_KALLSYMS_REPLAY_H

#include <linux/types.h>

/**
 * kallsyms__replay() - Like kallsyms__parse(), but from the scan of the file.
 * @filename: The file.
 * @arg: For @process_symbol.
 * @process_symbol: Gets the symbols that tables keep, in the order of the file.
 */
int kallsyms__replay(const char *filename, void *arg,
		     int (*process_symbol)(void *arg, const char *name, char type, u64 start));

#endif /* __PERF_KALLSYMS_REPLAY_H */
