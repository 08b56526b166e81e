# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# boot: spectre_v2=retpoline retbleed=force,unret
# Callers that are no return addresses: a retpoline leaves its target on the stack, and
# here it goes on to a return thunk, where the emulator takes interrupts.

run() {
	mount_module vfat
	note_truth work
	# The other jobs make so few indirect calls that no sample need be in one.
	record perf.data -g --kernel-callchains workload work syscalls files polls

	if grep -q 'untrained return thunk' /sys/devices/system/cpu/vulnerabilities/retbleed; then
		expect "a thunk's target is among the callers" has_target
	else
		skip "a thunk's target is among the callers" "this kernel cannot be made to use \
return thunks" >>"$VERDICTS"
	fi
	expect_names_like_upstream "script" right=core,module perf.data
}

has_target() {
	with_upstream frames perf.data >/tmp/frames
	grep -A 1 'return_thunk+' /tmp/frames | grep -v _thunk | grep -F '+0x0 '
}
