/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_UNRESOLVED_H
#define __PERF_UNRESOLVED_H

#include <linux/compiler.h>
#include <linux/types.h>

struct addr_location;
struct machine;

/**
 * machine__warn_symbols() - Tell the user why kernel symbols are missing.
 * @machine: Whose symbols.
 * @fmt: The cause and the cure.
 *
 * Only the first call for a machine is a warning; the rest show with -v.
 */
void machine__warn_symbols(struct machine *machine, const char *fmt, ...) __printf(2, 3);

/**
 * addr_location__warn_unresolved() - Explain an instruction pointer with no name.
 * @al: The result of a look-up that found no symbol.
 * @ip: The address that was looked up.
 *
 * Does nothing for user space, or if the user has been given a reason already.
 */
void addr_location__warn_unresolved(const struct addr_location *al, u64 ip);

#endif /* __PERF_UNRESOLVED_H */
