// SPDX-License-Identifier: GPL-2.0
#include "stack-printer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/zalloc.h>

#include "addr_location.h"
#include "callchain.h"
#include "evsel_fprintf.h"
#include "stack-table.h"
#include "symbol_conf.h"
#include "util.h"

struct stack_printer {
	struct stack_table *table;
	/* The stream that a new frame is formatted in, and its contents. */
	FILE *scratch;
	char *text;
	size_t len;
	/* The lines of one sample, which cost less to copy here than to write one by one. */
	char *lines;
	size_t allocated;
};

/* The private part of a struct stack_frame. */
struct frame_text {
	unsigned int print_opts;
	unsigned int len;
	char text[];
};

struct stack_printer *stack_printer__new(void)
{
	struct stack_printer *printer = zalloc(sizeof(*printer));

	if (!printer)
		return NULL;

	printer->table = stack_table__new(free);
	printer->scratch = open_memstream(&printer->text, &printer->len);
	if (!printer->table || !printer->scratch) {
		stack_printer__delete(printer);
		return NULL;
	}
	return printer;
}

void stack_printer__delete(struct stack_printer *printer)
{
	if (!printer)
		return;

	if (printer->scratch)
		fclose(printer->scratch);
	free(printer->text);
	free(printer->lines);
	stack_table__delete(printer->table);
	free(printer);
}

static int stack_printer__format(struct stack_printer *printer, struct stack_frame *frame,
				 struct perf_sample *sample, struct thread *thread,
				 unsigned int print_opts)
{
	struct callchain_cursor *cursor = get_tls_callchain_cursor();
	struct frame_text *ft;

	if (!cursor)
		return -ENOMEM;

	callchain_cursor_rewind(cursor, thread);
	if (callchain_cursor__append_frames(cursor, &frame, 1))
		return -ENOMEM;

	rewind(printer->scratch);
	sample__fprintf_callchain(sample, /*left_alignment=*/0, print_opts, cursor,
				  /*bt_stop_list=*/NULL, printer->scratch);
	ft = fflush(printer->scratch) ? NULL : realloc(frame->priv, sizeof(*ft) + printer->len);
	if (!ft)
		return -ENOMEM;

	ft->print_opts = print_opts;
	ft->len = printer->len;
	memcpy(ft->text, printer->text, ft->len);
	frame->priv = ft;
	stack_table__charge(printer->table, sizeof(*ft) + ft->len);
	return 0;
}

int stack_printer__fprintf(struct stack_printer *printer, struct perf_sample *sample,
			   struct addr_location *al, int max_stack, unsigned int print_opts,
			   FILE *fp)
{
	struct stack stack;
	size_t len = 0;
	int err;

	if (!perf_sample__has_plain_callchain(sample) || symbol_conf.bt_stop_list)
		return -EINVAL;

	if (stack_table__is_full(printer->table))
		stack_table__clear(printer->table);

	err = stack_table__findnew(printer->table, al, sample, max_stack, &stack);
	if (err)
		return err;

	for (int part = 0; part < STACK_PARTS; part++) {
		for (size_t i = 0; i < stack.parts[part]->nr; i++) {
			struct stack_frame *frame = stack.parts[part]->frames[i];
			const struct frame_text *ft = frame->priv;

			if ((!ft || ft->print_opts != print_opts) &&
			    stack_printer__format(printer, frame, sample, al->thread, print_opts))
				return -ENOMEM;

			ft = frame->priv;
			if (realloc_array_as_needed(printer->lines, printer->allocated,
						    len + ft->len, NULL))
				return -ENOMEM;
			memcpy(printer->lines + len, ft->text, ft->len);
			len += ft->len;
		}
	}

	fputc_unlocked('\n', fp);
	if (len)
		fwrite_unlocked(printer->lines, 1, len, fp);
	return 0;
}
