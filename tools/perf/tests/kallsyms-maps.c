// SPDX-License-Identifier: GPL-2.0
/* Random loads and unloads of kernel code, against a model with an owner for each chunk. */
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>

#include "debug.h"
#include "dso.h"
#include "event.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "sample.h"
#include "tests.h"

#define BASE		0xffffffffc0000000
#define CHUNK		64
#define NR_CHUNKS	128
/* The kernel image lies among the other code, to be hit by it. */
#define IMAGE_FIRST	48
#define IMAGE_CHUNKS	16
#define IMAGE_NAME	"[kernel.kallsyms]"

/* For each chunk, the name of the code that has it, or "". No name is used twice. */
struct model {
	char owner[NR_CHUNKS][32];
};

static bool model__starts_at(const struct model *model, int chunk)
{
	return model->owner[chunk][0] &&
	       (!chunk || strcmp(model->owner[chunk], model->owner[chunk - 1]));
}

static bool model__is_image(int chunk)
{
	return chunk >= IMAGE_FIRST && chunk < IMAGE_FIRST + IMAGE_CHUNKS;
}

/* Takes from the owner of a chunk that one and all after it. */
static void model__cut(struct model *model, int chunk)
{
	char name[sizeof(model->owner[0])];

	memcpy(name, model->owner[chunk], sizeof(name));
	while (name[0] && chunk < NR_CHUNKS && !strcmp(model->owner[chunk], name))
		model->owner[chunk++][0] = '\0';
}

static void model__load(struct model *model, const char *name, int first, int nr)
{
	for (int chunk = first; chunk < first + nr && !model__is_image(chunk); chunk++) {
		/* A module's size is only a limit. */
		if (name[0] == '[' && chunk > first && model->owner[chunk][0])
			break;

		model__cut(model, chunk);
		scnprintf(model->owner[chunk], sizeof(model->owner[0]), "%s", name);
	}
}

static int send_event(struct machine *machine, const char *name, u64 addr, u64 len, bool unload)
{
	struct perf_sample sample = { .cpumode = PERF_RECORD_MISC_KERNEL, };
	union perf_event event = { .header.size = sizeof(event.ksymbol), };

	if (name[0] == '[' && !unload) {
		event.mmap2.start = addr;
		event.mmap2.len = len;
		scnprintf(event.mmap2.filename, sizeof(event.mmap2.filename), "%s", name);
		return machine__process_mmap2_event(machine, &event, &sample);
	}

	event.ksymbol.addr = addr;
	event.ksymbol.len = len;
	event.ksymbol.flags = unload ? PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER : 0;
	scnprintf(event.ksymbol.name, sizeof(event.ksymbol.name), "%s", name);
	return machine__process_ksymbol(machine, &event, &sample);
}

static int step(struct machine *machine, struct model *model, unsigned int *seed, int serial)
{
	int chunk = rand_r(seed) % NR_CHUNKS, nr = rand_r(seed) % min(24, NR_CHUNKS - chunk) + 1;
	u64 addr = BASE + chunk * CHUNK;
	char name[sizeof(model->owner[0])];

	scnprintf(name, sizeof(name), rand_r(seed) % 2 ? "[m%d]" : "bpf_prog_%d", serial);

	switch (rand_r(seed) % 8) {
	case 0:
		/* Code that wraps around is refused. */
		if (name[0] == '[')
			return send_event(machine, name, addr, 1ULL << 63, /*unload=*/false);
		return send_event(machine, name, addr, 1U << 31, /*unload=*/false);
	case 1:
	case 2:
	case 3:
		if (model__starts_at(model, chunk) && !model__is_image(chunk)) {
			memcpy(name, model->owner[chunk], sizeof(name));
			model__cut(model, chunk);
		}
		return send_event(machine, name, addr, CHUNK, /*unload=*/true);
	default:
		model__load(model, name, chunk, nr);
		return send_event(machine, name, addr, nr * CHUNK, /*unload=*/false);
	}
}

static bool agrees(struct machine *machine, const struct model *model, unsigned int *seed)
{
	bool same = true;

	for (int chunk = 0; same && chunk < NR_CHUNKS; chunk++) {
		struct map *map = maps__find(machine__kernel_maps(machine),
					     BASE + chunk * CHUNK + rand_r(seed) % CHUNK);
		const char *name = map ? dso__short_name(map__dso(map)) : "";

		same = !strcmp(name, model->owner[chunk]);
		if (!same)
			pr_debug("Chunk %d is '%s', not '%s'\n", chunk, name, model->owner[chunk]);
		map__put(map);
	}
	return same;
}

static int test__kallsyms_maps(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	bool ok = true;

	for (unsigned int round = 1; ok && round <= 50; round++) {
		unsigned int seed = round;
		struct model model = {};
		struct machine machine;

		for (int i = 0; i < IMAGE_CHUNKS; i++)
			scnprintf(model.owner[IMAGE_FIRST + i], sizeof(model.owner[0]), IMAGE_NAME);

		ok = !machine__init(&machine, "", HOST_KERNEL_ID) &&
		     !send_event(&machine, IMAGE_NAME "_text", BASE + IMAGE_FIRST * CHUNK,
				 IMAGE_CHUNKS * CHUNK, /*unload=*/false);
		for (int i = 0; ok && i < 300; i++) {
			ok = !step(&machine, &model, &seed, i) && agrees(&machine, &model, &seed);
			if (!ok)
				pr_debug("At step %d with seed %u\n", i, round);
		}
		machine__exit(&machine);
	}
	return ok ? TEST_OK : TEST_FAIL;
}

DEFINE_SUITE("kallsyms: random loads and unloads", kallsyms_maps);
