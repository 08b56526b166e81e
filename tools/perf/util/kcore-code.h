/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KCORE_CODE_H
#define __PERF_KCORE_CODE_H

#include <stdbool.h>

struct map;

/**
 * map__attach_kcore() - Let a kernel map read its object code from kcore.
 * @map: A map whose dso has no symbols in its tree yet. Unless it is the kernel's
 *       own, it uses kcore only if that one does.
 *
 * The dso keeps its name, and its offsets become those in kcore.
 *
 * Return: Whether a kcore has the recorded code.
 */
bool map__attach_kcore(struct map *map);

#endif /* __PERF_KCORE_CODE_H */
