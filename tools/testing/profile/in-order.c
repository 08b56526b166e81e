// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded, this keeps malloc() from using memory twice. perf report orders
 * callers of equal weight by the address of their struct dso, which is then the
 * order of their creation in any binary.
 */
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

void free(void *old)
{
}

void *realloc(void *old, size_t size)
{
	size_t has = old ? malloc_usable_size(old) : 0;
	void *new;

	if (old && size <= has)
		return old;
	new = malloc(size + size / 2);
	return new && old ? memcpy(new, old, has) : new;
}
