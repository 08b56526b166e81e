# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Other programs read perf.data too. The recordings have a module swap, BPF churn, an old
# trampoline and a seccomp filter, and many rounds before the first sample in old code.

everything() {
	workload before hash:wp512
	bpf-load transient 50
	await_module_check
	swap_hash wp512 xp512
	await_module_check
	note_truth "$1"
	workload "$1" hash:xp512 xdp filtered
	await_idle_recorder
}

# The events of five programs fit in the half of a small ring that perf leaves free.
load_slowly() {
	for _ in {1..40}; do
		bpf-load transient 5
		await_idle_recorder
	done
}

run() {
	local expected=right=core,module,bpf,dispatcher,nosymbol
	# shellcheck disable=SC2034 # for record_during
	local target=(-C0)

	# An emulated CPU can pause between dating an event and writing it, so use only one.
	taskset -p 1 $BASHPID >/dev/null
	load_hash
	bpf-load xdp
	bpf-load fentry from_kgid_munged
	note_truth before

	with_twin record_during perf.data -m16 everything file
	expect_names "a file" $expected,trampoline perf.data
	expect_upstream_no_worse perf.data
	expect_other_readers "a file" perf.data perf.data.twin

	swap_hash xp512 wp512
	record_during - -m16 everything pipe >pipe.data
	expect_names "a pipe" $expected,trampoline - <pipe.data
	swap_hash xp512 wp512
	HOME=$TWIN_HOME with_upstream record_during - -m16 everything twin >pipe.data.twin
	expect_other_readers "a pipe" pipe.data pipe.data.twin

	# Older kernels make these events longer for a second listener. Some wrap around the ring.
	record_during small.data -m2 -F100 load_slowly
	with_upstream record_during small.data.twin -m2 -F100 load_slowly
	expect_other_readers "a small ring" small.data small.data.twin
}
