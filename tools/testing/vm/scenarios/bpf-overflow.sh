# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# More BPF programs come and go than perf has room for, while it is stopped.

# overflow COMMAND...: the events of what the command loads are among those that are lost.
overflow() {
	stop_recorder
	taskset 1 bpf-load transient 1500
	taskset 1 "$@"
	# shellcheck disable=SC2154 # record_during and record_around set it
	kill -CONT "$recorder"
	# perf has taken note of the loss once it is asleep again.
	await_idle_recorder
}

load_unseen() {
	overflow bpf-load xdp
	note_truth after
}

run() {
	attach_fentry
	note_truth first
	# Nothing shows how old the last trampoline is, as no program came after it.
	record_during during.data -m4096 overflow workload first syscalls
	expect_names "during a loss" "right=core,bpf either=trampoline" during.data
	# shellcheck disable=SC2154 # submit sets it
	expect "the warning names the loss" grep -q 'faster than perf could follow' "$claim/stderr"

	# The recorded task loads nothing, so only perf's own events tell of the programs.
	bpf-load idle 2
	note_truth before
	record_around perf.data load_unseen workload before syscalls wait:after syscalls xdp
	expect_names "before and after a loss" right=core,bpf,trampoline,dispatcher perf.data
	perf inject -i perf.data -o - >pipe.data
	expect_names "copied into a pipe" right=core,bpf,trampoline,dispatcher - <pipe.data
}
