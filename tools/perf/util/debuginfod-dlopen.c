// SPDX-License-Identifier: GPL-2.0
/*
 * The functions of libdebuginfod that perf calls, for LIBDEBUGINFOD_DLOPEN=1.
 * The library brings libcurl and some thirty others with it, so it is loaded
 * only when there is a server to ask.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

/* They must not take the place of the library's own in what perf loads. */
#pragma GCC visibility push(hidden)
#include <elfutils/debuginfod.h>
#pragma GCC visibility pop

#include "debug.h"

static struct {
	typeof(debuginfod_begin) *begin;
	typeof(debuginfod_find_debuginfo) *find_debuginfo;
	typeof(debuginfod_find_source) *find_source;
	typeof(debuginfod_end) *end;
} lib;

static void load_library(void)
{
	void *handle = dlopen("libdebuginfod.so.1", RTLD_LAZY);

	if (!handle) {
		pr_warning("Cannot use debuginfod: %s\n", dlerror());
		return;
	}
	lib.begin = dlsym(handle, "debuginfod_begin");
	lib.find_debuginfo = dlsym(handle, "debuginfod_find_debuginfo");
	lib.find_source = dlsym(handle, "debuginfod_find_source");
	lib.end = dlsym(handle, "debuginfod_end");
}

debuginfod_client *debuginfod_begin(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	const char *urls = getenv(DEBUGINFOD_URLS_ENV_VAR);

	if (!urls || !*urls)
		return NULL;

	pthread_once(&once, load_library);
	return lib.begin ? lib.begin() : NULL;
}

/* The others take a client, so the library is there. */

int debuginfod_find_debuginfo(debuginfod_client *client, const unsigned char *build_id,
			      int build_id_len, char **path)
{
	return lib.find_debuginfo(client, build_id, build_id_len, path);
}

int debuginfod_find_source(debuginfod_client *client, const unsigned char *build_id,
			   int build_id_len, const char *filename, char **path)
{
	return lib.find_source(client, build_id, build_id_len, filename, path);
}

void debuginfod_end(debuginfod_client *client)
{
	lib.end(client);
}
