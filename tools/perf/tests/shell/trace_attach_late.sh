#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf trace attaches BPF after filling its maps (exclusive)

# shellcheck source=lib/syscall_log.sh
. "$(dirname "$0")"/lib/syscall_log.sh

skip_unless_perf_augments

log_syscalls bpf,ioctl perf trace true
attach='BPF_LINK_CREATE|PERF_EVENT_IOC_SET_BPF'
[ "$(logged "${attach}")" -gt 0 ] || fail "Nothing was attached"

if sed -n -E "/${attach}/,\$p" "${log}" | grep -q BPF_MAP_UPDATE_ELEM; then
	fail "A map was updated with the programs attached"
fi
