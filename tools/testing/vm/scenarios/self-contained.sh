# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A recording names its own kernel frames: on the host, which runs another kernel, and for
# a user who may see nothing of this one. Neither has a cache.

ALL=right=core,module,bpf,trampoline,dispatcher,ftrace,kprobe
JOBS=(workload work syscalls files xdp)

# read_anywhere TITLE FILE
read_anywhere() {
	chmod -R a+rX "$2"
	expect_names_on_host "$1, on the host" $ALL "$2"
	as_user with_empty_cache expect_names "$1, by a user" $ALL "$2"
}

work_in_two_files() {
	"${JOBS[@]}"
	switch_output switch.data
	"${JOBS[@]}"
}

# Flame graph tools go by the dso, and know a module by its brackets.
modules_are_the_kernels() {
	install_modules
	record paths.data --no-buildid-mmap workload work files
	rm -r /lib/modules
	expect "the build-id table has a module's path" \
		grep -q '/fat\.ko$' <(perf buildid-list -i paths.data)
	expect "as root, its frames have its name" grep -qF '([fat])' <(frames paths.data)
}

run() {
	local option file number=0

	load_everything
	attach_kprobe
	start_ftrace
	note_truth work
	restrict 0 3

	with_twin record perf.data -g --kernel-callchains "${JOBS[@]}"
	read_anywhere "a cold record" perf.data
	expect_upstream_no_worse perf.data
	perf inject -i perf.data -o inject.data
	read_anywhere "perf inject" inject.data
	perf inject -b -i perf.data -o build-ids.data
	read_anywhere "perf inject -b" build-ids.data
	modules_are_the_kernels

	for option in -z --threads --overwrite; do
		record "with$option.data" $option "${JOBS[@]}"
		read_anywhere "record $option" "with$option.data"
	done

	record_during switch.data --switch-output work_in_two_files
	for file in switch.data.*; do
		read_anywhere "file $((++number)) of --switch-output" "$file"
	done
	expect "--switch-output wrote two files" test $number -eq 2
}
