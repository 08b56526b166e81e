/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CXX_NAME_H
#define __PERF_CXX_NAME_H

#include <stdbool.h>
#include <stddef.h>

struct strlist;

/*
 * Whether the user has asked for the symbol with this name. A C++ function
 * also goes by its name without the signature.
 */
bool cxx_name__is(const char *name, const char *wanted, size_t wanted_len);
bool cxx_name__in(const char *name, struct strlist *wanted);

#endif /* __PERF_CXX_NAME_H */
