# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Modules that come and go during the record. The kernel sends perf no event for either.
# The task "old" runs in wp512, and "new" in xp512 at the same address.

swap() {
	workload old hash:wp512
	await_module_check
	swap_hash wp512 xp512
	await_module_check
	workload new hash:xp512
}

# perf reads the symbols of a module that it has not cached while that module lives.
swap_when_read() {
	await_idle_recorder
	swap
}

swap_while_stopped() {
	stop_recorder
	workload old hash:wp512
	swap_hash wp512 xp512
	workload new hash:xp512
	# shellcheck disable=SC2154 # record_during sets it
	kill -CONT "$recorder"
	await_module_check
	workload new hash:xp512
}

swap_and_switch() {
	swap
	switch_output switch.data
	workload new hash:xp512
}

# record_swap FILE [OPTION]... COMMAND
record_swap() {
	record_during "$@"
	swap_hash xp512 wp512
}

unload_and_load() {
	workload old hash:wp512
	await_module_check
	load_module md4
	rmmod md4
	workload old hash:wp512
	await_module_check
	swap_hash wp512 wp512
	await_module_check
	workload old hash:wp512
}

load_and_unload() {
	mount_module vfat
	note_truth "$1"
	workload "$1" files
	await_idle_recorder
	unload_module vfat fat
}

read_recording() {
	expect_names "$1, with kcore" right=core,module "$2"
	with_empty_cache without_kcore expect_names "$1, no kcore, no cache" right=core,module "$2"
}

run() {
	local files

	load_hash
	note_truth old
	with_twin record_during swap.data swap_when_read
	note_truth new
	read_recording replaced swap.data
	expect_upstream_no_worse swap.data
	swap_hash xp512 wp512

	record_swap stopped.data swap_while_stopped
	expect_names "replaced while perf is stopped" "right=core either=module" stopped.data
	record_swap tail.data --tail-synthesize -m8 swap
	expect_names "replaced, --tail-synthesize" right=core,module tail.data
	record_swap overwrite.data --overwrite swap
	expect_names "replaced, --overwrite" right=core,module overwrite.data
	record_swap - swap >pipe.data
	expect_names "replaced, into a pipe" right=core,module - <pipe.data

	record_swap switch.data --switch-output swap_and_switch
	files=(switch.data.*)
	expect_names "replaced, the next file of --switch-output" right=core,module "${files[1]}"

	record_during late.data load_and_unload late
	read_recording "loaded and unloaded" late.data

	install_modules
	record_during late.data -B load_and_unload again
	with_empty_cache without_kcore expect_names "loaded and unloaded, from .ko files" \
		right=core,module late.data

	with_twin record_during reload.data unload_and_load
	read_recording "reloaded in place" reload.data
	expect_upstream_no_worse reload.data
	without_kcore expect_upstream_no_worse reload.data "from .ko files"
}
