#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Namespaces are not looked up for threads that map nothing

# shellcheck source=lib/syscall_log.sh
. "$(dirname "$0")"/lib/syscall_log.sh

perf record -q --no-bpf-event -a --synth=task -e dummy -o "${tmpdir}/data" true ||
	skip "Cannot record system wide"

log_syscalls %file perf script --show-task-events --show-mmap-events -i "${tmpdir}/data"
grep -q 'PERF_RECORD_COMM: .*:1/1$' "${output}" || fail "pid 1 was not synthesized"
grep -q 'PERF_RECORD_MMAP2 1/' "${output}" && skip "pid 1 mapped a file meanwhile"
[ "$(logged '"/proc/1/ns/mnt"')" -eq 0 ] || fail "The namespace of pid 1 was looked up"

# This one maps its program.
pid=$(sed -n 's/.*PERF_RECORD_COMM exec: true:\([0-9]*\).*/\1/p' "${output}" | head -n 1)
[ "$(logged "\"/proc/${pid}/ns/mnt\"")" -gt 0 ] || fail "The workload's was not looked up"
