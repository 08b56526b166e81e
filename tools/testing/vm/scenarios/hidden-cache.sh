# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the build-id cache keeps of kallsyms, and who can read it.

copy_has_addresses() {
	grep -q '^ffff' "$(cached_kallsyms)"
}

copy_is_private() {
	stat -c %a "$(cached_kallsyms)" | tee /dev/stderr | grep -q '00$'
}

run() {
	mount_module vfat
	note_truth work
	# With -B a recording holds no names, so it shows what the cache can do.
	record good.data -B workload work files
	with_twin record perf.data workload work files
	expect_upstream_no_worse perf.data
	expect "the copy of kallsyms is for its owner only" copy_is_private

	forget_cache
	with_upstream record upstream.data workload work syscalls
	chmod 755 "$(cached_kallsyms)"
	record perf.data workload work files
	expect "an existing copy becomes private" copy_is_private

	forget_cache
	restrict 2 2
	record hidden.data workload work files
	expect "hidden addresses are not cached" test -z "$(cached_kallsyms)"

	forget_cache
	with_upstream record upstream.data workload work syscalls
	expect "upstream leaves a copy of zeros" grep -q '^0* T schedule$' "$(cached_kallsyms)"
	expect_names "a copy of zeros, addresses hidden" unresolved=core,module good.data
	restrict 0 2
	expect_names "a copy of zeros, addresses shown" right=core,module good.data
	expect_names "recorded while hidden, read while shown" either=core,module hidden.data
	record perf.data workload work files
	expect "a copy of zeros is replaced" copy_has_addresses
	restrict 2 2
	expect_names "the new copy serves while addresses are hidden" right=core,module good.data
}
