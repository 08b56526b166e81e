// SPDX-License-Identifier: GPL-2.0
#include "hist-hints.h"

#include <stdint.h>
#include <stdlib.h>
#include <linux/hash.h>

#include "hist.h"
#include "symbol-generation.h"
#include "util.h"

#define HINT_BITS	13
/* With fewer samples than this, hints would cost more in page faults than they save. */
#define MIN_SAMPLES	1024

struct hist_hint *hists__find_hint(struct hists *hists, const struct hist_entry *entry)
{
	const struct hist_hint key = {
		.code = map_symbol__code(&entry->ms),
		.ip = entry->ms.sym ? 0 : entry->ip,
		.generation = symbols__generation(),
	};
	struct hist_hint *hint;

	if (!perf_singlethreaded || hists->stats.nr_samples < MIN_SAMPLES)
		return NULL;

	if (!hists->hints)
		hists->hints = calloc(1 << HINT_BITS, sizeof(*hists->hints));
	if (!hists->hints)
		return NULL;

	hint = &hists->hints[hash_64((uintptr_t)key.code + key.ip + (uintptr_t)entry->comm * 31,
				     HINT_BITS)];
	if (hint->code != key.code || hint->ip != key.ip || hint->generation != key.generation)
		*hint = key;
	return hint;
}
