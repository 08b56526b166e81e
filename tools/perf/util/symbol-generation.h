/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SYMBOL_GENERATION_H
#define __PERF_SYMBOL_GENERATION_H

extern unsigned long __symbols_generation;

/*
 * While this number stays the same, a look-up in a loaded dso has the same
 * result, no such dso changes its name, and neither it nor one of its symbols
 * is freed. So a cache that checks it may hold or compare pointers to them.
 */
static inline unsigned long symbols__generation(void)
{
	return __atomic_load_n(&__symbols_generation, __ATOMIC_RELAXED);
}

static inline void symbols__changed(void)
{
	__atomic_add_fetch(&__symbols_generation, 1, __ATOMIC_RELAXED);
}

#endif /* __PERF_SYMBOL_GENERATION_H */
