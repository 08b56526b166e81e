# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Record, script and report in one boot, with samples in every area of the kernel.

# Sums lines of "NAME COUNT". perf report gives an address for an unknown name.
totals() {
	awk '{ sub(/^0x.*/, "[unknown]", $1); n[$1] += $2 } END { for (s in n) print s, n[s] }' | sort
}

# The samples of each symbol in perf report are those that perf script gives it.
report_agrees_with_script() {
	perf script -i "$1" -G -F ip,sym | awk '{ print $2, 1 }' | totals >/tmp/script
	test -s /tmp/script
	diff <(perf report -i "$1" --stdio -q -g none --no-children -F sample,sym |
		awk 'NF { print $3, $1 }' | totals) /tmp/script
}

report_finds_module() {
	perf report -i "$1" --stdio -q -g none -d '[fat]' | grep -w fat_search_long
}

read_recordings() {
	expect_names_like_upstream "script, $1" "right=$EVERYWHERE" chains.data
	expect_names_like_upstream "script of upstream's recording, $1" "$ALL_BUT_ENDS" \
		chains.data.twin
	expect "report, $1" report_agrees_with_script chains.data
}

run() {
	load_everything
	note_truth work
	with_twin record chains.data -g --kernel-callchains workload work syscalls files xdp

	read_recordings "with kcore"
	without_kcore read_recordings "without kcore"
	expect_upstream_no_worse chains.data
	without_kcore expect_upstream_no_worse chains.data "without kcore"
	expect "report -d finds a module, as root with kcore" report_finds_module chains.data

	install_modules
	record installed.data workload work syscalls files xdp
	expect_names_like_upstream "script, with .ko files and kcore" "right=$EVERYWHERE" \
		installed.data
	without_kcore expect_names_like_upstream "script, with .ko files and no kcore" \
		"right=$EVERYWHERE" installed.data
}
