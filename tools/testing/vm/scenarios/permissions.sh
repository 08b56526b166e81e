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

run() {
	local paranoid

	mount_module vfat
	note_truth work
	restrict 0 -1
	record root.data workload work files
	as_user record user.data workload work files

	for paranoid in -1 2; do
		try root 0 $paranoid shown
		try root 1 $paranoid shown
		try root 2 $paranoid hidden
		as_user try user 1 $paranoid hidden
		as_user try user 2 $paranoid hidden
	done
	as_user try user 0 -1 shown
	as_user try user 0 2 hidden

	restrict 0 -1
	attach_fentry
	note_truth bpf
	# A user cannot list BPF programs.
	as_user record bpf.data workload bpf syscalls
	as_user expect_names_like_upstream "user: BPF" "right=core either=bpf,trampoline" bpf.data
}
