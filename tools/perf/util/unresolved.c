// SPDX-License-Identifier: GPL-2.0
/* The warnings about kernel addresses that get no name. */
#include "unresolved.h"

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

#include "addr_location.h"
#include "debug.h"
#include "dso.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "symbol.h"
#include "thread.h"

void machine__warn_symbols(struct machine *machine, const char *fmt, ...)
{
	char msg[2 * PATH_MAX];
	va_list args;

	va_start(args, fmt);
	vsnprintf(msg, sizeof(msg), fmt, args);
	va_end(args);

	if (machine->symbols_warned)
		pr_debug("%s", msg);
	else
		ui__warning("%s", msg);
	machine->symbols_warned = true;
}

void addr_location__warn_unresolved(const struct addr_location *al, u64 ip)
{
	struct map *kernel_map, *user_map;
	struct machine *machine;
	struct dso *dso;

	if (al->cpumode != PERF_RECORD_MISC_KERNEL || al->level != 'k' || !ip)
		return;

	machine = maps__machine(thread__maps(al->thread));
	if (machine->symbols_warned)
		return;

	/* The live tools have their own words for this. */
	kernel_map = machine__kernel_map(machine);
	if (symbol_conf.kptr_restrict && kernel_map && !map__kmap(kernel_map)->ref_reloc_sym)
		return;

	dso = al->map ? map__dso(al->map) : NULL;
	if (dso && dso__is_kmod(dso) && !dso__has_symbols(dso)) {
		machine__warn_symbols(machine,
			"No symbols were found for the recorded build of module %s,\n"
			"so its addresses stay unresolved. Install or load that module, or pass\n"
			"a /proc/kallsyms that was saved while it was loaded with --kallsyms.\n",
			dso__short_name(dso));
		return;
	}

	if (machine->address_warned)
		return;

	/* With skid, the mode and the address can be from either side of a kernel entry. */
	user_map = maps__find(thread__maps(al->thread), ip);
	if (user_map) {
		map__put(user_map);
		return;
	}

	machine->address_warned = true;
	if (!kernel_map) {
		ui__warning("Kernel address maps (/proc/{kallsyms,modules}) were restricted\n"
			    "when this was recorded, so kernel addresses stay unresolved. Record\n"
			    "as root, with /proc/sys/kernel/kptr_restrict at 0 or 1.\n");
	} else if (!dso__has_symbols(map__dso(kernel_map)) && dso__loaded(map__dso(kernel_map))) {
		ui__warning("No kernel symbols could be loaded, so kernel addresses stay\n"
			    "unresolved. Pass the recorded kernel's with --vmlinux or --kallsyms.\n");
	} else {
		ui__warning("Kernel addresses like %#" PRIx64 " are in no known function\n"
			    "and stay unresolved. They are in code that the kernel generated or\n"
			    "loaded without telling perf. For BPF, record as root with -a.\n", ip);
	}
}
