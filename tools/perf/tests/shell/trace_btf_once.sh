#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf trace parses the kernel's BTF once (exclusive)

# shellcheck source=lib/syscall_log.sh
. "$(dirname "$0")"/lib/syscall_log.sh

skip_unless_perf_augments
[ -r /sys/kernel/btf/vmlinux ] || skip "The kernel has no BTF"

# Each of these is read by the loop over the arguments: two strings, and a buffer.
perf trace -o "${output}" -e linkat,write \
	sh -c "printf augmented > ${tmpdir}/first; exec ln ${tmpdir}/first ${tmpdir}/second"
grep -q 'linkat(.*/first".*/second"' "${output}" || fail "The strings were not collected"
grep -q 'write(.*augmented' "${output}" || fail "The buffer was not collected"

log_syscalls mmap perf trace true
vmlinux='[0-9]+</sys/kernel/btf/vmlinux>'
parses=$(logged "mmap\\(.*${vmlinux}.*= 0x")
[ "${parses}" -gt 0 ] || skip "The kernel's BTF cannot be mapped"
[ "${parses}" -eq 1 ] || fail "The kernel's BTF was parsed ${parses} times"
