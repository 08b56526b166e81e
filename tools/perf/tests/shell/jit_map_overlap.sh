#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The later entry in perf-PID.map wins

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

command -v python3 > /dev/null || skip "there is no python3"
map=/tmp/perf-$$.map
trap 'rm -rf "$HOME" $map' EXIT

# A sample at each of 1000 to 1007.
{
	echo "comm $$ jit"
	echo "map $$ 1000 1000 //anon"
	printf "stack $$ u 100%d\n" {0..7}
} | python3 "$libdir/fake_kernel.py" record > perf.data

# names LINE...: prints the first letter of each sample's name, given that map.
names() {
	printf '%s_name\n' "$@" > $map
	perf script -G -F ip,sym 2> stderr |
		awk '{ printf "%s", $2 == "[unknown]" ? "-" : substr($2, 1, 1) }'
}

expect "Side by side" -aabb--- "$(names '1003 2 b' '1001 2 a')"
expect "The same place" cccc---- "$(names '1000 4 a' '1000 4 b' '1000 4 c')"
expect "Over the head" bbbbaa-- "$(names '1002 4 a' '1000 4 b')"
expect "Over the tail" aabbbb-- "$(names '1000 4 a' '1002 4 b')"
expect "In the middle" aabbacaa "$(names '1000 8 a' '1002 2 b' '1005 1 c')"
expect "Over several" aeeeeeed "$(names '1000 2 a' '1002 2 b' '1004 2 c' '1006 2 d' '1001 6 e')"
expect "No size" aaba-c-- "$(names '1001 0 d' '1000 4 a' '1002 0 b' '1005 0 c')"
expect "Past the last address" aaaa---- "$(names '1000 4 a' '1002 ffffffffffffffff b')"

finish
