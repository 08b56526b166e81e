#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf opens no debug file for each process to unwind it

# shellcheck source=lib/user_stacks.sh
. "$(dirname "$0")/lib/user_stacks.sh"

strace -o /dev/null true 2> /dev/null || skip "there is no working strace"

# split [OPTION]...: builds ./prog without .eh_frame, and moves its debug information out.
split() {
	build pie gcc -fno-asynchronous-unwind-tables || finish
	try objcopy --only-keep-debug "$@" ./prog ./prog.debug || finish
	objcopy --strip-all --add-gnu-debuglink=prog.debug prog
}

opens() {
	record -N sh -c "$1"
	strace -f -o log -e trace=open,openat perf script --no-inline > output
	grep -qw leaf output && grep -v ENOENT log | grep -c prog.debug
}

split -R .debug_frame
once=$(opens ./prog)
expect "The debug file is read" 1 $((once > 0))
expect "Three processes open it as often as one" "$once" "$(opens './prog; ./prog; ./prog')"

split
record -N ./prog
expect_stack "A debug file with .debug_frame is used"

finish
