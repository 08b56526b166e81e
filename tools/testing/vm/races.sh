# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For a perf with ThreadSanitizer, which ../sanitize builds: the recorder's threads while
# modules and BPF code come and go. Upstream's own threads have races, which do not count.

come_and_go() {
	workload work hash:wp512 syscalls
	bpf-load transient 20
	bpf-load fentry vfs_mknod
	swap_hash wp512 xp512
	await_module_check
	workload work hash:xp512 syscalls
	rm /sys/fs/bpf/vfs_mknod
	swap_hash xp512 wp512
}

switch_and_go_on() {
	come_and_go
	# shellcheck disable=SC2154 # record_during sets it
	kill -USR2 "$recorder"
	come_and_go
}

has_no_race() {
	cat /tmp/tsan.* >/tmp/reports 2>/dev/null || true
	rm -f /tmp/tsan.*
	! awk -v RS================== '/util\/(kernel|kallsyms|module)-/' /tmp/reports | grep .
}

# try TITLE FILE [OPTION]... FUNCTION
try() {
	record_during "${@:2}" >pipe.data
	expect "$1 has no race" has_no_race
}

run() {
	# shellcheck disable=SC2034 # for record
	local launcher=(setarch -R env 'TSAN_OPTIONS=log_path=/tmp/tsan exitcode=0') \
		SAMPLING=(-e cpu-clock:kI -F 200)

	expect "perf has ThreadSanitizer" grep -q __tsan_init /opt/patched/perf
	load_hash
	attach_fentry
	try record perf.data -m4 come_and_go
	expect "it followed the swap" grep -qF '[xp512]' perf.data
	try "record --switch-output -r" switch.data --switch-output -r1 switch_and_go_on
	try "record --no-timestamp" untimed.data --no-timestamp come_and_go
	try "record --threads" threads.data --threads come_and_go
	try "record into a pipe" - come_and_go
}
