/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KALLSYMS_SCAN_H
#define __PERF_KALLSYMS_SCAN_H

#include <stdbool.h>
#include <stdio.h>
#include <linux/types.h>

struct build_id;
struct kallsyms_table;

/*
 * The first question about a kallsyms file reads all of it, and that answers
 * every later one in the process. A file called ROOT/proc/kallsyms is taken to be
 * a running kernel's, with ROOT/proc/modules and ROOT/sys to go with it.
 *
 * The tables that are returned have a reference for the caller to put.
 */

/**
 * kallsyms__scan() - Read a file, unless that has been done.
 * @filename: The file.
 * @copy: If not NULL, read it in any case, and write the text here.
 *
 * Return: 0, an error of kallsyms__read(), -ENODATA if there are no symbols, or
 * -EKEYREJECTED if all addresses are zero.
 */
int kallsyms__scan(const char *filename, FILE *copy);

/** kallsyms__is_scanned() - Whether the questions below will cost no read. */
bool kallsyms__is_scanned(const char *filename);

/** kallsyms__forget() - Make the next question read the file again. */
void kallsyms__forget(const char *filename);

/** kallsyms__core() - Returns the kernel image's symbols, or NULL on any error. */
struct kallsyms_table *kallsyms__core(const char *filename);

/**
 * kallsyms__tail() - Returns all other symbols, with their owners, or NULL.
 *
 * They are those of modules, BPF, ftrace and kprobes, which come and go, and the
 * entry trampolines, which have no owner.
 */
struct kallsyms_table *kallsyms__tail(const char *filename);

/**
 * kallsyms__module() - Returns the functions of a module, or NULL.
 * @filename: The file. A running kernel's is read again if the module is new.
 * @name: The module, in brackets.
 * @bid: Its build id, if known. No other build's symbols are returned, as far as
 *       the file can tell: a saved one has only names.
 */
struct kallsyms_table *kallsyms__module(const char *filename, const char *name,
					const struct build_id *bid);

/** kallsyms__visit_modules() - Visit the modules whose build id is certain. */
void kallsyms__visit_modules(const char *filename,
			     void (*visit)(const char *name, const struct build_id *bid,
					   const struct kallsyms_table *table, void *arg),
			     void *arg);

#endif /* __PERF_KALLSYMS_SCAN_H */
