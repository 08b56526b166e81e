#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf trace loads no BPF to replay a file (exclusive)

# shellcheck source=lib/syscall_log.sh
. "$(dirname "$0")"/lib/syscall_log.sh

skip_unless_perf_augments

perf trace record --no-bpf-event -o "${tmpdir}/data" true > /dev/null 2>&1 ||
	skip "Cannot record syscalls"

log_syscalls bpf perf trace -i "${tmpdir}/data"
grep -q exit_group "${output}" || fail "The replay lacks exit_group"
[ "$(logged BPF_PROG_LOAD)" -eq 0 ] || fail "BPF programs were loaded"
