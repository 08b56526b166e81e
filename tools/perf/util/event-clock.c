// SPDX-License-Identifier: GPL-2.0
#include "event-clock.h"

#include <unistd.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <internal/lib.h>

#include "../perf-sys.h"
#include "time-utils.h"

/* A reading is good to within this many nanoseconds, or is taken again. */
#define TOLERANCE	200000
#define MAX_TRIES	16

/* User space cannot read the default clock, so make the kernel stamp a COMM event with it. */
bool event_clock__offset(const struct perf_event_attr *like, u64 *offset)
{
	struct perf_event_attr attr = {
		.type		= PERF_TYPE_SOFTWARE,
		.config		= PERF_COUNT_SW_DUMMY,
		.size		= sizeof(attr),
		.sample_type	= PERF_SAMPLE_TIME,
		.sample_id_all	= 1,
		.comm		= 1,
		.exclude_kernel	= 1,
		.use_clockid	= like->use_clockid,
		.clockid	= like->clockid,
	};
	int fd = sys_perf_event_open(&attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	struct perf_event_mmap_page *ring;
	u64 best = ~0ULL;
	char name[16];

	if (fd < 0)
		return false;

	ring = mmap(NULL, 2 * page_size, PROT_READ, MAP_SHARED, fd, 0);
	close(fd);
	if (ring == MAP_FAILED)
		return false;

	for (int i = 0; i < MAX_TRIES && best > TOLERANCE && !prctl(PR_GET_NAME, name); i++) {
		u64 before = rdclock(), after;

		if (prctl(PR_SET_NAME, name) || !ring->data_head)
			break;

		after = rdclock();
		if (after - before < best) {
			best = after - before;
			*offset = ((u64 *)((void *)ring + page_size + ring->data_head))[-1] -
				  (before + best / 2);
		}
	}
	munmap(ring, 2 * page_size);
	return best != ~0ULL;
}
