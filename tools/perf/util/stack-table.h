/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_STACK_TABLE_H
#define __PERF_STACK_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct addr_location;
struct callchain_cursor;
struct map;
struct perf_sample;
struct symbol;

/* The call chains that a profile has had of late, resolved. */
struct stack_table;

/**
 * struct stack_frame - A node of a callchain_cursor. Stacks share the equal ones.
 * @ip: As in the node, like the fields that follow.
 * @map: With a reference.
 * @sym: The symbol.
 * @srcline: The source line, if the call chain has those.
 * @kernel: Whether it is the kernel's.
 * @return_address: Whether it is described by the byte before @ip.
 * @priv: For the table's owner. It starts as NULL.
 */
struct stack_frame {
	u64 ip;
	struct map *map;
	struct symbol *sym;
	const char *srcline;
	bool kernel, return_address;
	void *priv;
};

/**
 * struct stack_part - The frames of a call chain that are the kernel's, or the user's.
 * @parent: The first that matches --parent, or NULL.
 * @nr: Their number.
 * @frames: In the order of callchain_param. They last until the table is cleared.
 * @priv: For the table's owner. It starts as NULL.
 */
struct stack_part {
	struct symbol *parent;
	size_t nr;
	struct stack_frame **frames;
	void *priv;
};

#define STACK_PARTS 2

/* A resolved call chain. Its parts are in the order of callchain_param, and can be empty. */
struct stack {
	struct stack_part *parts[STACK_PARTS];
};

/* @free_priv, if not NULL, is for the private part of each frame. */
struct stack_table *stack_table__new(void (*free_priv)(void *priv));
void stack_table__delete(struct stack_table *table);

/* A stack has no room for what a branch adds to a frame, or for a cookie in place of one. */
bool perf_sample__has_plain_callchain(const struct perf_sample *sample);

/*
 * Does what thread__resolve_callchain() does for a plain call chain, also to @al.
 * The parts are valid until the next call. Returns 0 or a negative errno.
 */
int stack_table__findnew(struct stack_table *table, struct addr_location *al,
			 struct perf_sample *sample, int max_stack, struct stack *stack);

/* Counts memory that the owner keeps for the stacks towards the table's size. */
void stack_table__charge(struct stack_table *table, size_t size);

/* Between samples, the owner is to clear a table that is full. That frees all frames. */
bool stack_table__is_full(const struct stack_table *table);
void stack_table__clear(struct stack_table *table);

/* Appends frames to a cursor that was rewound for their thread. Returns 0 or -ENOMEM. */
int callchain_cursor__append_frames(struct callchain_cursor *cursor,
				    struct stack_frame * const *frames, size_t nr);

#endif /* __PERF_STACK_TABLE_H */
