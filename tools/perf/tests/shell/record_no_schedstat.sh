#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf record is quiet on a kernel without /proc/schedstat

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

perf record -q -N -e cpu-clock:u -o perf.data true 2> stderr || skip "not allowed to record"
if [ -e /proc/schedstat ]; then
	need_strace
	run_as=(strace -o /dev/null -P /proc/schedstat -e inject=openat:error=ENOENT)
fi

for output in perf.data -; do
	"${run_as[@]}" perf record -N -e cpu-clock:u -o $output true > stdout 2> stderr
	expect "Into $output" "0 0" "$? $(grep -c schedstat stderr)"
done

finish
