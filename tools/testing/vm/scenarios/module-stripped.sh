# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A stripped module has the build id of the whole one, but the kernel lists no static function.

# replace FILE: puts that copy of wp512 in the place of the loaded one.
replace() {
	cp "$1" /tmp/wp512.ko
	swap_hash wp512 wp512
}

run() {
	local whole=/opt/kernel/modules/wp512.ko

	load_hash
	note_truth work
	perl -0777 -pe 's/~Module signature appended~\n\z//' $whole >/tmp/unsigned.ko
	# The first function stays, so that the others have a neighbour to be taken for.
	strip --strip-unneeded -K "$(nm -n $whole | awk '$2 == "t" { print $3; exit }')" \
		-o /tmp/stripped.ko /tmp/unsigned.ko
	replace /tmp/stripped.ko
	expect "the kernel lists less" test "$(grep -c 'wp512_process_buffer' /proc/kallsyms)" -eq 0
	record stripped.data workload work hash:wp512
	cp -a ~/.debug stripped-cache

	replace $whole
	record whole.data workload work hash:wp512
	expect_names "the whole module, after the stripped one was cached" right=module whole.data
	expect_no_pass "the next record" record warm.data workload work hash:wp512

	record no-names.data -B workload work hash:wp512
	forget_cache
	cp -a stripped-cache ~/.debug
	expect_names "a reader with the stripped one in its cache" right=module no-names.data

	remove_module wp512
	install_modules
	with_empty_cache without_kcore expect_names "the stripped module, and a .ko that is whole" \
		right=module stripped.data
}
