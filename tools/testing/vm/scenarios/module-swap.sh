# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Modules that come and go during the record. No event tells perf of either.

replace_module() {
	workload old files
	unload_module vfat fat
	mount_module minix
	workload new files
}

load_late() {
	mount_module vfat
	workload late files
}

unload_early() {
	workload late files
	unload_module vfat fat
}

read_recording() {
	expect_names "$1, with kcore" "right=core either=module" "$2"
	without_kcore expect_names "$1, without kcore" "right=core either=module" "$2"
	with_empty_cache expect_names "$1, no cache" "right=core either=module" "$2"
}

run() {
	local address

	mount_module vfat
	address=$(module_address fat)
	note_truth old
	record_during swap.data replace_module
	note_truth new
	expect "the address is reused" test "$(module_address minix)" = "$address"
	read_recording replaced swap.data

	unload_module minix
	record_during load.data load_late
	note_truth late
	read_recording loaded load.data

	record_during unload.data unload_early
	read_recording unloaded unload.data
}
