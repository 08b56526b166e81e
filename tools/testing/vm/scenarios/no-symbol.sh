# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Code that has no symbol, or no event, beside code that has: a seccomp filter behind
# a BPF program or a trampoline, and code whose place is taken before the report.

beside_a_program() {
	bpf-load idle 2
	note_truth program
	restrict 0 0
	as_user with_twin record program.data workload program filtered
	as_user expect_names "a user's filter behind a program" \
		"right=core unresolved=nosymbol" program.data
	as_user expect_upstream_no_worse program.data
	detach_bpf
}

beside_a_trampoline() {
	bpf-load fentry vfs_mknod
	note_truth trampoline
	with_twin record trampoline.data workload trampoline filtered
	expect_names "a filter behind a trampoline" right=core,nosymbol trampoline.data
	expect_names "a filter behind a trampoline, upstream's recording" right=core,nosymbol \
		trampoline.data.twin
	as_user record user.data workload trampoline filtered
	as_user expect_names "a user's filter behind a trampoline" right=core,nosymbol user.data
	detach_bpf
}

replaced_by_a_program() {
	note_truth filter
	with_twin record filter.data workload filter filtered
	await_kernel_workers
	bpf-load idle 8000
	expect_names "a program where a filter was" right=core,nosymbol filter.data
	expect_names "a program where a filter was, upstream's recording" right=core,nosymbol \
		filter.data.twin
}

# Newer kernels put the trampoline in the page that follows the module's text.
ftrace_beside_a_module() {
	load_module minix
	start_ftrace
	note_truth ftrace
	with_twin record ftrace.data workload ftrace syscalls
	without_kcore expect_names "ftrace behind a module" right=core,ftrace ftrace.data
	without_kcore expect_names "ftrace behind a module, upstream's recording" \
		"right=core either=ftrace" ftrace.data.twin
	expect_upstream_no_worse ftrace.data

	stop_ftrace
	load_module nls_ascii
	load_module md4
	load_module vfat
	expect_names "a module where ftrace was" right=core,ftrace ftrace.data
	expect_names "a module where ftrace was, upstream's recording" \
		"right=core either=ftrace" ftrace.data.twin
}

run() {
	beside_a_program
	beside_a_trampoline
	replaced_by_a_program
	[ "$HOSTTYPE" != x86_64 ] || ftrace_beside_a_module
}
