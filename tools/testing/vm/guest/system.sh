# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Changes to the guest's kernel: modules, BPF programs and who may see what.

FTRACE=/sys/kernel/tracing/instances/test
fillers=10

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

# rebuild_module FILE OLD NEW: prints a module of the same size and layout, with another
# build id and NEW for OLD in all names. Without its last line a signature is not seen as one.
rebuild_module() {
	perl -0777 -pe "s/(\\x14\\0{3}\\x03\\0{3}GNU\\0).{20}/\$1 . substr('$3' x 20, 0, 20)/se;
		s/$2/$3/g; s/~Module signature appended~\\n\\z//" "/opt/kernel/modules/$1"
}

# Loads what the job "hash:wp512" runs in, and makes /tmp/xp512.ko for "hash:xp512".
# The kernel takes the first gap that fits, so either module takes the other's place
# once the memory of earlier init functions is free.
load_hash() {
	rebuild_module wp512.ko wp512 xp512 >/tmp/xp512.ko
	load_module algif_hash
	# Newer kernels offer only a few algorithms by default.
	[ ! -e /proc/sys/crypto/af_alg_restrict ] || echo 0 >/proc/sys/crypto/af_alg_restrict
	await_kernel_workers
	load_module wp512
}

# remove_module NAME: a socket lets go of its module a moment after it is closed.
remove_module() {
	await "$1 has no user" grep -qx 0 "/sys/module/$1/refcnt"
	rmmod "$1"
}

# swap_hash OLD NEW: replaces wp512 by xp512 or the reverse, at the same address. Should
# a lower gap have opened, a filler of the same size is put there.
swap_hash() {
	local address file=/tmp/$2.ko filler

	[ -e "$file" ] || file=/opt/kernel/modules/$2.ko
	address=$(module_address "$1")
	remove_module "$1"
	for _ in {1..20}; do
		insmod "$file"
		[ "$(module_address "$2")" != "$address" ] || return 0
		filler=$(module_address "$2")
		rmmod "$2"
		if [[ $filler < $address ]]; then
			rebuild_module wp512.ko 'wp(?=512|384|256)' $((fillers++)) >/tmp/filler.ko
			insmod /tmp/filler.ko
		fi
		await_kernel_workers
	done
	echo "$2 does not come to $address" >&2
	return 1
}

# Makes the "syscalls" job run through an ftrace trampoline, which goes with its instance.
start_ftrace() {
	mkdir "$FTRACE"
	echo '*sys_getppid' '*sys_getuid' '*sys_getgid' >"$FTRACE/set_ftrace_filter"
	echo function >"$FTRACE/current_tracer"
}

stop_ftrace() {
	echo nop >"$FTRACE/current_tracer"
	rmdir "$FTRACE"
}

# is_jump ADDRESS
is_jump() {
	[[ $(objdump -s --start-address="0x$1" --stop-address="$(printf %#x $((0x$1 + 1)))" \
		/proc/kcore) == *"$1 e9 "* ]]
}

# Makes the "syscalls" job run through the pages of kprobes. A probe at a function's entry
# would use ftrace, so this one is at the next instruction, wherever that starts.
attach_kprobe() {
	local offset address

	for offset in 5 9 8; do
		! echo "p:test/inner __task_pid_nr_ns+$offset" >>/sys/kernel/tracing/kprobe_events ||
			break
	done 2>/dev/null
	echo 1 >/sys/kernel/tracing/events/test/inner/enable
	# The kernel lists a probe as optimized before it turns the breakpoint into a jump.
	address=$(awk '/OPTIMIZED/ { print $1 }' /sys/kernel/debug/kprobes/list)
	[ -z "$address" ] || await "the kprobe is a jump" is_jump "$address"
}

# Makes the "syscalls" job run through programs and trampolines that lie side by side.
attach_fentry() {
	bpf-load fentry __task_pid_nr_ns from_kuid_munged from_kgid_munged
}

# The kernel frees programs and trampolines some time after their last user has gone.
detach_bpf() {
	rm /sys/fs/bpf/*_*
	await_kernel_workers
	await "kallsyms lists no BPF program or trampoline" \
		lacks ' bpf_(prog_[0-9a-f]{16}|trampoline_[0-9]+)' /proc/kallsyms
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
