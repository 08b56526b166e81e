# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A report after a reboot, when the kernel and its modules are somewhere else.
# Ours holds its names, so most of this reads upstream's recording, the twin.

run() {
	load_everything
	note_truth work
	with_twin record perf.data -g --kernel-callchains workload work syscalls files xdp
	expect_upstream_no_worse perf.data
	module_address fat >address
}

after_reboot() {
	local file=perf.data.twin

	with_empty_cache expect_names "our recording, no module, no cache" \
		"right=$EVERYWHERE" perf.data
	expect_names_like_upstream "the module is not loaded, cache" "$ALL_BUT_ENDS" $file
	with_empty_cache expect_names "the module is not loaded, no cache" \
		"right=core,bpf,dispatcher start=trampoline unresolved=module" $file

	load_module minix
	mount_module vfat
	expect "the module has moved" test "$(module_address fat)" != "$(cat address)"
	expect_names_like_upstream "the module is elsewhere, cache" "$ALL_BUT_ENDS" $file
	with_empty_cache expect_names "the module is elsewhere, no cache" \
		"$ALL_BUT_ENDS" $file
	with_empty_cache without_kcore expect_names "the module is elsewhere, no cache, no kcore" \
		"$ALL_BUT_ENDS" $file

	install_modules
	with_empty_cache expect_names_like_upstream "the module is elsewhere, .ko files" \
		"$ALL_BUT_ENDS" $file
}
