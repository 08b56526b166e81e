#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf top exits on a signal before its next refresh (exclusive)

if ! perf record -q --no-bpf-event -a -e cpu-clock -o /dev/null true 2>/dev/null; then
	echo "Cannot sample system wide [Skipped]"
	exit 2
fi

tmpdir=$(mktemp -d /tmp/__perf_test.top_exit.XXXXX)
trap 'rm -rf "${tmpdir}"' EXIT

# within_a_minute COMMAND...: waits for the command to succeed.
within_a_minute() {
	for _ in $(seq 600); do
		"$@" && return 0
		sleep 0.1
	done
	return 1
}

# shellcheck disable=SC2317 # called through within_a_minute
exited() {
	! kill -0 "${top}" 2>/dev/null
}

# An input that never has a key, nor an end.
mkfifo "${tmpdir}/input"
stdbuf -oL perf top --stdio -e cpu-clock -d 1000 0<> "${tmpdir}/input" > "${tmpdir}/output" &
top=$!

if within_a_minute grep -q PerfTop "${tmpdir}/output" && kill -TERM "${top}" &&
   within_a_minute exited; then
	wait "${top}"
	exit
fi

echo "perf top did not show a screen and exit [Failed]"
kill -KILL "${top}"
exit 1
