/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_HIST_HINTS_H
#define __PERF_HIST_HINTS_H

#include <linux/types.h>

#include "map.h"
#include "map_symbol.h"

struct hist_entry;
struct hists;

/**
 * struct hist_hint - Where the last search for a sample's hist entry ended.
 * @he: The entry that was found, or NULL.
 * @moves: What @he->moves was then.
 * @code: The map_symbol__code() of the sample.
 * @ip: The sample's address if it has no symbol, or else 0.
 * @generation: What symbols__generation() was then.
 */
struct hist_hint {
	struct hist_entry	*he;
	unsigned int		moves;
	const void		*code;
	u64			ip;
	unsigned long		generation;
};

/* Returns all that the sort keys dso and sym see of a frame, apart from an unresolved address. */
static inline const void *map_symbol__code(const struct map_symbol *ms)
{
	if (ms->sym)
		return ms->sym;
	return ms->map ? map__dso(ms->map) : NULL;
}

/*
 * Returns the hint for a search for @entry, or NULL if hints are not in use. The hint
 * knows nothing of the other sort keys, so the caller has to compare the two entries.
 */
struct hist_hint *hists__find_hint(struct hists *hists, const struct hist_entry *entry);

#endif /* __PERF_HIST_HINTS_H */
