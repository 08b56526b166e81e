#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf opens no debug file for each process to unwind it

# shellcheck source=lib/user_stacks.sh
. "$(dirname "$0")/lib/user_stacks.sh"

strace -o /dev/null true 2> /dev/null || skip "there is no working strace"

# No file has a rule for this program's frames, so libdwfl looks for .debug_frame.
build pie gcc -fno-asynchronous-unwind-tables &&
	try objcopy --only-keep-debug -R .debug_frame prog prog.debug &&
	try objcopy --strip-all --add-gnu-debuglink=prog.debug prog || finish

opens() {
	record -N sh -c "$1"
	strace -f -o log -e trace=open,openat perf script --no-inline > output
	grep -qw leaf output && grep -v ENOENT log | grep -c prog.debug
}

once=$(opens ./prog)
expect "The debug file is read" 1 $((once > 0))
expect "Three processes open it as often as one" "$once" "$(opens './prog; ./prog; ./prog')"

build pie gcc -fno-asynchronous-unwind-tables
objcopy --only-keep-debug prog prog.debug
objcopy --strip-all --add-gnu-debuglink=prog.debug prog
record -N ./prog
expect_stack "A debug file with .debug_frame is used"

finish
