# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# How much of /proc/kallsyms a command reads, with a cold cache and a warm one.

report() {
	perf report --stdio -i perf.data >/dev/null
}

warm_readers() {
	expect_no_pass "warm script, $1," expect_names "warm script, $1" right=core,module perf.data
	expect_no_pass "warm report, $1," report
	expect_no_pass "warm buildid-list, $1," perf buildid-list -i perf.data --with-hits
	expect_no_pass "warm kallsyms, $1," perf kallsyms schedule
}

cold_script() {
	forget_cache
	expect_one_pass "cold script, $1," \
		expect_names "cold script, $1" right=core,module perf.data
	expect_no_pass "the next report, $1," report
}

run() {
	mount_module vfat
	note_truth work
	expect_one_pass "cold record" record own.data -g --kernel-callchains workload work files
	expect_no_pass "warm record" record warm.data workload work files
	expect_no_pass "warm record --switch-output" \
		record switch.data --switch-output=1s sh -c 'workload work files; sleep 2'
	with_empty_cache expect_no_pass "cold script of our recording" \
		expect_names "cold script of our recording" right=core,module own.data

	# With -B a recording holds no names, so the reader has to find them.
	with_twin record perf.data -B -g --kernel-callchains workload work files
	expect_upstream_no_worse perf.data
	warm_readers "with kcore"
	without_kcore warm_readers "without kcore"
	cold_script "with kcore"
	without_kcore cold_script "without kcore"

	restrict 0 -1
	as_user expect_one_pass "a user's cold record" record user.data workload work files
	as_user expect_no_pass "a user's warm script" \
		expect_names "a user's warm script" right=core,module user.data

	attach_fentry
	bpf-load xdp
	note_truth bpf
	forget_cache
	expect_one_pass "cold record with trampolines" record cold.data workload bpf syscalls
	expect_at_most_one_pass "warm record with trampolines" \
		record bpf.data workload bpf syscalls files xdp
	# A stray sample in a trampoline rightly brings a pass.
	tries=3 expect_no_pass "warm record --switch-output beside trampolines" \
		record switch.data --switch-output=1s sleep 2
	expect_no_pass "warm record --no-bpf-event" \
		record warm.data --no-bpf-event workload bpf files
	expect_no_pass "warm script with trampolines" \
		expect_names "warm script with trampolines" "right=$EVERYWHERE" bpf.data
}
