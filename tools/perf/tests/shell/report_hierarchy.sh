#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf report --hierarchy of call chains is in order of overhead

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

command -v python3 > /dev/null || skip "there is no python3"
map=/tmp/perf-$$.map
trap 'rm -rf "$HOME" $map' EXIT

printf '%s\n' "10 1 main" "11 1 hot" "12 1 cold" > $map
python3 "$libdir/fake_kernel.py" record > perf.data << EOF
comm $$ app
map $$ 0 1000 //anon
stack $$ u 11 10
stack $$ u 11 10
stack $$ u 11 10
stack $$ u 12 10
EOF

expect "The rows" "100.00% app 75.00% [.] hot 25.00% [.] cold" \
	"$(perf report --stdio -q --hierarchy -g none -s comm,sym 2> stderr | xargs)"

finish
