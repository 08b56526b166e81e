// SPDX-License-Identifier: GPL-2.0
/* What a command pays for kernel symbols, beyond the parser. */
#include "kallsyms-load.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <linux/sizes.h>
#include <linux/time64.h>

#include "../util/debug.h"
#include "../util/kallsyms-scan.h"
#include "../util/kallsyms-table.h"
#include "../util/machine.h"
#include "../util/map.h"
#include "../util/stat.h"
#include "../util/symbol.h"
#include "../util/time-utils.h"

#define NR_LOOKUPS 1000

enum step { CREATE, LOAD, BY_ADDRESS, BY_NAME, NR_STEPS };

static const char * const step_names[NR_STEPS] = {
	[CREATE]	= "creating the kernel maps",
	[LOAD]		= "loading the symbols",
	[BY_ADDRESS]	= "1000 look-ups by address",
	[BY_NAME]	= "1000 look-ups by name",
};

/* Adds the time since *start, and restarts it. */
static void lap(struct stats *stats, u64 *start)
{
	update_stats(stats, rdclock() - *start);
	*start = rdclock();
}

static void print_stats(const char *what, const char *how, struct stats *stats)
{
	printf("  Average %s%s took: %.3f ms (+- %.3f ms)\n", what, how,
	       avg_stats(stats) / NSEC_PER_MSEC, stddev_stats(stats) / NSEC_PER_MSEC);
}

static int time_read(const char *filename, unsigned int iterations)
{
	static char buffer[SZ_64K];
	struct stats stats;

	init_stats(&stats);
	for (unsigned int i = 0; i < iterations; i++) {
		u64 start = rdclock();
		int fd = open(filename, O_RDONLY);

		if (fd < 0)
			return -1;
		while (read(fd, buffer, sizeof(buffer)) > 0)
			;
		close(fd);
		lap(&stats, &start);
	}
	print_stats("bare read", "", &stats);
	return 0;
}

/* The symbols to look up are spread evenly over those of the given table. */
static int time_steps(struct machine *machine, const struct kallsyms_table *core,
		      struct stats stats[NR_STEPS])
{
	u64 nr = kallsyms_table__nr(core), start = rdclock();
	struct map *map;

	if (machine__create_kernel_maps(machine))
		return -1;
	lap(&stats[CREATE], &start);

	map = machine__kernel_map(machine);
	if (map__load(map))
		return -1;
	lap(&stats[LOAD], &start);

	for (u64 i = 0; i < NR_LOOKUPS; i++) {
		u64 addr = kallsyms_table__addr(core, i * nr / NR_LOOKUPS);

		machine__find_kernel_symbol(machine, addr, NULL);
	}
	lap(&stats[BY_ADDRESS], &start);

	for (u64 i = 0; i < NR_LOOKUPS; i++)
		map__find_symbol_by_name(map, kallsyms_table__name(core, i * nr / NR_LOOKUPS));
	lap(&stats[BY_NAME], &start);
	return 0;
}

static int time_machines(const char *filename, pid_t pid, const struct kallsyms_table *core,
			 unsigned int iterations, const char *how)
{
	struct stats stats[NR_STEPS];
	int err = 0;

	/* The first round, which may fill the cache, does not count. */
	for (unsigned int i = 0; i <= iterations && !err; i++) {
		struct machine machine;

		for (int step = 0; i <= 1 && step < NR_STEPS; step++)
			init_stats(&stats[step]);

		kallsyms__forget(filename);
		err = machine__init(&machine, "", pid) ?: time_steps(&machine, core, stats);
		machine__exit(&machine);
	}

	for (int step = 0; step < NR_STEPS && !err; step++)
		print_stats(step_names[step], how, &stats[step]);
	return err;
}

int bench_kallsyms_load(const char *filename, unsigned int iterations)
{
	struct kallsyms_table *core;
	int err = time_read(filename, iterations);

	if (err)
		return err;

	core = kallsyms__core(filename);
	if (!core || !kallsyms_table__nr(core)) {
		printf("  %s shows no addresses, so there is nothing to load\n", filename);
		kallsyms_table__put(core);
		return 0;
	}

	/* The default guest can have any file for its kallsyms, and is never cached. */
	symbol_conf.default_guest_kallsyms = filename;
	symbol_conf.use_modules = false;
	symbol_conf.allow_aliases = true;
	symbol_conf.ignore_vmlinux = true;
	symbol_conf.ignore_vmlinux_buildid = true;
	err = symbol__init(NULL) ?:
	      time_machines(filename, DEFAULT_GUEST_KERNEL_ID, core, iterations, "");
	if (!err && !strcmp(filename, "/proc/kallsyms"))
		err = time_machines(filename, HOST_KERNEL_ID, core, iterations, ", cached,");

	if (err)
		pr_err("Cannot load symbols from %s\n", filename);
	kallsyms_table__put(core);
	return err;
}
