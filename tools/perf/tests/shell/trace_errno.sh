#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf trace names the error of a syscall (exclusive)

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

export LC_ALL=C
perf trace -o /dev/null true 2> stderr || skip "cannot run perf trace"

# result DIRECTORY: prints how mkdir() ends.
result() {
	perf trace -e 'mkdir*' -o trace mkdir "$1" 2> stderr
	sed -n 's/.* = //p' trace
}

expect "ENOENT" "-1 ENOENT (No such file or directory)" "$(result no/such)"
expect "EEXIST" "-1 EEXIST (File exists)" "$(result .)"

finish
