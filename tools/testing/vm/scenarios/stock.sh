# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# guest: stock
# Debian 13 as it is installed: systemd holds an LSM program and its trampoline, and
# services run under seccomp filters.

has_lsm_program() {
	grep -E ' bpf_prog_.*restrict_filesystems' /results/truth/work
	grep ' bpf_trampoline_' /results/truth/work
}

record_true() {
	perf record -q -o "$HOME/true.data" true
}

# A stray sample in the trampoline or a filter rightly brings a pass.
warm_commands() {
	# shellcheck disable=SC2034 # for expect_no_pass
	local tries=3

	record_true
	expect_no_pass "warm record true" record_true
	expect_no_pass "warm top to its first screen" top_to_first_screen
	restrict 0 0
	as_user record_true
	as_user expect_no_pass "a user's warm record true, paranoid 0," record_true
	restrict 0 2
	as_user expect_no_pass "a user's warm record true, paranoid 2," record_true
}

# top_survives COMMAND...: a task that starts after the command still gets a row.
top_survives() {
	local status=0 later

	# An emulated perf cannot keep up with the default rate.
	open_terminal top -F 200 -d 1 -s comm,sym
	await_text Overhead && "$@" || status=1
	# The samples that the command caused are on their way to the screen.
	await_redraw && await_redraw || status=1
	workload later-task syscalls forever &
	later=$!
	await_text later-task && ! shows 'Press any key' || status=1
	kill $later
	close_terminal
	return $status
}

restart_services() {
	systemctl restart systemd-{journald,logind,udevd}
}

report_shows_no_dialog() {
	local status=0

	open_terminal report -i "$1"
	await_text 'Overhead|Press any key' || status=1
	# shellcheck disable=SC2154 # open_terminal sets it
	await_terminal "perf waits for a key" polls "/proc/$on_terminal" || status=1
	! screen | grep -B 8 'Press any key' || status=1
	close_terminal
	return $status
}

run() {
	note_truth work
	expect "systemd holds an LSM program" has_lsm_program
	warm_commands

	expect "top keeps counting after a long seccomp filter" \
		top_survives workload filtered filtered filtered filtered
	expect "top keeps counting after services restart" top_survives restart_services

	mount_module vfat
	note_truth busy
	with_twin record_during perf.data workload busy files filtered
	expect_names "record -a" right=core,module,nosymbol perf.data
	expect_upstream_no_worse perf.data
	expect "report shows no dialog" report_shows_no_dialog perf.data
}
