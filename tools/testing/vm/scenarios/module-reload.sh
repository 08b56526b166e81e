# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Modules that change between commands, while the cache still knows the old ones.
# NAME.data holds its names. NAME-B.data, recorded with -B, relies on the cache or the module.

read_recording() {
	expect_names "$1, with kcore" "$2" "$3"
	without_kcore expect_names "$1, without kcore" "$2" "$3"
}

record_and_read() {
	note_truth "$1"
	record "$1.data" workload "$1" files
	expect_names "$2, our recording" right=core,module "$1.data"
	twin='' record "$1-B.data" -B workload "$1" files
	read_recording "$2" right=core,module "$1-B.data"
}

# Upstream caches only the text of kallsyms, and only the first time.
in_upstreams_home() {
	mkdir -p upstream
	HOME=/home/upstream "$@"
}

run() {
	local address

	mount_module vfat
	address=$(module_address fat)
	with_twin record_and_read first "a first module"
	expect_upstream_no_worse first.data

	unload_module vfat fat
	mount_module minix
	record_and_read other "a different module at that address"
	read_recording "the first recording, its module gone" right=core,module first-B.data
	record no-id.data -B --no-buildid-mmap workload other files
	in_upstreams_home with_upstream record text-old.data workload other files

	unload_module minix
	rebuild_module minix.ko minix_find_ other_find_ >/tmp/minix.ko
	insmod /tmp/minix.ko
	mount_module minix
	record_and_read rebuilt "a rebuilt module"
	read_recording "the old build" right=core,module other-B.data
	with_empty_cache expect_names "the old build, no cache" \
		"right=core unresolved=module" other-B.data
	with_empty_cache expect_names "the old build, our recording, no cache" \
		right=core,module other.data
	read_recording "the old build, with no build id" "right=core either=module" no-id.data

	umount /mnt
	mount_module vfat
	expect "the first module has moved" test "$(module_address fat)" != "$address"
	record_and_read moved "the first module at a new address"
	with_empty_cache read_recording "the first recording, its module moved, no cache" \
		right=core,module first-B.data

	# vfat goes where minix was, which puts the rebuilt minix somewhere new.
	address=$(module_address minix)
	unload_module vfat fat minix
	load_module vfat
	insmod /tmp/minix.ko
	expect "the rebuilt module has moved" test "$(module_address minix)" != "$address"
	mount_module minix
	note_truth elsewhere
	in_upstreams_home with_upstream record text-new.data workload elsewhere files
	unload_module minix
	in_upstreams_home read_recording "only text in the cache, of another build" \
		"right=core unresolved=module" text-new.data
	in_upstreams_home read_recording "only text in the cache, of this boot and place" \
		right=core,module text-old.data
}
