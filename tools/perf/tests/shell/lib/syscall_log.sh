#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# For tests that check what a command costs by the system calls that it makes,
# which unlike its run time do not depend on the load of the machine.

skip() {
	echo "$* [Skipped]"
	exit 2
}

fail() {
	echo "$* [Failed]"
	exit 1
}

strace -o /dev/null true 2>/dev/null || skip "No working strace"

export PERF_CONFIG=/dev/null

tmpdir=$(mktemp -d /tmp/__perf_test.syscall_log.XXXXX)
trap 'rm -rf "${tmpdir}"' EXIT
log=${tmpdir}/log
output=${tmpdir}/output

# log_syscalls SYSCALLS COMMAND...: logs to $log, with the command's output in $output.
log_syscalls() {
	local syscalls=$1

	shift
	strace -f -y -s 256 -o "${log}" -e trace="${syscalls}" "$@" > "${output}" 2>&1 ||
		fail "$*: $(cat "${output}")"
}

# logged PATTERN: prints how many logged calls match.
logged() {
	grep -c -E -e "$1" "${log}"
}

skip_unless_perf_traces() {
	perf trace -o /dev/null true 2>/dev/null || skip "Cannot run perf trace"
}

skip_unless_perf_augments() {
	skip_unless_perf_traces
	perf trace -e openat cat /dev/null 2>&1 | grep -q '"/dev/null"' ||
		skip "perf trace does not augment syscalls"
}
