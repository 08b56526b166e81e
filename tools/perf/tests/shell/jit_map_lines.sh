#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Names in perf-PID.map are read whole

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

command -v python3 > /dev/null || skip "there is no python3"
map=/tmp/perf-$$.map
trap 'rm -rf "$HOME" $map' EXIT

python3 "$libdir/fake_kernel.py" record > perf.data << EOF
comm $$ jit
map $$ 10000 1000 //anon
stack $$ u 10008
stack $$ u 10018
EOF

# names TEXT: prints the names of the two samples, given that map.
names() {
	printf %b "$1" > $map
	perf script -G -F ip,sym 2> stderr | sed -E 's/^ *[0-9a-f]+ //' | paste -sd '|'
}

expect "Plain" "one|JS:two a.js:1" "$(names '10000 10 one\n10010 10 JS:two a.js:1\n')"
expect "CRLF" "one|two" "$(names '10000 10 one\r\n10010 10 two\r\n')"
expect "No last newline" "one|second" "$(names '10000 10 one\n10010 10 second')"
expect "Short names" "f|go" "$(names '10000 10 f\n10010 10 go\n')"
expect "Columns" "one|two" "$(names ' 0x10000   0x10   one \n\n10010\t10\ttwo\n')"
expect "Other lines" "one|[unknown]" "$(names '# note\n10000 10 one\n10010 10\n10010 face.js\n')"

finish
