# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Root and an ordinary user, by kptr_restrict and perf_event_paranoid.

no_zeros_cached() {
	cached_kallsyms | xargs -r -d '\n' grep -L '^ffff' | { ! grep .; }
}

# try WHO KPTR_RESTRICT PARANOID shown|hidden
try() {
	local title="$1, kptr_restrict $2, paranoid $3" names=right cold=right

	restrict "$2" "$3"
	[ "$4" = shown ] || names=either cold=unresolved
	expect_names "$title: an earlier recording, cache" right=core,module "$1.data"
	with_empty_cache expect_names "$title: an earlier recording, no cache" \
		"$cold=core,module" "$1.data"
	with_empty_cache record_anew "$@"
}

record_anew() {
	if [ "$1" = user ] && [ "$3" -eq 2 ]; then
		expect "$title: record of user space" \
			perf record -e cpu-clock -o "$1-new.data" workload work syscalls
	else
		record "$1-new.data" workload work files
		expect_names "$title: record and script" "$names=core,module" "$1-new.data"
	fi
	expect "$title: no zeros are cached" no_zeros_cached
}

# record_both WHO: one recording fills the cache. The other, with -B, holds no names.
record_both() {
	record "$1-own.data" workload work files
	record "$1.data" -B workload work files
}

run() {
	local paranoid

	mount_module vfat
	note_truth work
	restrict 0 -1
	record_both root
	as_user record_both user

	for paranoid in -1 2; do
		try root 0 $paranoid shown
		try root 1 $paranoid shown
		try root 2 $paranoid hidden
		as_user try user 1 $paranoid hidden
		as_user try user 2 $paranoid hidden
	done
	as_user try user 0 -1 shown
	as_user try user 0 2 hidden
	as_user with_empty_cache expect_names "user, addresses hidden: our recording, no cache" \
		right=core,module user-own.data

	restrict 0 -1
	attach_fentry
	note_truth bpf
	# A user cannot list BPF programs.
	as_user with_twin record bpf.data workload bpf syscalls
	as_user expect_names_like_upstream "user: BPF" "right=core start=bpf,trampoline" bpf.data
	as_user expect_upstream_no_worse bpf.data
	restrict 0 1
	as_user record bpf.data workload bpf syscalls
	as_user expect_names "user, paranoid 1: BPF" "right=core either=bpf,trampoline" bpf.data
}
