/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_STACK_PRINTER_H
#define __PERF_STACK_PRINTER_H

#include <stdio.h>

struct addr_location;
struct perf_sample;

/* Prints call chains as sample__fprintf_callchain() does, but formats each frame once. */
struct stack_printer;

struct stack_printer *stack_printer__new(void);
void stack_printer__delete(struct stack_printer *printer);

/*
 * Resolves the sample's call chain and prints it, after a newline. Returns an
 * error, with nothing printed, if that fails, if the call chain is not plain, and
 * under --stop-bt.
 */
int stack_printer__fprintf(struct stack_printer *printer, struct perf_sample *sample,
			   struct addr_location *al, int max_stack, unsigned int print_opts,
			   FILE *fp);

#endif /* __PERF_STACK_PRINTER_H */
