# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A record with few file descriptors or little room, where upstream still succeeds.

come_and_go() {
	insmod /opt/kernel/modules/md4.ko
	await_idle_recorder
	rmmod md4
}

# record_with_files LIMIT: without CAP_SYS_RESOURCE, perf cannot raise the limit.
record_with_files() {
	# shellcheck disable=SC2034 # for record
	local launcher=(prlimit --nofile="$1" setpriv --bounding-set=-sys_resource)

	rm -f few.data
	record_around few.data come_and_go -a workload work hash:wp512 wait:work syscalls
}

# is_enough LIMIT: the record succeeds, and has samples of the workload.
is_enough() {
	record_with_files "$1" && perf script -i few.data -F comm | grep -cw work >/dev/null
}

# The limit is perf's first free descriptor. A lower one would make poll() fail as well.
starve_and_load() {
	local free=0

	# shellcheck disable=SC2154 # record_during sets it
	while [ -e "/proc/$recorder/fd/$free" ]; do
		free=$((free + 1))
	done
	prlimit --pid "$recorder" --nofile="$((free > 8 ? free : 8)):"
	workload work hash:wp512
	come_and_go
	workload work syscalls
	prlimit --pid "$recorder" --nofile=1024:
}

# finishes TITLE EXPECTATIONS FILE COMMAND...: the record succeeds, and its file can be read.
finishes() {
	expect "$1: record succeeds" "${@:4}"
	expect_names "$1" "$2" "$3" -G
}

few_files() {
	local least=8 limit

	until with_upstream is_enough $least 2>/dev/null; do
		least=$((least + 1))
		[ $least -lt 64 ]
	done
	for limit in $least $((least + 1)) $((least + 2)) $((least + 4)); do
		finishes "$((limit - least)) more descriptors than upstream needs" \
			either=core,module few.data record_with_files "$limit"
	done
	expect "no descriptors while a module comes: upstream succeeds" \
		with_upstream record_during upstream.data starve_and_load
	finishes "no descriptors while a module comes" "right=core either=module" starved.data \
		record_during starved.data starve_and_load
}

# on_small_disk COMMAND...: the home is a new file system of 10 MB.
on_small_disk() {
	mkdir -p small
	! mountpoint -q small || umount small
	mount -t tmpfs -o size=10M none small
	HOME=/home/small "$@"
}

little_room() {
	local record=(record small/perf.data --call-graph dwarf -m 8M workload work hash:wp512)

	expect "10 MB for home and output: upstream succeeds" \
		on_small_disk with_upstream "${record[@]}"
	finishes "10 MB for home and output" right=module small/perf.data \
		on_small_disk "${record[@]}"
}

run() {
	load_hash
	note_truth work
	with_twin record warm.data workload work hash:wp512
	expect_upstream_no_worse warm.data
	few_files
	little_room
}
