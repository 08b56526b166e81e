// SPDX-License-Identifier: GPL-2.0
/*
 * usage: copy-symbols FILE
 *
 * Copies /proc/kallsyms to FILE, which must be new, and writes the start and the
 * end of each BPF program and trampoline to FILE.ends, and the address of each
 * function that follows a call to FILE.calls. Both are read off the code in
 * /proc/kcore, so they owe nothing to what the kernel tells perf.
 */
#define _GNU_SOURCE
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The kernel hands out BPF memory in such chunks, and fills it with breakpoints. */
#define CHUNK 64
#ifdef __x86_64__
#define BREAKPOINTS 0xccccccccU
#define CALL_ENDS_AT(code) ((code)[-5] == 0xe8)
#else
#define BREAKPOINTS 0xd4202000U
#define CALL_ENDS_AT(code) (((code)[-1] & 0xfc) == 0x94)
#endif

static off_t kcore_offset(int kcore, uint64_t address)
{
	Elf64_Ehdr elf;
	Elf64_Phdr segment;

	if (pread(kcore, &elf, sizeof(elf), 0) != sizeof(elf))
		err(1, "/proc/kcore");
	for (int i = 0; i < elf.e_phnum; i++) {
		if (pread(kcore, &segment, sizeof(segment), elf.e_phoff + i * sizeof(segment)) < 0)
			err(1, "/proc/kcore");
		if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_memsz)
			return segment.p_offset + address - segment.p_vaddr;
	}
	errx(1, "/proc/kcore lacks %" PRIx64, address);
}

/* A free chunk has breakpoints as its second word, and so has the header of a program. */
static uint64_t end_of(int kcore, uint64_t start, uint64_t most)
{
	off_t offset = kcore_offset(kcore, start);
	uint64_t end = (start | (CHUNK - 1)) + 1;
	uint32_t word;

	for (; end - start < most; end += CHUNK) {
		if (pread(kcore, &word, 4, offset + (end - start) + 4) != 4 || word == BREAKPOINTS)
			break;
	}
	return end;
}

static void write_ends(FILE *file, int kcore, char *text)
{
	for (char *owner = text; (owner = strstr(owner, "\t[bpf]\n")); owner++) {
		char *line = memrchr(text, '\n', owner - text) + 1, *name;
		uint64_t start = strtoull(line, &name, 16);
		uint64_t most = strncmp(name + 3, "bpf_prog_", 9) ? 4096 : 1 << 20;

		/* A dispatcher has a page, and uses its halves in turn. */
		if (strncmp(name + 3, "bpf_dispatcher_", 15))
			fprintf(file, "%" PRIx64 " %" PRIx64 "\n", start, end_of(kcore, start, most));
	}
}

static void write_calls(FILE *file, int kcore, char *text)
{
	static unsigned char window[16 << 10];
	uint64_t base = 0;

	for (char *line = text; *line; line = strchr(line, '\n') + 1) {
		char *type;
		uint64_t address = strtoull(line, &type, 16);

		/* What starts a page may start a mapping too. */
		if (!strchr("tTwW", type[1]) || address % 4096 < 8 || !strncmp(type + 3, "__pfx_", 6))
			continue;
		if (address - 8 - base > sizeof(window) - 8) {
			base = address - 8;
			if (pread(kcore, window, sizeof(window), kcore_offset(kcore, base)) < 0)
				err(1, "/proc/kcore");
		}
		if (CALL_ENDS_AT(window + (address - base)))
			fprintf(file, "%" PRIx64 "\n", address);
	}
}

static void write_beside(const char *name, const char *suffix,
			 void (*fill)(FILE *file, int kcore, char *text), char *text)
{
	char *path;
	FILE *file = asprintf(&path, "%s.%s", name, suffix) < 0 ? NULL : fopen(path, "w");

	if (!file)
		err(1, "%s.%s", name, suffix);
	fill(file, open("/proc/kcore", O_RDONLY), text);
	if (fclose(file))
		err(1, "%s", path);
}

int main(int argc, char **argv)
{
	static char text[64 << 20];
	int kallsyms = open("/proc/kallsyms", O_RDONLY);
	ssize_t size = 0, got;
	FILE *file;

	if (argc != 2)
		errx(2, "usage: copy-symbols FILE");
	while ((got = read(kallsyms, text + size, sizeof(text) - 1 - size)) > 0)
		size += got;
	if (got < 0)
		err(1, "/proc/kallsyms");

	file = fopen(argv[1], "wx");
	if (!file || fwrite(text, size, 1, file) != 1 || fclose(file))
		err(1, "%s", argv[1]);

	write_beside(argv[1], "ends", write_ends, text);
	write_beside(argv[1], "calls", write_calls, text);
	return 0;
}
