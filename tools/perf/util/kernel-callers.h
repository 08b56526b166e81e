/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KERNEL_CALLERS_H
#define __PERF_KERNEL_CALLERS_H

#include <stdbool.h>
#include <linux/types.h>

struct thread;

/**
 * enum frame_address - What the address of a frame in a call chain is.
 * @FRAME_ADDRESS__EXACT: That of the frame's own instruction.
 * @FRAME_ADDRESS__RETURN: That of the byte after its call.
 * @FRAME_ADDRESS__AMBIGUOUS: One of those, and they are in different functions.
 */
enum frame_address {
	FRAME_ADDRESS__EXACT,
	FRAME_ADDRESS__RETURN,
	FRAME_ADDRESS__AMBIGUOUS,
};

/* Tells it for the kernel frame @ip, which follows the frame @inner in its call chain. */
enum frame_address thread__kernel_frame_address(struct thread *thread, u64 ip, u64 inner);

#endif /* __PERF_KERNEL_CALLERS_H */
