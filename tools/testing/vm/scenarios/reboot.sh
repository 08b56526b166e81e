# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A report after a reboot, when the kernel and its modules are somewhere else.

run() {
	load_everything
	note_truth work
	record perf.data -g --kernel-callchains workload work syscalls files xdp
	module_address fat >address
}

after_reboot() {
	local others=core,bpf,trampoline,dispatcher

	expect_names_like_upstream "the module is not loaded, cache" "right=$EVERYWHERE" perf.data
	with_empty_cache expect_names "the module is not loaded, no cache" \
		"right=$others unresolved=module" perf.data

	load_module minix
	mount_module vfat
	expect "the module has moved" test "$(module_address fat)" != "$(cat address)"
	expect_names_like_upstream "the module is elsewhere, cache" "right=$EVERYWHERE" perf.data
	with_empty_cache expect_names "the module is elsewhere, no cache" \
		"right=$EVERYWHERE" perf.data
	with_empty_cache without_kcore expect_names "the module is elsewhere, no cache, no kcore" \
		"right=$EVERYWHERE" perf.data

	install_modules
	with_empty_cache expect_names_like_upstream "the module is elsewhere, .ko files" \
		"right=$EVERYWHERE" perf.data
}
