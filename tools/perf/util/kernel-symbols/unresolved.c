// SPDX-License-Identifier: GPL-2.0
#include "naming.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>

#include "../addr_location.h"
#include "../debug.h"
#include "../dso.h"
#include "../machine.h"
#include "../map.h"
#include "../maps.h"
#include "../symbol.h"
#include "../thread.h"
#include "ui/ui.h"

static struct machine *addr_location__kernel(const struct addr_location *al)
{
	return al->cpumode == PERF_RECORD_MISC_KERNEL && al->level == 'k' ?
	       maps__machine(thread__maps(al->thread)) : NULL;
}

static void machine__count_unresolved(struct machine *machine, const struct addr_location *al,
				      u64 ip)
{
	struct unresolved *unresolved = &machine->unresolved;
	struct map *kernel = machine__kernel_map(machine);
	struct dso *dso = al->map ? map__dso(al->map) : NULL;

	/* With skid, the mode and the address can be from either side of a kernel entry. */
	if (!dso) {
		struct map *user_map = maps__find(thread__maps(al->thread), ip);

		map__put(user_map);
		if (user_map || !ip)
			return;
	}

	if (dso && dso__is_kmod(dso) && !dso__has_symbols(dso)) {
		if (!unresolved->nr_module++)
			unresolved->module = dso__get(dso);
	} else if (!kernel || !dso__has_symbols(map__dso(kernel))) {
		unresolved->nr_image++;
	} else {
		unresolved->nr_lost += unresolved->in_loss;
		if (!unresolved->nr_other++)
			unresolved->other_ip = ip;
	}
}

void addr_location__count_sample(const struct addr_location *al, u64 ip)
{
	struct machine *machine = addr_location__kernel(al);

	if (!machine)
		return;

	machine->unresolved.nr_samples++;
	machine->unresolved.sample_ip = ip;
	if (!al->sym)
		machine__count_unresolved(machine, al, ip);
}

void addr_location__count_unresolved(const struct addr_location *al, u64 ip)
{
	struct machine *machine = addr_location__kernel(al);

	if (machine && ip != machine->unresolved.sample_ip)
		machine__count_unresolved(machine, al, ip);
}

static void describe_image(struct map *map, char *buf, size_t size)
{
	enum kernel_names why = map ? dso__kernel_names(map__dso(map)) : KERNEL_NAMES_UNLOCATED;
	const char *pass = "that kernel's symbols with --kallsyms or --vmlinux";
	char sbuild_id[SBUILD_ID_SIZE];

	if (why == KERNEL_NAMES_UNLOCATED) {
		scnprintf(buf, size, "%s. %s",
			  "kernel addresses were restricted when the samples were taken",
			  "Sample as root, with kernel.kptr_restrict below 2");
	} else if (why == KERNEL_NAMES_HIDDEN) {
		scnprintf(buf, size, "/proc/kallsyms hides its addresses. %s, or pass %s",
			  geteuid() ? "Run as root" : "Set kernel.kptr_restrict to 0", pass);
	} else if (why == KERNEL_NAMES_OTHER_BUILD) {
		build_id__snprintf(dso__bid(map__dso(map)), sbuild_id, sizeof(sbuild_id));
		scnprintf(buf, size,
			  "this was recorded on another kernel, build id %s. Use perf archive there, or pass %s",
			  sbuild_id, pass);
	} else if (why == KERNEL_NAMES_UNPROVEN) {
		scnprintf(buf, size,
			  "the recording has no build id, and nothing shows that it is of the running kernel. Pass %s",
			  pass);
	} else if (why == KERNEL_NAMES_NO_REFERENCE) {
		scnprintf(buf, size, "%s lacks %s, which ties it to the recording",
			  symbol_conf.kallsyms_name, map__kmap(map)->ref_reloc_sym->name);
	} else {
		scnprintf(buf, size, "no symbols could be loaded for the recorded kernel. Pass %s",
			  pass);
	}
}

static void describe_module(struct dso *dso, char *buf, size_t size)
{
	if (dso__kernel_names(dso) == KERNEL_NAMES_UNPROVEN) {
		scnprintf(buf, size,
			  "the recording has no build id for module %s. If it has not changed, pass --kallsyms /proc/kallsyms",
			  dso__short_name(dso));
	} else {
		scnprintf(buf, size,
			  "there are no symbols for the recorded build of module %s. Install or load it, or pass a --kallsyms that has it",
			  dso__short_name(dso));
	}
}

bool machine__describe_unresolved(struct machine *machine, char *buf, size_t size)
{
	const struct unresolved *un = &machine->unresolved;
	u64 nr = un->nr_image + un->nr_module + un->nr_other;
	struct map *kernel = machine__kernel_map(machine);
	char cause[PATH_MAX + 256];

	if (kernel && dso__kernel_names(map__dso(kernel)) == KERNEL_NAMES_MISFIT &&
	    machine__is_host(machine)) {
		scnprintf(cause, sizeof(cause),
			  "%s is cut short or from another kernel, so other names may be wrong",
			  symbol_conf.kallsyms_name);
	} else if (un->nr_image && un->nr_image >= un->nr_module) {
		/* perf report or perf top has warned of kptr_restrict already. */
		if (machine->kptr_restrict_warned)
			return false;
		describe_image(kernel, cause, sizeof(cause));
	} else if (un->nr_module && un->nr_module >= un->nr_other / 100) {
		describe_module(un->module, cause, sizeof(cause));
	} else if (un->nr_lost > un->nr_other / 2) {
		scnprintf(cause, sizeof(cause), "%s. %s",
			  "BPF code came and went faster than perf could follow",
			  "Record with --realtime, or on a less busy machine");
	} else if (un->nr_other && un->nr_other >= un->nr_samples / 100) {
		/* Nothing can be done about these, so a few of them are not worth a word. */
		scnprintf(cause, sizeof(cause),
			  "no recorded symbol covers %#" PRIx64 ", as none covers a seccomp filter",
			  un->other_ip);
	} else {
		return false;
	}

	scnprintf(buf, size, "%" PRIu64 " kernel address%s unresolved: %s.", nr,
		  nr == 1 ? " is" : "es are", cause);
	return true;
}

void machine__warn_unresolved(struct machine *machine)
{
	char line[2 * PATH_MAX];

	if (use_browser <= 0 && machine__describe_unresolved(machine, line, sizeof(line))) {
		fflush(stdout);
		pr_warning("Warning: %s\n", line);
	}

	dso__put(machine->unresolved.module);
	memset(&machine->unresolved, 0, sizeof(machine->unresolved));
}
