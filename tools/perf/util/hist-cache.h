/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_HIST_CACHE_H
#define __PERF_HIST_CACHE_H

#include <linux/compiler.h>
#include <linux/types.h>

struct callchain_cursor;
struct callchain_node;
struct hist_entry;

/*
 * A tail is the end of a call chain: one frame and all that follow it in the
 * cursor. The chain main, read, vfs_read has the tails "main, read, vfs_read",
 * "read, vfs_read" and "vfs_read". With --children, the first frame of each tail
 * has a hist entry, and the tail is appended to the call chains of that entry.
 * Samples share a tail only if they also have the same hist entry of their own.
 */
struct hist_tail {
	/* The id of the tail without this frame, or the sample's hist entry. */
	u64			rest;
	/* The frame: its symbol and 0, or else its dso and its address. */
	const void		*code;
	u64			ip;
	/* A number that no other tail has had. It is odd, and so differs from any pointer. */
	u64			id;

	/* Where the tail was last counted, or NULL. */
	struct hist_entry	*he;
	struct callchain_node	*node;
	/* What he->moves and node->version were then. */
	unsigned int		he_moves;
	unsigned int		node_version;
	u8			cpumode;
	/* The frame belongs to the sample's own entry, and so adds nothing. */
	bool			is_own;
} __aligned(64);

/**
 * hist_cache__find - Find or add the tails of a sample.
 * @he: The sample's own entry. It stands for all sort keys but those of frames.
 * @cursor: The sample's frames.
 *
 * Return: NULL, or an array that is valid until the next call. Element 0 is for
 * the call chain of @he, and element n + 1 for the tail that starts at frame n.
 */
struct hist_tail **hist_cache__find(struct hist_entry *he, struct callchain_cursor *cursor);

/* Frees the cache. Call this before hist entries are deleted or leave their tree. */
void hist_cache__clear(void);

#endif /* __PERF_HIST_CACHE_H */
