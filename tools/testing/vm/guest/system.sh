# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Changes to the guest's kernel: modules, BPF programs and who may see what.

# load_module NAME: with no .ko file in any place where perf would look.
load_module() {
	local file

	while read -r file; do
		[ -d "/sys/module/${file%.ko}" ] || insmod "/opt/kernel/modules/$file"
	done <"/opt/kernel/needs/$1"
}

# Puts the .ko files where perf looks for them.
install_modules() {
	mkdir -p "/lib/modules/$(uname -r)/kernel"
	cp /opt/kernel/modules/*.ko "/lib/modules/$(uname -r)/kernel"
}

module_address() {
	awk -v name="$1" '$1 == name { print $6 }' /proc/modules
}

# mount_module vfat|minix: makes the "files" job of a workload run in that module.
mount_module() {
	local module entries

	for module in brd nls_cp437 nls_ascii "$1"; do
		load_module "$module"
	done
	case $1 in
	vfat)
		mkdosfs /dev/ram0
		entries=100
		;;
	minix)
		mkfs.minix /dev/ram0
		entries=2000
		;;
	esac >/dev/null
	mount -t "$1" /dev/ram0 /mnt
	seq -f /mnt/a-rather-long-name-%g "$entries" | xargs touch
}

# unload_module NAME...
unload_module() {
	umount /mnt
	rmmod "$@"
}

# Makes the "syscalls" job run through programs and trampolines that lie side by side.
attach_fentry() {
	bpf-load fentry __task_pid_nr_ns from_kuid_munged from_kgid_munged
}

# The kernel frees programs and trampolines some time after their last user has gone.
detach_bpf() {
	rm /sys/fs/bpf/*_*
	while grep -qE ' bpf_(prog_[0-9a-f]{16}|trampoline_[0-9]+)' /proc/kallsyms; do
		sleep 0.2
	done
}

# Loads all that "workload NAME syscalls files xdp" can reach.
load_everything() {
	mount_module vfat
	attach_fentry
	bpf-load xdp
}

# restrict KPTR_RESTRICT PERF_EVENT_PARANOID
restrict() {
	echo "$1" >/proc/sys/kernel/kptr_restrict
	echo "$2" >/proc/sys/kernel/perf_event_paranoid
}

# without_kcore COMMAND...: masks /proc/kcore, as a container does.
without_kcore() {
	mount --bind /dev/null /proc/kcore
	"$@"
	umount /proc/kcore
}
