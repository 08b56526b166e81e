#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf record: the side-band thread is woken to stop

# shellcheck source=lib/syscall_log.sh
. "$(dirname "$0")"/lib/syscall_log.sh

record=(perf record -q -N -o "${tmpdir}/perf.data" -e cpu-clock true)

perf check feature -q bpf || skip "No side-band thread without libbpf"
"${record[@]}" 2>/dev/null || skip "Cannot record cpu-clock"

log_syscalls '/^p?poll$,unshare' "${record[@]}"

[ "$(logged 'unshare\(CLONE_FS')" -gt 0 ] || skip "The side-band thread did not start"
[ "$(logged Timeout)" -eq 0 ] || fail "A poll ran to its timeout"
