# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A recording that is read on another kernel, which has a module of the same name.
# Ours holds its names. Upstream's, the twin, needs a cache or an archive.

lists_hit_module() {
	perf buildid-list -i "$1" --with-hits >/tmp/list
	cat /tmp/list
	grep -qE '^[0-9a-f]{40} (\[kernel.kallsyms\]|/proc/kcore)' /tmp/list
	grep -qE '^[0-9a-f]{40} .*[[/]fat(\]|\.ko)' /tmp/list
}

archive_holds_module() {
	perf archive upstream.data >/dev/null
	tar -tf upstream.data.tar.bz2 | grep -E '[[/]fat(\]|\.ko)'
}

from_archive() {
	mkdir ~/.debug
	tar -xf upstream.data.tar.bz2 -C ~/.debug
	expect_names "perf archive" "$ALL_BUT_ENDS" upstream.data
}

run() {
	load_everything
	note_truth work
	with_twin record bare.data workload work syscalls files xdp
	expect_upstream_no_worse bare.data
	expect "buildid-list with kcore has a module with no .ko file" lists_hit_module bare.data
	cp -a ~/.debug carried

	forget_cache
	install_modules
	mkdir upstream
	HOME=/home/upstream with_upstream record upstream.data workload work syscalls files xdp
	record perf.data workload work syscalls files xdp
	expect "buildid-list with kcore has a module that was hit" lists_hit_module perf.data
	expect "perf archive with kcore has a module that was hit" archive_holds_module
	forget_cache
}

on_other_kernel() {
	local nothing="right=bpf,dispatcher start=trampoline unresolved=core,module"

	load_everything
	expect_names "our recording, no cache" "right=$EVERYWHERE" bare.data
	expect_names "no cache" "$nothing" bare.data.twin
	record local.data workload local files
	expect_names "only this kernel in the cache" "$nothing" bare.data.twin

	cp -a carried/. ~/.debug
	expect_names "a carried cache" "$ALL_BUT_ENDS" bare.data.twin
	without_kcore expect_names "a carried cache, no kcore" "$ALL_BUT_ENDS" bare.data.twin
	HOME=/home/upstream expect_names "upstream's recording and cache" "$ALL_BUT_ENDS" \
		upstream.data
	with_empty_cache from_archive
}
