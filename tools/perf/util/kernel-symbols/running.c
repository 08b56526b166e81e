// SPDX-License-Identifier: GPL-2.0
#include "running.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>
#include <linux/sizes.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <internal/lib.h>
#ifdef HAVE_LIBBPF_SUPPORT
#include <bpf/bpf.h>
#endif

#include "../../perf-sys.h"
#include "../symbol.h"
#include "../time-utils.h"
#include "../util.h"

/* A reading of the clock is good to within this many nanoseconds, or is taken again. */
#define TOLERANCE	200000
#define MAX_TRIES	16
/* BPF_MAX_SUBPROGS in the kernel, and the main function. */
#define MAX_FUNCTIONS	257

struct perf_event_attr kernel_running__dummy_attr(const struct perf_event_attr *like)
{
	return (struct perf_event_attr) {
		.type		= PERF_TYPE_SOFTWARE,
		.config		= PERF_COUNT_SW_DUMMY,
		.size		= sizeof(struct perf_event_attr),
		.sample_type	= PERF_SAMPLE_TIME,
		.sample_id_all	= 1,
		.exclude_kernel	= 1,
		.use_clockid	= like->use_clockid,
		.clockid	= like->clockid,
	};
}

/* User space cannot read the default clock, so make the kernel stamp a COMM event with it. */
int kernel_running__clock_offset(const struct perf_event_attr *like, u64 *offset)
{
	struct perf_event_attr attr = kernel_running__dummy_attr(like);
	struct perf_event_mmap_page *ring;
	u64 best = ~0ULL;
	char name[16];
	int fd;

	attr.comm = 1;
	fd = sys_perf_event_open(&attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	if (fd < 0)
		return -errno;

	ring = mmap(NULL, 2 * page_size, PROT_READ, MAP_SHARED, fd, 0);
	close(fd);
	if (ring == MAP_FAILED)
		return -errno;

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
	return best != ~0ULL ? 0 : -ENODATA;
}

#if defined(__x86_64__)
/* Unused memory in a pack is filled with int3. */
#define FILL	0xcccccccc

/* A trampoline's only exit is "leave; [add $8,%rsp;] ret", or a jump to the return thunk. */
static int exit_length(const u8 *code)
{
	int len = 1;

	if (code[0] != 0xc9)
		return 0;
	if (!memcmp(code + len, "\x48\x83\xc4\x08", 4))
		len += 4;
	return code[len] == 0xc3 ? len + 1 : code[len] == 0xe9 ? len + 5 : 0;
}
#elif defined(__aarch64__)
#define FILL	0xd4202000

/* It ends with a ret. One that follows "adr x30" only calls the traced function. */
static int exit_length(const u8 *code)
{
	u32 insn[2];

	if ((unsigned long)code % sizeof(u32))
		return 0;

	memcpy(insn, code, sizeof(insn));
	return (insn[0] & 0x9f00001f) != 0x1000001e && (insn[1] & 0xfffffc1f) == 0xd65f0000 ?
	       sizeof(insn) : 0;
}
#else
#define FILL	0

static int exit_length(const u8 *code __maybe_unused)
{
	return 0;
}
#endif

struct kcore_read {
	int fd;
	u64 addr;
	void *buf;
	ssize_t size;
};

static int kcore_read__try(u64 start, u64 size, u64 offset, void *data)
{
	struct kcore_read *read = data;

	return read->addr - start < size &&
	       pread(read->fd, read->buf, read->size, offset + read->addr - start) == read->size;
}

int kernel_running__trampoline_size(u64 addr)
{
	static const u32 unused[] = { FILL, FILL, FILL, FILL, };
	u8 code[SZ_4K] __aligned(sizeof(u32));
	struct kcore_read read = { -1, addr, code, sizeof(code), };
	bool found;

	read.fd = FILL ? open("/proc/kcore", O_RDONLY | O_CLOEXEC) : -1;
	if (read.fd < 0)
		return -EACCES;

	found = file__read_maps(read.fd, /*exe=*/false, kcore_read__try, &read, NULL) > 0;
	close(read.fd);

	for (size_t pos = 0; found && pos + sizeof(unused) <= sizeof(code); pos++) {
		int len = exit_length(code + pos);

		if (len)
			return pos + len;
		if (!memcmp(code + pos, unused, sizeof(unused)))
			return pos ? -ENODATA : -EAGAIN;
	}
	return -ENODATA;
}

int kernel_running__programs(struct kernel_program **programs)
{
	struct kernel_program *all = NULL;
	size_t allocated __maybe_unused = 0, nr = 0;

	errno = EOPNOTSUPP;
#ifdef HAVE_LIBBPF_SUPPORT
	for (u32 id = 0; !bpf_prog_get_next_id(id, &id);) {
		u64 starts[MAX_FUNCTIONS] = {};
		u32 sizes[MAX_FUNCTIONS] = {};
		struct bpf_prog_info info = {
			.nr_jited_ksyms = MAX_FUNCTIONS,
			.nr_jited_func_lens = MAX_FUNCTIONS,
			.jited_ksyms = (unsigned long)starts,
			.jited_func_lens = (unsigned long)sizes,
		};
		int fd = bpf_prog_get_fd_by_id(id);
		u32 len = sizeof(info);

		if (fd < 0)
			continue;

		bpf_obj_get_info_by_fd(fd, &info, &len);
		close(fd);
		for (int i = 0; i < MAX_FUNCTIONS && starts[i] && sizes[i]; i++) {
			if (!realloc_array_as_needed(all, allocated, nr, NULL))
				all[nr++] = (struct kernel_program) { starts[i], info.load_time,
								      sizes[i], id, };
		}
	}
#endif
	*programs = all;
	return errno == ENOENT ? (int)nr : -errno;
}
