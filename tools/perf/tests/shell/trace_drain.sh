#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf trace does not poll once the workload is gone (exclusive)

# shellcheck source=lib/syscall_log.sh
. "$(dirname "$0")"/lib/syscall_log.sh

skip_unless_perf_traces

# The workload's exit cuts the delay short, so it comes before the first poll.
log_syscalls '/^p?poll$' perf trace -a -D 60000 -e sched:sched_kthread_stop true
[ "$(logged Timeout)" -eq 0 ] || fail "A poll ran to its timeout"
