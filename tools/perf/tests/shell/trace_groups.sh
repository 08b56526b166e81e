#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf trace finds its groups of syscalls (exclusive)

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

perf trace -o /dev/null true 2> stderr || skip "cannot run perf trace"

# Unless perf is installed, put it in a build directory as make O= leaves it.
if [ -d "$libdir/../../../trace" ]; then
	cp "$(command -v perf)" .
	ln -s "$libdir/../../.." source
	PATH=$HOME:$PATH
fi

# calls EXPRESSION: prints which of two syscalls are shown.
calls() {
	rm -f trace
	perf trace -e "$1" -o trace cat /dev/null 2> stderr
	grep -owE 'openat|close' trace | sort -u | xargs
}

expect "file" openat "$(calls file)"
expect "string" openat "$(calls string)"
expect "With a syscall" "close openat" "$(calls file,close)"
expect "Negated" close "$(calls '!file')"

finish
