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
	work "$1-old" syscalls files
	detach_bpf
	bpf-load xdp
	bpf-load fentry from_kgid_munged from_kuid_munged
	work "$1-new" syscalls files xdp
	echo >/tmp/jobs
}

# record_worker NAME [OPTION]...
record_worker() {
	attach_fentry
	record "$1.data" "${@:2}" sh -c "$WORKER" &
	replace_programs "$1"
	wait $!
}

read_recording() {
	detach_bpf
	expect_names "$1, with kcore" "$ALL_BUT_ENDS" "$2"
	without_kcore expect_names "$1, without kcore" "$ALL_BUT_ENDS" "$2"
}

run() {
	mkfifo /tmp/{jobs,done}
	mount_module vfat

	with_twin record_worker child
	expect_upstream_no_worse child.data
	read_recording "record COMMAND" child.data

	# The event never comes, so there is one file. It has a time in its name.
	record_worker switch --switch-output-event syscalls:sys_enter_swapoff
	expect "a BPF load is not the switch event" test "$(echo switch.data.* | wc -w)" -eq 1
	read_recording "record --switch-output-event" switch.data.*

	# Older kernels gave a second listener events of the wrong size.
	record_worker two -e task-clock:k,page-faults:k
	read_recording "record -e a,b" two.data

	attach_fentry
	sh -c "$WORKER" &
	# shellcheck disable=SC2034 # for record_during
	local target=(-p $!)
	record_during pid.data replace_programs pid
	read_recording "record -p" pid.data
}
