#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf probe --line takes a range of lines

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

perf check feature -q dwarf || skip "perf is built without libdw"

cat > prog.c <<'END'
volatile int a, b, c;
int main(void)
{
	a++;
	b++;
	c++;
}
END
cc -g prog.c -o prog || skip "cannot compile"

# lines RANGE
lines() {
	perf probe -x ./prog -L "$1" 2> stderr | grep -o '[abc]++' | xargs
}

expect "A function and a count" "a++ b++" "$(lines main:2+2)"
expect "A file and an end" "b++ c++" "$(lines prog.c:5-6)"
expect "An end before the start" "" "$(lines prog.c:6-5)"

finish
