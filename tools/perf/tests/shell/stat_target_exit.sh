#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf stat is woken by the exit of its target

# shellcheck source=lib/syscall_log.sh
. "$(dirname "$0")"/lib/syscall_log.sh

perf stat -e task-clock true 2>/dev/null || skip "Cannot count task-clock"
printf '6.9\n%s\n' "$(uname -r)" | sort -C -V || skip "A pidfd hangs up only from Linux 6.9"

sleep 60 &
target=$!
log_syscalls '/^p?poll$' perf stat -e task-clock -p "${target}" &
stat=$!

for _ in $(seq 3000); do
	grep -q -s poll "${log}" && break
	sleep 0.01
done
kill "${target}"
wait "${target}"
wait "${stat}" || exit 1

grep -q task-clock "${output}" || fail "Nothing was counted"
if grep poll "${log}" | tail -n 1 | grep Timeout; then
	fail "The last poll ran to its timeout"
fi
