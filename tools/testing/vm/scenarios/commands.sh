# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The commands that look symbols up by name, or read the kernel's code.

# Prints a symbol's address as perf kallsyms should.
true_address() {
	awk -v name="$1" '$3 == name { print "0x" $1 }' /results/truth/work
}

finds() {
	local name

	perf kallsyms "$@" | tee /tmp/found
	for name; do
		grep -qE " $(true_address "$name")-0x[0-9a-f]+ \(" /tmp/found
	done
	[ "$(wc -l </tmp/found)" -eq $# ]
}

stack_through_module() {
	perf trace --no-syscalls -e test:search --max-stack 5 --max-events 2 -o /tmp/trace \
		workload work files
	cat /tmp/trace
	grep -qw vfat_lookup /tmp/trace
	grep -qw __lookup_slow /tmp/trace
	! grep 0xffff /tmp/trace
}

# Upstream does not name the targets of jumps and calls.
annotates_like_upstream() {
	perf annotate -i perf.data --stdio -s "$1" >/tmp/ours
	with_upstream perf annotate -i perf.data --stdio -s "$1" >/tmp/theirs
	grep -E '^ +[0-9]*[1-9][0-9]*\.[0-9]+ +: +[0-9a-f]+:' /tmp/ours
	grep -E " j[a-z]+ +0x[0-9a-f]+ <$1\+0x[0-9a-f]+>" /tmp/ours
	sed -E 's/( (j[a-z]+|callq?) +0x[0-9a-f]+) <[^>]*>/\1/' /tmp/ours | diff /tmp/theirs -
}

# probes FUNCTION [OPTION]...: the kernel puts the probe at that function's entry.
probes() {
	perf probe "${@:2}" -a "$1"
	grep -E " $1\+0x[04] " /sys/kernel/debug/kprobes/list
	perf probe -l | grep "(on $1"
	perf probe -d "$1"
}

lists_like_upstream() {
	perf probe "$@" >/tmp/ours
	with_upstream perf probe "$@" >/tmp/theirs
	test -s /tmp/ours
	diff /tmp/theirs /tmp/ours
}

look_up() {
	expect "kallsyms, core and module, $1" finds schedule fat_search_long
	expect "kallsyms, aliases, $1" finds _text _stext memset __memset
	expect "trace with kernel stacks, $1" stack_through_module
	expect "probe, core, $1" probes vfs_read
}

run() {
	mount_module vfat
	note_truth work
	with_twin record perf.data workload work syscalls files
	expect_upstream_no_worse perf.data
	echo 'p:test/search fat_search_long' >/sys/kernel/tracing/kprobe_events

	look_up "with kcore"
	without_kcore look_up "without kcore"
	expect "probe -F, core" lists_like_upstream -F 'vfs_*'
	expect "annotate, core" annotates_like_upstream __task_pid_nr_ns
	expect "annotate, module" annotates_like_upstream fat_search_long

	expect_at_most_one_pass "warm probe -F" perf probe -F vfs_read
	expect_no_pass "warm probe" perf probe -n -a vfs_read
	expect_no_pass "warm lock contention" perf lock contention -q -a -b -- true
	expect_at_most_one_pass "warm trace" stack_through_module
	expect_at_most_one_pass "warm annotate" \
		perf annotate -i perf.data --stdio -s fat_search_long
	with_empty_cache expect_one_pass "cold kallsyms" perf kallsyms schedule
	with_empty_cache expect_one_pass "cold probe" perf probe -n -a vfs_read

	install_modules
	expect "probe, module" probes fat_scan -m fat
}
