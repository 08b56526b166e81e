#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf trace detaches BPF while closing its events (exclusive)

# shellcheck source=lib/syscall_log.sh
. "$(dirname "$0")"/lib/syscall_log.sh

skip_unless_perf_augments

log_syscalls execve,close,exit_group perf trace true
link='close\([0-9]+<anon_inode:bpf[-_]link>'
[ "$(logged "${link}")" -gt 0 ] || skip "The kernel has no BPF links for perf events"

main=$(awk '{ print $1; exit }' "${log}")
[ "$(logged "^${main} +${link}")" -eq 0 ] || fail "The main thread closed the link"
if sed -n -E "/^${main} +exit_group/,\$p" "${log}" | grep -q close; then
	fail "perf exited before the link was closed"
fi
