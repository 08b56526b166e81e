// SPDX-License-Identifier: GPL-2.0
/*
 * usage: workload LIBRARY...
 * Spends time in the kernel, in recursion and in inlined code, called from each
 * library in turn at one address, and from generated code. Then it forks, and
 * runs itself again without the first library. With -DLIBRARY=name this file is
 * such a library.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef void work_fn(int depth);

#ifdef LIBRARY
static __always_inline void repeat(work_fn *work)
{
	for (int i = 0; i < 1500; i++)
		work(i % 5);
}

static void LIBRARY(work_fn *work)
{
	repeat(work);
}

void entry(work_fn *work)
{
	LIBRARY(work);
}
#else
static void read_some(const char *path)
{
	char buf[2048];
	int fd = open(path, O_RDONLY);

	if (read(fd, buf, sizeof(buf)) < 0)
		perror(path);
	close(fd);
}

static void work(int depth)
{
	if (depth)
		work(depth - 1);
	read_some(depth % 2 ? "/dev/urandom" : "/proc/self/stat");
}

static void spin(void)
{
	for (int i = 0; i < 20000000; i++)
		__asm__ volatile("");
}

/* Runs a copy of spin(), which perf can name only from the map that a JIT leaves. */
static void run_generated(void)
{
	char *code = mmap(NULL, 256, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char path[64];
	FILE *map;

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	map = code == MAP_FAILED ? NULL : fopen(path, "a");
	if (!map)
		return;
	fprintf(map, "%lx 100 generated\n", (unsigned long)code);
	fclose(map);
	puts(path);
	fflush(stdout);

	memcpy(code, spin, 256);
	__builtin___clear_cache(code, code + 256);
	((void (*)(void))code)();
	munmap(code, 256);
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		void *library = dlopen(argv[i], RTLD_NOW);

		if (!library)
			return 1;
		((void (*)(work_fn *))dlsym(library, "entry"))(work);
		dlclose(library);
	}
	run_generated();

	if (argc > 1) {
		fork();
		argv[1] = argv[0];
		execv(argv[0], argv + 1);
		return 1;
	}
	while (wait(NULL) > 0)
		;
	return 0;
}
#endif
