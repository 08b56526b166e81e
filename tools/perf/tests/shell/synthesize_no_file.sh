#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# No build ID is looked for in maps that have no file

# shellcheck source=lib/syscall_log.sh
. "$(dirname "$0")"/lib/syscall_log.sh

grep -q -F '[vdso]' /proc/$$/maps || skip "There is no vdso"
record=(perf record --no-bpf-event -N -e dummy:u -p "$$" -o "${tmpdir}/data" true)
"${record[@]}" 2>/dev/null || skip "Cannot record"

log_syscalls %file "${record[@]}"
[ "$(logged '"\[vdso\]"')" -eq 0 ] || fail "A file named [vdso] was looked for"

perf script --show-mmap-events -i "${tmpdir}/data" | grep -q -F '[vdso]' ||
	fail "The vdso was not synthesized"
