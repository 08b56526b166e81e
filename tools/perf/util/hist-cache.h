/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_HIST_CACHE_H
#define __PERF_HIST_CACHE_H

#include <linux/compiler.h>
#include <linux/types.h>

struct callchain_cursor;
struct callchain_node;
struct hist_entry;

/*
 * A tail is a frame together with all that follow it in the cursor, in samples
 * that have one hist entry of their own. With --children, the frame has an
 * entry too, and the tail is appended to the call chains of that.
 */
struct hist_tail {
	/* The id of the tail without this frame, or the sample's hist entry. */
	u64			rest;
	/* The frame: its symbol and 0, or else its dso and its address. */
	const void		*code;
	u64			ip;
	/* Odd, so no pointer, and never given to another tail. */
	u64			id;

	/* Where the tail was last counted, or NULL. */
	struct hist_entry	*he;
	struct callchain_node	*node;
	/* What he->moves and node->version were then. */
	unsigned int		he_moves;
	unsigned int		node_version;
	u8			cpumode;
} __aligned(64);

struct hist_tail **hist_cache__find(struct hist_entry *he, struct callchain_cursor *cursor);
void hist_cache__clear(void);

#endif /* __PERF_HIST_CACHE_H */
