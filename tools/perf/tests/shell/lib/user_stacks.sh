#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2034
#
# For the tests of user stacks: a program that spends its time at one place, and
# the stack that its source gives for that place. They run in an empty directory
# that is also $HOME, so each has a build-id cache of its own.

PATH=$(dirname "$(realpath -s "$(command -v perf)")"):$PATH
HOME=$(mktemp -d /tmp/__perf_test.stacks.XXXXX)
trap 'jobs -p | xargs -r kill; rm -rf "$HOME"' EXIT
trap 'exit 1' INT TERM
cd "$HOME" || exit 1
unset PERF_CONFIG DEBUGINFOD_URLS
exec < /dev/null
err=0
missing=

cat > leaf.h <<'END'
#define INLINE static inline __attribute__((always_inline))
#define CALLED __attribute__((noinline))
extern volatile long left;
INLINE void inner(void) { while (left--); }
INLINE void outer(void) { inner(); }
void leaf(void);
END
cat > leaf.c <<'END'
#include "leaf.h"
volatile long left;
CALLED void leaf(void)
{
	outer();
}
END
cat > main.c <<'END'
#include "leaf.h"
INLINE void wrapper(void)
{
	leaf();
	left = 0;
}
CALLED void middle(void)
{
	volatile char frame[FRAME];

	frame[0] = 0;
	wrapper();
}
int main(int argc, char **argv)
{
	left = argc > 1 ? 1L << 30 : 1L << 25;
	do
		middle();
	while (argc > 1 && (left = 1L << 30));
	return 0;
}
END
STACK="leaf middle main"
STACK_LINES="inner@leaf.h:4 outer@leaf.h:5 leaf@leaf.c:5"
STACK_LINES+=" wrapper@main.c:4 middle@main.c:12 main@main.c:18"

skip() {
	echo "Skipped: $1"
	exit 2
}

# A test that lacked a tool for some of its cases has not passed.
finish() {
	[ $err -ne 0 ] || [ -z "$missing" ] || skip "cannot$missing"
	exit $err
}

# expect WHAT WANTED GOT
expect() {
	if [ "$2" = "$3" ]; then
		echo "$1 [Success]"
	else
		echo "$1 [Failed: wanted '$2', got '$3']"
		err=1
	fi
}

# try COMMAND...: runs a tool that may be absent, or lack an option.
try() {
	"$@" 2> /dev/null && return
	missing+=" ($*)"
	return 1
}

# build KIND COMPILER [OPTION]...: makes ./prog. With an argument, that never ends.
# KIND is pie, no-pie, static, static-pie or shared.
build() {
	local kind=$1 cc=("$2" -O2 -g -fomit-frame-pointer "-Wl,--build-id" "-DFRAME=${frame:-24}")

	cc+=("${@:3}")
	rm -f prog libleaf.so ./*.debug
	case $kind in
	shared)
		try "${cc[@]}" -fPIC -shared leaf.c -o libleaf.so &&
			try "${cc[@]}" main.c -L. -lleaf "-Wl,-rpath,$HOME" -o prog
		;;
	*pie) try "${cc[@]}" -fPIE "-$kind" main.c leaf.c -o prog ;;
	*) try "${cc[@]}" "-$kind" main.c leaf.c -o prog ;;
	esac
}

record() {
	perf record -q --no-bpf-event -o perf.data -e cpu-clock:u -F 2000 --call-graph dwarf "$@"
}

# Prints each distinct stack of perf script's output that has the word $1, on one line.
distinct() {
	sed -E 's/^\t *[0-9a-f]+ //; s/ \(inlined\)//' | awk -v RS= '{ $1 = $1; print }' |
		grep -w "$1" | sort -u
}

# Prints the functions in the stacks through leaf(), without the C library's.
stacks() {
	perf script -i perf.data --no-inline -F ip,sym "$@" | distinct leaf |
		sed -E 's/ main .* _start$/ main _start/'
}

# Prints the frames and their lines in the stacks through inner(), up to main().
stack_lines() {
	perf script -i perf.data -F ip,sym,srcline "$@" | distinct inner |
		sed -E 's/([^ ]+) ([^ ]+)/\1@\2/g; s/( main@[^ ]+) .*/\1/' | sort -u
}

expect_stack() {
	expect "$1" "$STACK _start" "$(stacks "${@:2}")"
}

expect_lines() {
	expect "$1" "$STACK_LINES" "$(stack_lines "${@:2}")"
}

perf check feature -q libdw-dwarf-unwind || skip "perf is built without libdw"
command -v cc > /dev/null || skip "there is no C compiler"
record true 2> /dev/null || skip "cannot record user stacks"
