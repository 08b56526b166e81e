# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# BPF programs and trampolines that come and go during the record.

# The kernel announces these trampolines itself, each as a page long.
attach_and_detach() {
	workload before files
	bpf-load transient
	attach_fentry
	note_truth first
	workload first syscalls files

	detach_bpf
	bpf-load xdp
	bpf-load fentry from_kgid_munged from_kuid_munged
	note_truth second
	workload second syscalls files xdp
}

unload_one() {
	bpf-load transient
	workload before files
}

run() {
	mount_module vfat
	note_truth before
	record_during unload.data unload_one
	expect_names "module samples after an unload, with kcore" right=core,module unload.data

	with_twin record_during perf.data attach_and_detach
	expect_upstream_no_worse perf.data
	expect_names_like_upstream "addresses reused, with kcore" "right=$EVERYWHERE" perf.data
	without_kcore expect_names_like_upstream "addresses reused, without kcore" \
		"right=$EVERYWHERE" perf.data
	detach_bpf
	expect_names "all unloaded before the report" "right=$EVERYWHERE" perf.data
}
