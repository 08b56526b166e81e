#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Open files are not searched on a kernel without DRM

# shellcheck source=lib/syscall_log.sh
. "$(dirname "$0")"/lib/syscall_log.sh

[ ! -e /sys/class/drm ] || skip "The kernel has DRM"

log_syscalls openat perf list pmu
[ "$(logged '"[0-9]+/fd"')" -eq 0 ] || fail "The open files of processes were searched"
