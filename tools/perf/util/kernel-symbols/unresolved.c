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
#include "owner.h"
#include "ui/ui.h"

static struct machine *addr_location__kernel(const struct addr_location *al)
{
	return al->cpumode == PERF_RECORD_MISC_KERNEL && al->level == 'k' ?
	       maps__machine(thread__maps(al->thread)) : NULL;
}

static void machine__count_unresolved(struct machine *machine, const struct addr_location *al,
				      u64 ip)
{
	struct unresolved *unresolved = &machine->kernel_symbols->unresolved;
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

void kernel_unresolved__sample(const struct addr_location *al, u64 ip)
{
	struct machine *machine = addr_location__kernel(al);

	if (!machine)
		return;

	machine->kernel_symbols->unresolved.nr_samples++;
	machine->kernel_symbols->unresolved.sample_ip = ip;
	if (!al->sym)
		machine__count_unresolved(machine, al, ip);
}

void kernel_unresolved__frame(const struct addr_location *al, u64 ip)
{
	struct machine *machine = addr_location__kernel(al);

	if (machine && ip != machine->kernel_symbols->unresolved.sample_ip)
		machine__count_unresolved(machine, al, ip);
}

u64 kernel_unresolved__nr(const struct machine *machine)
{
	const struct unresolved *un = &machine->kernel_symbols->unresolved;

	return un->nr_image + un->nr_module + un->nr_other;
}

static void describe_image(struct kernel_symbols *ks, char *buf, size_t size)
{
	struct map *map = machine__kernel_map(ks->machine);
	enum names_status why = map ? ks->image_status : NAMES_UNLOCATED;
	const char *pass = "that kernel's symbols with --kallsyms or --vmlinux";
	char sbuild_id[SBUILD_ID_SIZE];

	if (why == NAMES_UNLOCATED) {
		scnprintf(buf, size, "%s. %s",
			  "kernel addresses were restricted when the samples were taken",
			  "Sample as root, with kernel.kptr_restrict below 2");
	} else if (why == NAMES_HIDDEN) {
		scnprintf(buf, size, "/proc/kallsyms hides its addresses. %s, or pass %s",
			  geteuid() ? "Run as root" : "Set kernel.kptr_restrict to 0", pass);
	} else if (why == NAMES_OTHER_BUILD) {
		build_id__snprintf(dso__bid(map__dso(map)), sbuild_id, sizeof(sbuild_id));
		scnprintf(buf, size,
			  "this was recorded on another kernel, build id %s. Use perf archive there, or pass %s",
			  sbuild_id, pass);
	} else if (why == NAMES_UNPROVEN) {
		scnprintf(buf, size,
			  "the recording has no build id, and nothing shows that it is of the running kernel. Pass %s",
			  pass);
	} else if (why == NAMES_NO_REFERENCE) {
		scnprintf(buf, size, "%s lacks %s, which ties it to the recording",
			  symbol_conf.kallsyms_name, map__kmap(map)->ref_reloc_sym->name);
	} else {
		scnprintf(buf, size, "no symbols could be loaded for the recorded kernel. Pass %s",
			  pass);
	}
}

static void describe_module(struct kernel_symbols *ks, char *buf, size_t size)
{
	struct dso *dso = ks->unresolved.module;

	if (!dso__has_build_id(dso) && !ks->sources[SYMSRC_NAMED] && !ks->machine->is_live) {
		scnprintf(buf, size,
			  "the recording has no build id for module %s. If it has not changed, pass --kallsyms /proc/kallsyms",
			  dso__short_name(dso));
	} else {
		scnprintf(buf, size,
			  "there are no symbols for the recorded build of module %s. Install or load it, or pass a --kallsyms that has it",
			  dso__short_name(dso));
	}
}

bool kernel_unresolved__describe(struct machine *machine, char *buf, size_t size)
{
	struct kernel_symbols *ks = machine->kernel_symbols;
	const struct unresolved *un = &ks->unresolved;
	u64 nr = kernel_unresolved__nr(machine);
	char cause[PATH_MAX + 256];

	if (ks->image_status == NAMES_WRONG_SIZE && machine__is_host(machine)) {
		scnprintf(cause, sizeof(cause),
			  "%s is cut short or from another kernel, so other names may be wrong",
			  symbol_conf.kallsyms_name);
	} else if (un->nr_image && un->nr_image >= un->nr_module) {
		/* perf report or perf top has warned of kptr_restrict already. */
		if (machine->kptr_restrict_warned)
			return false;
		describe_image(ks, cause, sizeof(cause));
	} else if (un->nr_module && un->nr_module >= un->nr_other / 100) {
		describe_module(ks, cause, sizeof(cause));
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

void kernel_unresolved__warn(struct machine *machine)
{
	struct kernel_symbols *ks = machine->kernel_symbols;
	char line[2 * PATH_MAX];

	if (!ks)
		return;

	if (use_browser <= 0 && kernel_unresolved__describe(machine, line, sizeof(line))) {
		fflush(stdout);
		pr_warning("Warning: %s\n", line);
	}

	dso__put(ks->unresolved.module);
	memset(&ks->unresolved, 0, sizeof(ks->unresolved));
	ks->image_status = NAMES_FOUND;
}
