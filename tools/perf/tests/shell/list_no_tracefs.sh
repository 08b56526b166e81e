#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf list walks tracefs only to list tracepoints

# shellcheck source=lib/syscall_log.sh
. "$(dirname "$0")"/lib/syscall_log.sh

perf list tracepoint | grep -q sched:sched_switch || skip "Cannot list tracepoints"

log_syscalls openat perf list sw
grep -q cpu-clock "${output}" || fail "cpu-clock was not listed"
[ "$(logged 'tracing/events')" -eq 0 ] || fail "perf list sw walked tracefs"

log_syscalls openat perf list tracepoint
[ "$(logged 'events/sched"')" -eq 1 ] || fail "perf list tracepoint walked tracefs twice"
