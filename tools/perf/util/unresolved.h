/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_UNRESOLVED_H
#define __PERF_UNRESOLVED_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct addr_location;
struct dso;
struct machine;

/**
 * struct unresolved - The kernel addresses of a machine that got no name.
 * @nr_samples: How many kernel samples were looked up, with a name or without.
 * @nr_image: Addresses that are unresolved because the kernel has no symbols.
 * @nr_module: Addresses that are unresolved because their module has none.
 * @nr_other: Addresses in code that no symbol covers.
 * @module: The dso of the first module without symbols.
 * @other_ip: The first address in code that no symbol covers.
 * @sample_ip: The last sample's address, which its call chain will repeat.
 */
struct unresolved {
	u64 nr_samples, nr_image, nr_module, nr_other;
	struct dso *module;
	u64 other_ip, sample_ip;
};

/* Takes note of the look-up of a sample's address @ip, whatever its result. */
void addr_location__count_sample(const struct addr_location *al, u64 ip);

/* Takes note of an address in a call chain for which no symbol was found. */
void addr_location__count_unresolved(const struct addr_location *al, u64 ip);

/* Writes one line with the count and the main cause. Returns false if there is nothing to say. */
bool machine__describe_unresolved(struct machine *machine, char *buf, size_t size);

/* Prints that line as a warning, unless a browser has the terminal, and forgets the counts. */
void machine__warn_unresolved(struct machine *machine);

#endif /* __PERF_UNRESOLVED_H */
