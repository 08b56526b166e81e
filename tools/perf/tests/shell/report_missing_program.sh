#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# report and script point to perf archive for a program that is not here

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

command -v bzip2 > /dev/null || skip "perf archive needs bzip2"
echo 'int main(void) { for (volatile int i = 0; i < 50000000; i++); }' > spin.c
cc -Wl,--build-id spin.c -o spin 2> stderr || skip "cannot compile a program"
perf record -q -o perf.data -e cpu-clock:u ./spin 2> stderr || skip "not allowed to record"

# advice COMMAND...: prints the file that the command says to fetch with perf archive.
advice() {
	perf "$@" 2>&1 > stdout |
		sed -n 's|.*recorded build of .*/\([^ ]*\)\. Run perf archive.*|\1|p'
}

perf archive > stdout 2> stderr
rm -r .debug
strip spin
expect "A stripped program is not missing" "" "$(advice report --stdio)"
rm spin
expect "report" spin "$(advice report --stdio)"
expect "script" spin "$(advice script)"
expect "With -q" "" "$(advice report -q --stdio)"
perf archive --unpack perf.data.tar.bz2 > stdout 2> stderr
expect "After following the advice" "" "$(advice report --stdio)"
expect "The name is back" main "$(grep -ow main stdout)"

finish
