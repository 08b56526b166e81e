# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Modules that change between commands, while the cache still knows the old ones.

read_recording() {
	expect_names "$1, with kcore" "$2" "$3"
	without_kcore expect_names "$1, without kcore" "$2" "$3"
}

record_and_read() {
	note_truth "$1"
	record "$1.data" workload "$1" files
	read_recording "$2" right=core,module "$1.data"
}

# Loads another build of minix: the same name and size, but another build id and
# other function names. Without its last line a signature is not seen as one.
load_rebuilt_minix() {
	local id

	id=$(od -An -v -tx1 -j 16 /sys/module/minix/notes/.note.gnu.build-id |
		tr -d '\n' | sed 's/ /\\x/g')
	perl -0777 -pe "s/$id/'r' x 20/e; s/minix_find_/other_find_/g;
		s/~Module signature appended~\\n\\z//" /opt/kernel/modules/minix.ko >/tmp/minix.ko
	unload_module minix
	insmod /tmp/minix.ko
}

run() {
	local address

	mount_module vfat
	address=$(module_address fat)
	record_and_read first "a first module"

	unload_module vfat fat
	mount_module minix
	record_and_read other "a different module at that address"
	read_recording "the first recording, its module gone" right=core,module first.data

	load_rebuilt_minix
	mount_module minix
	record_and_read rebuilt "a rebuilt module"
	read_recording "a recording of the old build" "right=core either=module" other.data
	with_empty_cache expect_names "a recording of the old build, no cache" \
		"right=core unresolved=module" other.data

	umount /mnt
	mount_module vfat
	expect "the first module has moved" test "$(module_address fat)" != "$address"
	record_and_read moved "the first module at a new address"
	with_empty_cache read_recording "the first recording, its module moved, no cache" \
		right=core,module first.data
}
