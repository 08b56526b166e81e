#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf list reads a tracepoint's files only to show them

# shellcheck source=lib/syscall_log.sh
. "$(dirname "$0")"/lib/syscall_log.sh

perf list tracepoint | grep -q sched:sched_switch || skip "Cannot list tracepoints"

log_syscalls openat perf list tracepoint
[ "$(logged 'events/.*/(id|format)"')" -eq 0 ] || fail "Files were read to list only names"

for options in -v -j; do
	perf list "${options}" sched:sched_switch | grep -q prev_comm ||
		fail "perf list ${options} lacks the format"
done
for options in --details -j; do
	perf list "${options}" sched:sched_switch | grep -q tracepoint/config= ||
		fail "perf list ${options} lacks the encoding"
done
