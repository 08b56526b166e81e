// SPDX-License-Identifier: GPL-2.0
#include "cxx-name.h"

#include <stdlib.h>
#include <string.h>
#include <linux/string.h>

#include "strlist.h"

/*
 * Finds "app::sum<int>" in "long app::sum<int>(int (*)()) const [clone .cold]".
 * Returns NULL if the name has no signature.
 */
static const char *find_bare_name(const char *name, size_t *len)
{
	const char *end = strrchr(name, ')'), *start = name;
	int depth = 1;

	if (!end || (end[1] && end[1] != ' '))
		return NULL;

	while (depth && end > name) {
		end--;
		depth += (*end == ')') - (*end == '(');
	}
	if (end == name)
		return NULL;

	/* Only a template has a return type. An operator has odd brackets and blanks. */
	for (const char *p = name; end[-1] == '>' && p < end; p++) {
		if (!depth && (p == start || p[-1] == ':') && strstarts(p, "operator"))
			break;
		depth += (*p == '<' || *p == '(') - (*p == '>' || *p == ')');
		if (*p == ' ' && !depth)
			start = p + 1;
	}

	*len = end - start;
	return start;
}

bool cxx_name__is(const char *name, const char *wanted, size_t wanted_len)
{
	size_t len = strlen(name);

	if (len > wanted_len)
		name = find_bare_name(name, &len);

	return name && len == wanted_len && !memcmp(name, wanted, len);
}

bool cxx_name__in(const char *name, struct strlist *wanted)
{
	char *bare;
	size_t len;
	bool found;

	if (strlist__has_entry(wanted, name))
		return true;

	name = find_bare_name(name, &len);
	bare = name ? strndup(name, len) : NULL;
	found = bare && strlist__has_entry(wanted, bare);
	free(bare);
	return found;
}
