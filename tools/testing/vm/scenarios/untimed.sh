# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Recordings without timestamps, which are read in the order of the file, while modules
# and BPF programs go. The samples from before the change are still in the ring then.

swap() {
	await_module_check
	swap_hash wp512 xp512
	await_module_check
}

unload() {
	await_module_check
	remove_module wp512
	await_module_check
}

# try OPTION NAME: on one CPU, a task's name is ahead of its samples in the file.
try() {
	# shellcheck disable=SC2034 # for record
	local launcher=(taskset 1)

	attach_fentry
	note_truth "$2"
	record_around bpf.data detach_bpf "$1" workload "$2" syscalls wait:idle
	expect_names "$1, BPF is unloaded" "right=core,bpf start=trampoline" bpf.data

	record_around swap.data swap "$1" workload "$2" hash:wp512 wait:"$2-new" hash:xp512
	note_truth "$2-new"
	expect_names "$1, a module is replaced" either=module swap.data
	swap_hash xp512 wp512

	record_around unload.data unload "$1" workload "$2" hash:wp512 wait:idle
	expect_names "$1, a module is unloaded" right=module unload.data
	load_module wp512
}

swap_and_work() {
	workload "$1" hash:wp512
	swap
	workload "$1-new" hash:xp512
}

# record_swap FILE NAME [OPTION]...: all of it on one CPU.
record_swap() {
	note_truth "$2"
	taskset -p 1 $BASHPID >/dev/null
	record_during "$1" --no-timestamp "${@:3}" swap_and_work "$2"
	taskset -p 3 $BASHPID >/dev/null
	note_truth "$2-new"
	swap_hash xp512 wp512
}

run() {
	load_hash
	note_truth warm
	with_twin record warm.data --no-timestamp taskset 1 workload warm hash:wp512
	expect_upstream_no_worse warm.data

	try --per-thread thread
	try --no-timestamp untimed

	record_swap - pipe >pipe.data
	expect_names "into a pipe, a module is replaced" either=module - <pipe.data
	# This has no rounds, so nothing tells which samples came first.
	record_swap threads.data threads --threads
	expect_names "--threads, a module is replaced" either=module threads.data
}
