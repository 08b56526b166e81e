#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A tracepoint's format takes a single read

# shellcheck source=lib/syscall_log.sh
. "$(dirname "$0")"/lib/syscall_log.sh

perf stat -e sched:sched_wakeup true 2>/dev/null || skip "Cannot use tracepoints"

log_syscalls read perf list -v sched:sched_wakeup
grep -q 'common_pid' "${output}" || fail "The format was not shown"

# The second read finds the end of the file.
reads=$(logged 'sched/sched_wakeup/format>')
[ "${reads}" -le 2 ] || fail "The format took ${reads} reads"
