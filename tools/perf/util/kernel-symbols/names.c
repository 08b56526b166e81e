// SPDX-License-Identifier: GPL-2.0
#include "names.h"

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/bitmap.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/string.h>
#include <sys/stat.h>
#include <internal/lib.h>
#include <symbol/kallsyms-read.h>

#include "../data.h"
#include "../debug.h"
#include "../session.h"
#include "../strbuf.h"
#include "history.h"
#include "proof.h"
#include "recording.h"
#include "scan.h"
#include "source.h"
#include "table.h"

#define NAMES_MAGIC	"PERFKNAM"
#define NAMES_VERSION	2
#define NAMES_MAX_SIZE	SZ_1G

struct footer {
	u64 size;
	u32 checksum;
	u32 version;
	char magic[8];
};

/* perf looks these up by name, so no sample leads to them. */
static const char * const always_stored[] = {
	"_text", "_stext", "_etext", "_entry_trampoline",
	"__sched_text_start", "__sched_text_end", "__lock_text_start", "__lock_text_end",
	"__traceiter_contention_begin", "trace_contention_begin",
};

static u32 fnv1a(const u8 *data, size_t size)
{
	u32 hash = 2166136261U;

	while (size--)
		hash = (hash ^ *data++) * 16777619U;
	return hash;
}

/* Selects the symbol that covers @addr, with its aliases. Returns its index, or -1. */
static s64 select_at(const struct placed_symtab *names, u64 addr, unsigned long *selected)
{
	const struct kernel_symtab *table = names->table;
	u32 above, first;

	if (addr >= names->end || addr < kernel_symtab__addr(table, 0) + names->bias)
		return -1;

	above = kernel_symtab__count_below(table, addr - names->bias + 1);
	if (!above)
		return -1;

	first = kernel_symtab__count_below(table, kernel_symtab__addr(table, above - 1));
	while (first < above)
		__set_bit(first++, selected);
	return (s64)above - 1;
}

static int add_symbol(struct strbuf *out, u32 *count, u64 addr, char type, const char *name)
{
	addr = htole64(addr);
	(*count)++;
	return strbuf_add(out, &addr, sizeof(addr)) ?: strbuf_add(out, &type, 1) ?:
	       strbuf_add(out, name, strlen(name) + 1);
}

static int add_symbols(struct strbuf *out, const struct placed_symtab *names,
		       const unsigned long *selected, bool with_extent)
{
	const struct kernel_symtab *table = names->table;
	u32 nr = kernel_symtab__nr(table), count = 0, idx;
	size_t count_pos = out->len;
	int err = strbuf_add(out, &count, sizeof(count));

	if (!err && with_extent) {
		err = add_symbol(out, &count, kernel_symtab__addr(table, 0) + names->bias,
				 SYMTAB_GAP, "");
	}

	for_each_set_bit(idx, selected, nr) {
		err = err ?: add_symbol(out, &count, kernel_symtab__addr(table, idx) + names->bias,
					kernel_symtab__type(table, idx),
					kernel_symtab__name(table, idx));

		if (idx + 1 < nr && !test_bit(idx + 1, selected)) {
			err = err ?: add_symbol(out, &count,
						kernel_symtab__addr(table, idx + 1) + names->bias,
						SYMTAB_GAP, "");
		}
	}

	err = err ?: add_symbol(out, &count, names->end, SYMTAB_GAP, "");
	count = htole32(count);
	if (!err)
		memcpy(out->buf + count_pos, &count, sizeof(count));
	return err;
}

int kernel_names__begin(struct strbuf *out, u64 tail_offset, struct kernel_history *history)
{
	tail_offset = htole64(tail_offset);
	return strbuf_add(out, &tail_offset, sizeof(tail_offset)) ?:
	       kernel_history__encode(history, /*only=*/NULL, out);
}

int kernel_names__add(struct strbuf *out, const struct kernel_module *module,
		      const struct placed_symtab *names, const u64 *addrs, size_t nr)
{
	static const struct kernel_module image;
	const struct kernel_module *object = module ?: &image;
	u32 nr_symbols = kernel_symtab__nr(names->table);
	u64 addr, start = htole64(object->start);
	u8 bid_size = object->bid.size;
	unsigned long *selected;
	int err = 0;

	if (!nr_symbols)
		return 0;

	selected = bitmap_zalloc(nr_symbols);
	if (!selected)
		return -ENOMEM;

	for (size_t i = 0; i < nr; i++) {
		s64 idx = select_at(names, addrs[i], selected);

		/* After a call that never returns, the return address is the next symbol's. */
		if (idx >= 0 && kernel_symtab__addr(names->table, idx) + names->bias == addrs[i])
			select_at(names, addrs[i] - 1, selected);
	}
	for (size_t i = 0; !module && i < ARRAY_SIZE(always_stored); i++) {
		if (kernel_symtab__lookup(names->table, always_stored[i], &addr))
			select_at(names, addr + names->bias, selected);
	}

	if (!module || !bitmap_empty(selected, nr_symbols)) {
		err = strbuf_add(out, &start, sizeof(start)) ?: strbuf_add(out, &bid_size, 1) ?:
		      strbuf_add(out, object->bid.data, bid_size) ?:
		      strbuf_add(out, object->name, strlen(object->name) + 1) ?:
		      add_symbols(out, names, selected, /*with_extent=*/!module);
	}
	bitmap_free(selected);
	return err;
}

struct cursor {
	const char *pos, *end;
};

static bool cursor__bytes(struct cursor *cursor, void *to, size_t size)
{
	if ((size_t)(cursor->end - cursor->pos) < size)
		return false;

	memcpy(to, cursor->pos, size);
	cursor->pos += size;
	return true;
}

static const char *cursor__string(struct cursor *cursor)
{
	const char *str = cursor->pos, *nul = memchr(str, '\0', cursor->end - str);

	if (nul)
		cursor->pos = nul + 1;
	return nul ? str : NULL;
}

static bool cursor__symbols(struct cursor *cursor, struct kernel_symtab *table, u64 origin)
{
	struct kallsyms_entry entry = {};
	u32 nr;

	if (!cursor__bytes(cursor, &nr, sizeof(nr)))
		return false;

	for (nr = le32toh(nr); nr; nr--) {
		if (!cursor__bytes(cursor, &entry.addr, sizeof(entry.addr)) ||
		    !cursor__bytes(cursor, &entry.type, 1))
			return false;

		entry.addr = le64toh(entry.addr);
		entry.name = (char *)cursor__string(cursor);
		entry.name_len = entry.name ? strlen(entry.name) : 0;
		if (!entry.name || kernel_symtab__add(table, &entry) || table->unsorted)
			return false;
	}

	return entry.type == SYMTAB_GAP && !kernel_symtab__finish(table, origin, 0, ~0ULL);
}

static bool cursor__object(struct cursor *cursor, struct kernel_scan *scan)
{
	struct kernel_symtab **table = &scan->image;
	struct kernel_module module = {};
	const char *name;
	u8 bid_size;

	if (!cursor__bytes(cursor, &module.start, sizeof(module.start)) ||
	    !cursor__bytes(cursor, &bid_size, 1) || bid_size > BUILD_ID_SIZE ||
	    !cursor__bytes(cursor, module.bid.data, bid_size))
		return false;

	module.start = le64toh(module.start);
	module.bid.size = bid_size;
	name = cursor__string(cursor);
	if (name && name[0]) {
		struct kernel_module *added;

		strlcpy(module.name, name, sizeof(module.name));
		added = kernel_modlist__add(&scan->modules, &module);
		table = added ? &added->table : NULL;
	}
	if (!name || !table || *table)
		return false;

	*table = kernel_symtab__new(/*has_owners=*/false);
	return *table && cursor__symbols(cursor, *table, module.start);
}

int kernel_names__decode(const void *data, size_t size, u32 version, u64 *tail_offset,
			 struct kernel_history *history, struct kernel_scan *scan)
{
	struct cursor cursor = { data, data + size, };

	*tail_offset = 0;
	if (version >= 2) {
		ssize_t len = cursor__bytes(&cursor, tail_offset, sizeof(*tail_offset)) ?
			      kernel_history__decode(history, cursor.pos, cursor.end - cursor.pos) :
			      -EINVAL;

		if (len < 0)
			return len;
		*tail_offset = le64toh(*tail_offset);
		cursor.pos += len;
	}

	while (cursor.pos < cursor.end) {
		if (!cursor__object(&cursor, scan))
			return -EINVAL;
	}

	scan->has_addresses = true;
	return scan->image || (version >= 2 && !scan->modules.nr) ? 0 : -EINVAL;
}

static int append_section(int fd, const void *data, size_t size, u32 version)
{
	struct footer footer = {
		.size = htole64(size),
		.checksum = htole32(fnv1a(data, size)),
		.version = htole32(version),
	};
	off_t end = lseek(fd, 0, SEEK_END);

	if (end < 0 || size > NAMES_MAX_SIZE)
		return -EFBIG;

	memcpy(footer.magic, NAMES_MAGIC, sizeof(footer.magic));
	if (writen(fd, data, size) == (ssize_t)size &&
	    writen(fd, &footer, sizeof(footer)) == sizeof(footer))
		return 0;

	return ftruncate(fd, end) ? -errno : -EIO;
}

int kernel_names__append(int fd, const struct strbuf *section)
{
	return append_section(fd, section->buf, section->len, NAMES_VERSION);
}

/* Returns the version, 0 if the file has no section, or -EINVAL. *@data is to be freed. */
static int read_section(int fd, void **data, size_t *size)
{
	struct footer footer;
	struct stat st;
	off_t end;

	*data = NULL;
	if (fstat(fd, &st) || st.st_size < (off_t)sizeof(footer))
		return 0;

	end = st.st_size - sizeof(footer);
	if (pread(fd, &footer, sizeof(footer), end) != sizeof(footer) ||
	    memcmp(footer.magic, NAMES_MAGIC, sizeof(footer.magic)))
		return 0;

	*size = le64toh(footer.size);
	if (!footer.version || le32toh(footer.version) > NAMES_VERSION || *size < sizeof(u64) ||
	    le64toh(footer.size) > min_t(u64, end, NAMES_MAX_SIZE))
		return -EINVAL;

	*data = malloc(*size);
	return *data && pread(fd, *data, *size, end - *size) == (ssize_t)*size &&
	       fnv1a(*data, *size) == le32toh(footer.checksum) ?
	       (int)le32toh(footer.version) : -EINVAL;
}

void kernel_names__read(struct perf_session *session)
{
	struct kernel_history *history = NULL;
	struct kernel_scan scan = {};
	size_t size;
	void *data;
	u64 tail;
	int version = read_section(perf_data__fd(session->data), &data, &size);

	if (version > 0)
		history = kernel_history__new(KERNEL_CLOCK_SAMPLES);

	if (history && !kernel_names__decode(data, size, version, &tail, history, &scan)) {
		session->tail_offset = tail;
		session->kernel_history = history;
		if (scan.image)
			kernel_symbols__set_recorded(session->machines.host.kernel_symbols,
						     kernel_symsrc__new_recorded(&scan));
	} else if (version) {
		pr_warning("Ignoring the kernel names in %s: they are damaged or of a later version.\n",
			   session->data->path);
		kernel_history__delete(history);
	}
	kernel_scan__exit(&scan);
	free(data);
}

int kernel_names__copy(int from, int to)
{
	size_t size;
	void *data;
	int version = read_section(from, &data, &size), err;

	/* The events of the tail were read first, so the copy has them at its head. */
	if (version >= 2)
		memset(data, 0, sizeof(u64));

	err = version > 0 ? append_section(to, data, size, version) : version;
	free(data);
	return err;
}
