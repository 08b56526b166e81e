// SPDX-License-Identifier: GPL-2.0
/*
 * usage: bpf-load fentry FUNCTION...	a program and a trampoline for each function
 *        bpf-load xdp			a program on the loopback device
 *        bpf-load transient [COUNT]		programs that are unloaded again at once
 *        bpf-load churn			such programs one after another, until it is killed
 *        bpf-load idle INSTRUCTIONS		a program of that length that never runs
 *
 * What is attached stays until its pins in /sys/fs/bpf are removed.
 */
#include <linux/btf.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "bpf-syscall.h"

#define VMLINUX_BTF "/sys/kernel/btf/vmlinux"

static const struct btf_header *read_btf(void)
{
	FILE *file = fopen(VMLINUX_BTF, "r");
	struct stat st;
	void *btf;

	if (!file || fstat(fileno(file), &st))
		err(1, VMLINUX_BTF);
	btf = malloc(st.st_size);
	if (!btf || fread(btf, st.st_size, 1, file) != 1)
		err(1, VMLINUX_BTF);
	fclose(file);
	return btf;
}

/* The size of what follows a type's common part. */
static size_t btf_tail_size(const struct btf_type *type)
{
	size_t vlen = BTF_INFO_VLEN(type->info);

	switch (BTF_INFO_KIND(type->info)) {
	case BTF_KIND_INT:
	case BTF_KIND_VAR:
	case BTF_KIND_DECL_TAG:
		return sizeof(__u32);
	case BTF_KIND_ARRAY:
		return sizeof(struct btf_array);
	case BTF_KIND_STRUCT:
	case BTF_KIND_UNION:
		return vlen * sizeof(struct btf_member);
	case BTF_KIND_ENUM:
		return vlen * sizeof(struct btf_enum);
	case BTF_KIND_ENUM64:
		return vlen * sizeof(struct btf_enum64);
	case BTF_KIND_FUNC_PROTO:
		return vlen * sizeof(struct btf_param);
	case BTF_KIND_DATASEC:
		return vlen * sizeof(struct btf_var_secinfo);
	default:
		return 0;
	}
}

static __u32 btf_function_id(const struct btf_header *btf, const char *name)
{
	const char *data = (const char *)btf + btf->hdr_len;
	const char *pos = data + btf->type_off, *end = pos + btf->type_len;

	for (__u32 id = 1; pos < end; id++) {
		const struct btf_type *type = (const void *)pos;

		if (BTF_INFO_KIND(type->info) == BTF_KIND_FUNC &&
		    !strcmp(data + btf->str_off + type->name_off, name))
			return id;
		pos += sizeof(*type) + btf_tail_size(type);
	}
	errx(1, "%s has no function %s", VMLINUX_BTF, name);
}

/* Loads a program that counts down from @rounds and returns @result. */
static int load(union bpf_attr *attr, const char *name, int rounds, int result)
{
	const struct bpf_insn insns[] = {
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_1, .imm = rounds },
		{ .code = BPF_ALU64 | BPF_SUB | BPF_K, .dst_reg = BPF_REG_1, .imm = 1 },
		{ .code = BPF_JMP | BPF_JNE | BPF_K, .dst_reg = BPF_REG_1, .off = -2 },
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_0, .imm = result },
		{ .code = BPF_JMP | BPF_EXIT },
	};

	attr->insns = (unsigned long)insns;
	attr->insn_cnt = sizeof(insns) / sizeof(struct bpf_insn);
	attr->license = (unsigned long)"GPL";
	strncpy(attr->prog_name, name, sizeof(attr->prog_name) - 1);
	return bpf_or_die(BPF_PROG_LOAD, attr);
}

static void pin(int fd, const char *path)
{
	union bpf_attr attr = {};

	attr.bpf_fd = fd;
	attr.pathname = (unsigned long)path;
	bpf_or_die(BPF_OBJ_PIN, &attr);
}

static void attach(int program, enum bpf_attach_type type, int ifindex, const char *name)
{
	union bpf_attr attr = {};
	char path[128];

	attr.link_create.prog_fd = program;
	attr.link_create.attach_type = type;
	attr.link_create.target_ifindex = ifindex;
	snprintf(path, sizeof(path), PIN_DIR "%s", name);
	pin(bpf_or_die(BPF_LINK_CREATE, &attr), path);
}

static void fentry(char **functions)
{
	const struct btf_header *btf = read_btf();

	for (; *functions; functions++) {
		union bpf_attr attr = {};

		attr.prog_type = BPF_PROG_TYPE_TRACING;
		attr.expected_attach_type = BPF_TRACE_FENTRY;
		attr.attach_btf_id = btf_function_id(btf, *functions);
		attach(load(&attr, *functions, 200, 0), BPF_TRACE_FENTRY, 0, *functions);
	}
}

static void xdp(void)
{
	union bpf_attr attr = {};
	int program;

	attr.prog_type = BPF_PROG_TYPE_XDP;
	attr.expected_attach_type = BPF_XDP;
	program = load(&attr, "pass", 1, XDP_PASS);
	pin(program, XDP_PROGRAM_PIN);
	attach(program, BPF_XDP, if_nametoindex("lo"), "xdp_link");
}

static void transient(int count)
{
	while (count--) {
		union bpf_attr attr = {};

		attr.prog_type = BPF_PROG_TYPE_SOCKET_FILTER;
		close(load(&attr, "transient", 1, 0));
	}
}

/* An XDP program may bring the dispatcher into use, so perf has most to do for one. */
static void churn(void)
{
	for (;;) {
		union bpf_attr attr = {};

		attr.prog_type = BPF_PROG_TYPE_XDP;
		close(load(&attr, "churn", 1, XDP_PASS));
	}
}

static void idle(int count)
{
	struct bpf_insn *insns = calloc(count, sizeof(*insns));
	union bpf_attr attr = {};

	if (count < 2 || !insns)
		errx(1, "no program of %d instructions", count);
	for (int i = 0; i < count - 1; i++)
		insns[i] = (struct bpf_insn){ .code = BPF_ALU64 | BPF_MOV | BPF_K, .imm = 1 };
	insns[count - 1].code = BPF_JMP | BPF_EXIT;

	attr.prog_type = BPF_PROG_TYPE_SOCKET_FILTER;
	attr.insns = (unsigned long)insns;
	attr.insn_cnt = count;
	attr.license = (unsigned long)"GPL";
	strcpy(attr.prog_name, "idle");
	pin(bpf_or_die(BPF_PROG_LOAD, &attr), PIN_DIR "idle_program");
}

int main(int argc, char **argv)
{
	if (argc > 2 && !strcmp(argv[1], "fentry"))
		fentry(argv + 2);
	else if (argc == 2 && !strcmp(argv[1], "xdp"))
		xdp();
	else if (argc >= 2 && !strcmp(argv[1], "transient"))
		transient(argc > 2 ? atoi(argv[2]) : 1);
	else if (argc == 2 && !strcmp(argv[1], "churn"))
		churn();
	else if (argc == 3 && !strcmp(argv[1], "idle"))
		idle(atoi(argv[2]));
	else
		errx(2, "usage: bpf-load fentry FUNCTION... | xdp | transient [N] | churn | idle N");
	return 0;
}
