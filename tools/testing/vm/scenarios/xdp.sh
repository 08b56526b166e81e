# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# XDP attached during the record. The kernel announces the dispatcher only on the
# first attach of a boot, and keeps it when no program is left.

attach_and_run() {
	bpf-load xdp
	workload "$1" xdp
}

attach_during_record() {
	record_during "$1.data" attach_and_run "$1"
	note_truth "$1"
	expect_names "$2, with kcore" right=core,bpf,dispatcher "$1.data"
	# shellcheck disable=SC2154 # with_twin sets it
	[ -z "$twin" ] || expect_upstream_no_worse "$1.data"
	detach_bpf
	without_kcore expect_names "$2, without kcore" right=core,bpf,dispatcher "$1.data"
}

run() {
	record warm-up.data workload warm-up syscalls
	attach_during_record first "first attach, warm cache"
	with_twin attach_during_record again "re-attach, warm cache"
	forget_cache
	attach_during_record cold "re-attach, cold cache"
}
