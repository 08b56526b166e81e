// SPDX-License-Identifier: GPL-2.0
#include "symbol/kallsyms-read.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/compiler.h>
#include <sys/stat.h>

#define BUFFER_SIZE	(2 * KALLSYMS_MAX_LINE)
#define EACH_BYTE(c)	(0x0101010101010101ULL * (c))

static bool is_blank(char c)
{
	return (unsigned char)c <= ' ';
}

static char *skip_blanks(char *p, const char *end)
{
	while (p < end && is_blank(*p))
		p++;
	return p;
}

static char *trim_blanks(const char *start, char *end)
{
	while (end > start && is_blank(end[-1]))
		end--;
	return end;
}

/* Sets the top bit of each ASCII byte that is within [low, high]. */
static u64 bytes_within(u64 bytes, u8 low, u8 high)
{
	return (bytes + EACH_BYTE(0x80 - low)) & ~(bytes + EACH_BYTE(0x7f - high)) &
	       EACH_BYTE(0x80);
}

/* Appends up to eight hex digits to *value and returns how many there were. */
static __always_inline int parse_hex8(const char *p, u64 *value)
{
	u64 bytes, ascii, letters, others;
	int nr;

	memcpy(&bytes, p, sizeof(bytes));
	bytes = be64toh(bytes);
	ascii = bytes & EACH_BYTE(0x7f);
	letters = bytes_within(ascii | EACH_BYTE(0x20), 'a', 'f');
	others = (~(letters | bytes_within(ascii, '0', '9')) | bytes) & EACH_BYTE(0x80);

	bytes = (bytes & EACH_BYTE(0x0f)) + (letters >> 7) * 9;
	bytes = (bytes | bytes >> 4) & 0x00ff00ff00ff00ffULL;
	bytes = (bytes | bytes >> 8) & 0x0000ffff0000ffffULL;
	bytes = (bytes | bytes >> 16) & 0xffffffffULL;

	if (!others) {
		*value = *value << 32 | bytes;
		return 8;
	}
	nr = __builtin_clzll(others) / 8;
	*value = *value << (4 * nr) | bytes >> (32 - 4 * nr);
	return nr;
}

/* Takes "[owner]" off the end of a name. Brackets with no blank before them are the name's. */
static char *split_owner(struct kallsyms_entry *entry, char *end)
{
	char *word = end;

	while (word > entry->name && !is_blank(word[-1]))
		word--;
	if (*word != '[')
		return end;

	*end = '\0';
	entry->owner = word;
	return trim_blanks(entry->name, word);
}

/* The line must be followed by a blank and by 7 more bytes that can be read. */
static bool parse_line(char *p, char *end, struct kallsyms_entry *entry)
{
	int digits;
	char *tab;

	if (*p == '\xef' && !memcmp(p, "\xef\xbb\xbf", 3))
		p += 3;
	p = skip_blanks(p, end);
	if (p == end)
		return false;
	if (p[0] == '0' && (p[1] == 'x' || p[1] == 'X'))
		p += 2;

	entry->addr = 0;
	digits = parse_hex8(p, &entry->addr);
	if (digits == 8)
		digits += parse_hex8(p + 8, &entry->addr);
	p += digits;
	if (!digits || !is_blank(*p))
		return false;

	p = skip_blanks(p, end);
	if (end - p < 3 || !is_blank(p[1]))
		return false;

	entry->type = *p;
	entry->name = skip_blanks(p + 2, end);
	entry->owner = NULL;

	end = trim_blanks(entry->name, end);
	if (end[-1] == ']')
		end = split_owner(entry, end);

	/* nm -l has the source line after a tab. */
	tab = memchr(entry->name, '\t', end - entry->name);
	if (tab)
		end = trim_blanks(entry->name, tab);

	*end = '\0';
	entry->name_len = end - entry->name;
	return entry->name_len;
}

struct reader {
	int (*process)(void *arg, struct kallsyms_entry *entry);
	void *arg;
	bool has_symbols;
	char newline;
};

/* Consumes the whole lines of [*line, end). */
static int reader__lines(struct reader *reader, char **line, char *end)
{
	char *p = *line;
	int err = 0;

	while (!err) {
		char *eol = memchr(p, reader->newline, end - p);
		size_t len = (eol ?: end) - p;
		struct kallsyms_entry entry;

		if (!reader->has_symbols && memchr(p, '\0', len))
			return -EILSEQ;
		if (len > KALLSYMS_MAX_LINE)
			return -EMSGSIZE;
		if (!eol)
			break;

		if (parse_line(p, eol, &entry)) {
			reader->has_symbols = true;
			err = reader->process(reader->arg, &entry);
		}
		p = eol + 1;
	}
	*line = p;
	return err;
}

static int reader__file(struct reader *reader, int fd, FILE *copy, char *buf)
{
	size_t kept = 0, total = 0;

	for (;;) {
		ssize_t len = read(fd, buf + kept, BUFFER_SIZE - kept);
		char *line = buf, *end;
		int err;

		if (len < 0)
			return -errno;
		if (copy)
			fwrite(buf + kept, 1, len, copy);
		if (!total && !memchr(buf, '\n', len) && memchr(buf, '\r', len))
			reader->newline = '\r';

		end = buf + kept + len;
		if (!len)
			*end++ = reader->newline;

		err = reader__lines(reader, &line, end);
		if (err || !len)
			return err;

		total += len;
		if (total > KALLSYMS_MAX_SIZE)
			return -EFBIG;
		if (total > KALLSYMS_MAX_PREAMBLE && !reader->has_symbols)
			return -ENODATA;

		kept = end - line;
		memmove(buf, line, kept);
	}
}

int kallsyms__read(const char *filename, FILE *copy,
		   int (*process)(void *arg, struct kallsyms_entry *entry), void *arg)
{
	struct reader reader = { .process = process, .arg = arg, .newline = '\n', };
	int err, fd = open(filename, O_RDONLY | O_CLOEXEC);
	struct stat st;
	char *buf;

	if (fd < 0)
		return -errno;

	buf = calloc(1, BUFFER_SIZE + sizeof(u64));
	if (!buf || fstat(fd, &st))
		err = -errno;
	else if (st.st_size > KALLSYMS_MAX_SIZE)
		err = -EFBIG;
	else
		err = reader__file(&reader, fd, copy, buf);

	free(buf);
	close(fd);
	return err;
}
