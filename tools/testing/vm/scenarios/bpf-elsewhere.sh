# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A task is recorded while another process replaces the BPF programs it runs through.

# Runs a workload for each line that it is sent, up to an empty one.
# shellcheck disable=SC2016 # that shell expands it
WORKER='while read -r job </tmp/jobs && [ -n "$job" ]; do workload $job; echo >/tmp/done; done'

work() {
	note_truth "$1"
	echo "$*" >/tmp/jobs
	read -r </tmp/done
}

replace_programs() {
	work "$1-old" syscalls
	detach_bpf
	bpf-load xdp
	bpf-load fentry from_kgid_munged from_kuid_munged
	work "$1-new" syscalls xdp
	echo >/tmp/jobs
}

read_recording() {
	local areas=right=core,bpf,trampoline,dispatcher

	detach_bpf
	expect_names "$1, with kcore" $areas "$2"
	without_kcore expect_names "$1, without kcore" $areas "$2"
}

run() {
	mkfifo /tmp/{jobs,done}

	attach_fentry
	record child.data sh -c "$WORKER" &
	replace_programs child
	wait $!
	read_recording "record COMMAND" child.data

	attach_fentry
	sh -c "$WORKER" &
	# shellcheck disable=SC2034 # for record_during
	local target=(-p $!)
	record_during pid.data replace_programs pid
	read_recording "record -p" pid.data
}
