// SPDX-License-Identifier: GPL-2.0
#include "proof.h"

#include <elf.h>
#include <limits.h>
#include <string.h>
#include <time.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/string.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "../data.h"
#include "../debug.h"
#include "../dso.h"
#include "../env.h"
#include "../header.h"
#include "../machine.h"
#include "../map.h"
#include "../maps.h"
#include "../session.h"
#include "../strlist.h"
#include "../symbol.h"
#include "../util.h"
#include "cache.h"
#include "module-list.h"
#include "owner.h"
#include "scan.h"
#include "table.h"

bool kernel_map__module(const struct map *map, struct kernel_module *module)
{
	const struct dso *dso = map__dso(map);

	*module = (struct kernel_module) {
		.start = map__start(map),
		.size = map__size(map),
		.bid = *dso__bid(dso),
	};
	strlcpy(module->name, dso__short_name(dso), sizeof(module->name));
	return dso__is_kmod(dso);
}

void kernel_symbols__set_recorded(struct kernel_symbols *ks, struct kernel_symsrc *source)
{
	ks->sources[SYMSRC_RECORDED] = source;
}

/* Gets what to add to the addresses of @image to have the recorded ones. */
static bool ks__image_bias(struct kernel_symbols *ks, const struct kernel_symtab *image, u64 *bias)
{
	u64 addr = 0;

	if (ks->ref_name && !kernel_symtab__lookup(image, ks->ref_name, &addr))
		return false;

	*bias = ks->ref_addr - addr;
	return true;
}

/* perf record ends the kernel's map at _edata or _etext, which makes its size a fingerprint. */
static bool ks__has_recorded_size(struct kernel_symbols *ks, const struct kernel_symtab *image)
{
	u64 addr, bias;

	return ks->end && ks__image_bias(ks, image, &bias) &&
	       ((kernel_symtab__bound(image, KALLSYMS_EDATA, &addr) && addr + bias == ks->end) ||
		(kernel_symtab__bound(image, KALLSYMS_ETEXT, &addr) && addr + bias == ks->end));
}

static bool ks__recorded_kernel_is_running(struct kernel_symbols *ks)
{
	const struct build_id *bid = kernel_symsrc__build_id(ks->running);
	struct perf_env *env = ks->machine->env;
	struct kernel_symtab *image;
	struct utsname uts;
	bool same;
	u64 bias;

	if (ks->machine->is_live)
		return true;
	if (build_id__is_defined(&ks->bid) && build_id__is_defined(bid))
		return build_id__same(&ks->bid, bid);

	if (!ks->end || uname(&uts) ||
	    (env && env->os_release && strcmp(env->os_release, uts.release)) ||
	    (env && env->arch && strcmp(env->arch, uts.machine)))
		return false;

	image = kernel_owner__running_bounds(ks, &bias);
	same = image && ks__has_recorded_size(ks, image);
	kernel_symtab__put(image);
	return same;
}

static bool ks__has_recorded_text(struct kernel_symbols *ks, struct kernel_symsrc *source)
{
	const char *name;
	u64 addr;
	int err;

	if (!ks->ref_name)
		return source == ks->sources[SYMSRC_NAMED];

	/* Where the file need not be read whole, its first lines will usually tell. */
	if (source != ks->sources[SYMSRC_NAMED]) {
		name = kernel_symsrc__reference(source, ks->ref_name, &addr);
		if (!name || !strcmp(name, ks->ref_name))
			return name && addr == ks->ref_addr;
	}

	return kernel_symsrc__scan(source, &err) &&
	       kernel_symtab__lookup(kernel_symsrc__scan(source, &err)->image, ks->ref_name,
				     &addr) && addr == ks->ref_addr;
}

static bool is_before_boot(const struct stat *st)
{
	struct timespec uptime;

	clock_gettime(CLOCK_BOOTTIME, &uptime);
	return S_ISREG(st->st_mode) && st->st_mtime < time(NULL) - uptime.tv_sec - 1;
}

/*
 * Without KASLR the image has the same address in every boot, but modules have not. So if it
 * is at its recorded address now, only the present boot can be told from all others.
 */
static bool ks__is_recorded_boot(struct kernel_symbols *ks, struct kernel_symsrc *source)
{
	struct machines *machines = ks->machine->machines;
	struct perf_data *data = machines && machines->session ? machines->session->data : NULL;
	struct stat recording = {}, saved = {};

	if (!ks__has_recorded_text(ks, source))
		return false;
	if (source == ks->sources[SYMSRC_NAMED] || ks->machine->is_live || !data ||
	    !ks->sources[SYMSRC_RUNNING] || !ks__has_recorded_text(ks, ks->running))
		return true;

	fstat(perf_data__fd(data), &recording);
	if (source != ks->running)
		stat(kernel_symsrc__name(source), &saved);
	return !is_before_boot(&recording) && !is_before_boot(&saved);
}

static int source__lacks_module(struct map *map, void *source)
{
	struct kernel_module module;

	return kernel_map__module(map, &module) && !kernel_symsrc__has_in_place(source, &module);
}

/* The cache can have several copies of kcore. Take one with all code in its recorded place. */
static struct kernel_symsrc *ks__find_kcore_dir(struct kernel_symbols *ks, const char *sbuild_id)
{
	struct kernel_symsrc *source = NULL;
	char dir[PATH_MAX], path[PATH_MAX];
	struct strlist *names;
	struct str_node *pos;

	scnprintf(dir, sizeof(dir), "%s/%s/%s", buildid_dir, DSO__NAME_KCORE, sbuild_id);
	names = lsdir(dir, lsdir_no_dot_filter);
	if (!names)
		return NULL;

	strlist__for_each_entry(pos, names) {
		scnprintf(path, sizeof(path), "%s/%s/kallsyms", dir, pos->s);
		source = kernel_symsrc__new_file(SYMSRC_KCORE_DIR, path);
		if (source && ks__has_recorded_text(ks, source) &&
		    !machine__for_each_kernel_map(ks->machine, source__lacks_module, source))
			break;

		kernel_symsrc__delete(source);
		source = NULL;
	}
	strlist__delete(names);
	return source;
}

static void ks__note_recorded_kernel(struct kernel_symbols *ks, struct map *map)
{
	struct ref_reloc_sym *ref = map__kmap(map)->ref_reloc_sym;
	struct map *next;

	ks->bid = *dso__bid(map__dso(map));
	ks->ref_name = ref && ref->name ? strdup(ref->name) : NULL;
	if (!ks->ref_name)
		return;

	ks->ref_addr = ref->addr;

	/* Old versions of perf ran the map up to the next one, or to the last address. */
	next = maps__find(map__kmaps(map), map__end(map));
	if (ref->addr == map__start(map) && map__end(map) != ~0ULL &&
	    !(next && map__start(next) == map__end(map)))
		ks->end = map__end(map);
	map__put(next);
}

/* Finds the sources that describe the recorded kernel, once the recording has said which. */
static void ks__choose_sources(struct kernel_symbols *ks)
{
	struct map *map = machine__kernel_map(ks->machine);
	char sbuild_id[SBUILD_ID_SIZE], path[PATH_MAX];
	struct kernel_symsrc **sources = ks->sources;

	kernel_owner__named(ks);
	if (ks->chosen || !map)
		return;

	ks->chosen = true;
	ks__note_recorded_kernel(ks, map);
	if (sources[SYMSRC_NAMED] || !machine__is_host(ks->machine) || !ks->ref_name)
		goto out;

	/* --symfs says that this machine's files are not the recorded ones. */
	if ((ks->machine->is_live || !symbol_conf.symfs[0]) && kernel_owner__running(ks) &&
	    ks__recorded_kernel_is_running(ks)) {
		sources[SYMSRC_RUNNING] = ks->running;
		if (build_id__is_defined(kernel_symsrc__build_id(ks->running)))
			ks->bid = *kernel_symsrc__build_id(ks->running);
	}

	if (build_id__is_defined(&ks->bid)) {
		if (!sources[SYMSRC_TABLES])
			sources[SYMSRC_TABLES] = kernel_symsrc__new_tables(&ks->bid);

		build_id__snprintf(&ks->bid, sbuild_id, sizeof(sbuild_id));
		sources[SYMSRC_KCORE_DIR] = ks__find_kcore_dir(ks, sbuild_id);
		if (build_id_cache__kallsyms_path(sbuild_id, path, sizeof(path)))
			sources[SYMSRC_COPY] = kernel_symsrc__new_file(SYMSRC_COPY, path);
		return;
	}
out:
	/* The running kernel's tables may have been opened to compare with. */
	kernel_symsrc__delete(sources[SYMSRC_TABLES]);
	sources[SYMSRC_TABLES] = NULL;
}

static void placed_symtab__init(struct placed_symtab *placed, struct kernel_symtab *table,
				u64 bias, enum symsrc_kind kind)
{
	u32 nr = kernel_symtab__nr(table);

	*placed = (struct placed_symtab) {
		.table = table,
		.bias = bias,
		.end = nr ? kernel_symtab__end(table, nr - 1) + bias : 0,
		.partial = kind == SYMSRC_RECORDED,
	};
}

static enum names_status ks__image_from(struct kernel_symbols *ks, enum symsrc_kind kind,
					struct placed_symtab *placed)
{
	struct kernel_symtab *table = kernel_symsrc__image(ks->sources[kind]);
	enum names_status result = NAMES_FOUND;
	u64 addr, bias = 0;

	if (!table || !kernel_symtab__nr(table))
		result = NAMES_ABSENT;
	else if (kind != SYMSRC_RECORDED && !ks__image_bias(ks, table, &bias))
		result = NAMES_NO_REFERENCE;
	else if (kind == SYMSRC_NAMED && ks->end && !ks__has_recorded_size(ks, table))
		result = NAMES_WRONG_SIZE;
	/* A copy may have been cut short, and older versions of perf cached other kernels'. */
	else if (kind == SYMSRC_COPY && ks->end && !ks__has_recorded_size(ks, table))
		result = NAMES_ABSENT;

	if (result > NAMES_WRONG_SIZE) {
		kernel_symtab__put(table);
		return result;
	}

	placed_symtab__init(placed, table, bias, kind);

	/* In a file that was cut short, nothing shows where the last symbol ends. */
	if (result == NAMES_WRONG_SIZE && !kernel_symtab__bound(table, KALLSYMS_ETEXT, &addr))
		placed->end = kernel_symtab__addr(table, kernel_symtab__nr(table) - 1) + bias;

	if (kind == SYMSRC_COPY)
		build_id_cache__protect_kallsyms();

	pr_debug("Using %s for symbols\n", kernel_symsrc__name(ks->sources[kind]));
	return result;
}

static enum names_status ks__why_no_image(struct kernel_symbols *ks)
{
	u64 addr;

	if (!ks->ref_name)
		return NAMES_UNLOCATED;
	if (ks->sources[SYMSRC_RUNNING])
		return NAMES_HIDDEN;
	if (build_id__is_defined(&ks->bid))
		return ks->running ? NAMES_OTHER_BUILD : NAMES_ABSENT;

	return ks->running && !kernel_symsrc__reference(ks->running, NULL, &addr) ?
	       NAMES_HIDDEN : NAMES_UNPROVEN;
}

bool kernel_symbols__image(struct kernel_symbols *ks, bool whole, struct placed_symtab *placed)
{
	enum names_status result = NAMES_ABSENT;

	mutex_lock(&ks->lock);
	ks__choose_sources(ks);

	for (enum symsrc_kind kind = 0; kind < SYMSRC_NR_KINDS; kind++) {
		if (!ks->sources[kind] || (whole && kind == SYMSRC_RECORDED))
			continue;

		result = ks__image_from(ks, kind, placed);
		if (result == NAMES_FOUND || kind == SYMSRC_NAMED)
			goto out;
	}
	result = ks__why_no_image(ks);
out:
	if (!whole)
		ks->image_status = result;
	mutex_unlock(&ks->lock);
	return result <= NAMES_WRONG_SIZE;
}

bool kernel_symbols__map_image(struct kernel_symbols *ks, struct placed_symtab *placed)
{
	struct kernel_symtab *table = NULL;
	bool found;
	u64 bias;

	mutex_lock(&ks->lock);
	ks__choose_sources(ks);
	if (ks->sources[SYMSRC_TABLES])
		table = kernel_cache__image(&ks->bid, SYMTAB_MAP);
	found = table && kernel_symtab__nr(table) && ks__image_bias(ks, table, &bias);
	mutex_unlock(&ks->lock);

	if (found) {
		placed_symtab__init(placed, table, bias, SYMSRC_TABLES);
		return true;
	}
	kernel_symtab__put(table);
	return kernel_symbols__image(ks, /*whole=*/true, placed);
}

static bool ks__is_x86(struct kernel_symbols *ks)
{
	u16 e_machine = perf_env__e_machine(ks->machine->env, /*e_flags=*/NULL);

	return e_machine == EM_X86_64 || e_machine == EM_386;
}

/*
 * On arm64 the size of a module's PLT and the alignment of its code depend on the CPU's
 * errata (arch/arm64/kernel/module-plts.c), so one build has several layouts.
 */
static bool ks__modules_are_as_here(struct kernel_symbols *ks)
{
	struct perf_env *env = ks->machine->env;
	char cpuid[128];

	if (perf_env__e_machine(env, /*e_flags=*/NULL) != EM_AARCH64)
		return true;

	return env && env->cpuid && !get_cpuid(cpuid, sizeof(cpuid), (struct perf_cpu) { -1 }) &&
	       !strcmp(cpuid, env->cpuid);
}

/* Since Linux 6.13, x86 packs modules, thunks and trampolines with no guard page between. */
static bool ks__modules_have_guard_page(struct kernel_symbols *ks)
{
	return !ks__is_x86(ks) || machine__kernel_is_before(ks->machine, 6, 13);
}

static bool ks__may_have_module(struct kernel_symbols *ks, enum symsrc_kind kind,
				const struct kernel_module *module)
{
	bool has_build_id = build_id__is_defined(&module->bid);

	if (!ks->sources[kind])
		return false;

	if (kind == SYMSRC_NAMED || kind == SYMSRC_RECORDED)
		return true;

	/* On s390 the PLT before a module's code depends on the boot's Spectre mitigations. */
	if (perf_env__e_machine(ks->machine->env, /*e_flags=*/NULL) == EM_S390 &&
	    kind <= SYMSRC_RUNNING) {
		return kind == SYMSRC_RUNNING && (ks->machine->is_live || has_build_id) &&
		       kernel_symsrc__has_in_place(ks->running, module);
	}
	if (kind == SYMSRC_TABLES || kind == SYMSRC_RUNNING)
		return ks->machine->is_live || (has_build_id && ks__modules_are_as_here(ks));

	/* A module that is rebuilt and loaded again tends to get its old address back. */
	return has_build_id && ks__is_recorded_boot(ks, ks->sources[kind]) &&
	       !kernel_cache__knows_other_build(&ks->bid, module);
}

static bool ks__module_from(struct kernel_symbols *ks, enum symsrc_kind kind,
			    const struct kernel_module *module, struct placed_symtab *placed)
{
	u64 start = round_down(module->start, SZ_4K), bias;
	struct kernel_symtab *table;
	bool in_place;

	table = ks__may_have_module(ks, kind, module) ?
		kernel_symsrc__module(ks->sources[kind], module) : NULL;
	if (!table)
		return false;

	/*
	 * The table may have been made from a stripped copy of the loaded build. If it has no
	 * sizes to show that, as it is from an older perf, it stays in use when no pass can
	 * replace it.
	 */
	if (kind == SYMSRC_TABLES && ks->sources[SYMSRC_RUNNING] &&
	    kernel_symsrc__lists_more(ks->running, module, table)) {
		bool found = ks__module_from(ks, SYMSRC_RUNNING, module, placed);

		if (found || table->header.module.core) {
			kernel_symtab__put(table);
			return found;
		}
	}

	bias = start - table->base;
	in_place = !bias;

	/* Outside x86, a PLT of any size may come before the first function. */
	if (table->base_is_guess && !ks__is_x86(ks)) {
		bias = 0;
		in_place = table->base - start < module->size;
		if (!in_place)
			goto out_put;
	}
	if (!in_place && kind >= SYMSRC_KCORE_DIR)
		goto out_put;

	placed_symtab__init(placed, table, bias, kind);
	if (placed->end && !placed->partial && ks__modules_have_guard_page(ks))
		placed->end += SZ_4K;
	return true;

out_put:
	kernel_symtab__put(table);
	return false;
}

bool kernel_symbols__module(struct kernel_symbols *ks, const struct kernel_module *module,
			    bool whole, struct placed_symtab *placed)
{
	bool found;

	mutex_lock(&ks->lock);
	ks__choose_sources(ks);

	/* The recording comes before even a named file, which cannot tell two builds apart. */
	found = !whole && ks__module_from(ks, SYMSRC_RECORDED, module, placed);
	for (enum symsrc_kind kind = 0; !found && kind < SYMSRC_NR_KINDS; kind++)
		found = kind != SYMSRC_RECORDED && ks__module_from(ks, kind, module, placed);
	mutex_unlock(&ks->lock);
	return found;
}

struct kernel_symtab *kernel_symbols__dynamic(struct kernel_symbols *ks,
					      const struct kernel_module *module, bool named_only)
{
	static const enum symsrc_kind kinds[] = {
		SYMSRC_NAMED, SYMSRC_RUNNING, SYMSRC_KCORE_DIR, SYMSRC_COPY,
	};
	struct kernel_symtab *table = NULL;

	mutex_lock(&ks->lock);
	ks__choose_sources(ks);

	for (size_t i = 0; !table && i < (named_only ? 1 : ARRAY_SIZE(kinds)); i++) {
		struct kernel_symsrc *source = ks->sources[kinds[i]];
		const struct kernel_scan *scan = NULL;
		struct placed_symtab text = {};
		int err;

		if (source && ks__is_recorded_boot(ks, source) &&
		    (!module || (ks__module_from(ks, kinds[i], module, &text) && !text.bias)))
			scan = kernel_symsrc__scan(source, &err);
		if (scan)
			table = kernel_symtab__get(scan->dynamic);
		kernel_symtab__put(text.table);
	}
	mutex_unlock(&ks->lock);
	return table;
}

bool kernel_symbols__kcore(struct kernel_symbols *ks, const struct kernel_module *module,
			   char *path, size_t size)
{
	static const enum symsrc_kind kinds[] = {
		SYMSRC_NAMED, SYMSRC_KCORE_DIR, SYMSRC_RUNNING,
	};
	bool found = false;

	mutex_lock(&ks->lock);
	ks__choose_sources(ks);

	for (size_t i = 0; !found && i < ARRAY_SIZE(kinds); i++) {
		struct kernel_symsrc *source = ks->sources[kinds[i]];

		found = source && kernel_symsrc__sibling(source, "kcore", path, size) &&
			filename__readable(path) && ks__has_recorded_text(ks, source) &&
			(!module || kernel_symsrc__has_in_place(source, module));
	}
	mutex_unlock(&ks->lock);
	return found;
}
