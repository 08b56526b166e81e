// SPDX-License-Identifier: GPL-2.0
#include "code-measure.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/string.h>

#include "map.h"
#include "symbol.h"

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

static bool read_kernel(u64 addr, void *buf, size_t size)
{
	struct kcore_read read = { open("/proc/kcore", O_RDONLY | O_CLOEXEC), addr, buf, size, };
	bool ok;

	if (read.fd < 0)
		return false;

	ok = file__read_maps(read.fd, /*exe=*/false, kcore_read__try, &read, NULL) > 0;
	close(read.fd);
	return ok;
}

/* A program starts within the chunk that has its struct bpf_binary_header. */
static int measure_program(u64 addr)
{
	u32 header[2];

	if (!read_kernel(round_down(addr, 64), header, sizeof(header)) || header[1] != FILL ||
	    !header[0] || header[0] % 64 || header[0] > SZ_1G)
		return -1;

	return header[0] - addr % 64;
}

int ksymbol__measure(const char *name, u64 addr)
{
	static const u32 unused[] = { FILL, FILL, FILL, FILL, };
	u8 code[SZ_4K] __aligned(sizeof(u32));

	if (FILL && strstarts(name, "bpf_prog_"))
		return measure_program(addr);

	if (!FILL || !is_bpf_image(name) || !read_kernel(addr, code, sizeof(code)))
		return -1;

	for (size_t pos = 0; pos + sizeof(unused) <= sizeof(code); pos++) {
		int len = exit_length(code + pos);

		if (len)
			return pos + len;
		if (!memcmp(code + pos, unused, sizeof(unused)))
			return pos ? -1 : 0;
	}
	return -1;
}
