#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf trace filters syscall exits without BPF (exclusive)

# shellcheck source=lib/syscall_log.sh
. "$(dirname "$0")"/lib/syscall_log.sh

skip_unless_perf_augments

log_syscalls bpf perf trace -e openat,close cat /dev/null
[ "$(logged 'prog_name="sys_exit"')" -eq 0 ] || fail "The sys_exit program was loaded"
grep -q -E 'openat\(.*"/dev/null".*= [0-9]+$' "${output}" || fail "No result for openat"
if grep -v -E '(openat|close)\(' "${output}"; then
	fail "Other syscalls were shown"
fi

perf trace -a -o "${output}" sleep 0.1 &
tracer=$!
wait "${tracer}" || fail "perf trace -a"
if grep -E "\): [^ ]*/${tracer} " "${output}"; then
	fail "perf trace showed its own syscalls"
fi
