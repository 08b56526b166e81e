# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Record, script and report in one boot, with samples in every area of the kernel.

# The samples of each symbol in perf report are those that perf script gives it.
report_agrees_with_script() {
	diff <(perf report -i "$1" --stdio -q -g none --no-children -F sample,sym |
		awk 'NF { n[$3] += $1 } END { for (name in n) print name, n[name] }' | sort) \
		<(perf script -i "$1" -G -F ip,sym |
		awk '{ n[$2]++ } END { for (name in n) print name, n[name]; exit !NR }' | sort)
}

read_recordings() {
	expect_names_like_upstream "script, $1" "right=$EVERYWHERE" chains.data
	expect_names_like_upstream "script of upstream's recording, $1" "right=$EVERYWHERE" \
		upstream.data
	expect "report, $1" report_agrees_with_script chains.data
}

run() {
	load_everything
	note_truth work
	record chains.data -g --kernel-callchains workload work syscalls files xdp
	with_empty_cache with_upstream record upstream.data workload work syscalls files xdp

	read_recordings "with kcore"
	without_kcore read_recordings "without kcore"
	with_upstream expect_names "upstream reads our recording and our cache" \
		"right=core,module ignore=bpf,trampoline,dispatcher" chains.data

	install_modules
	record installed.data workload work syscalls files xdp
	expect_names_like_upstream "script, with .ko files and kcore" "right=$EVERYWHERE" \
		installed.data
	without_kcore expect_names_like_upstream "script, with .ko files and no kcore" \
		"right=$EVERYWHERE" installed.data
}
