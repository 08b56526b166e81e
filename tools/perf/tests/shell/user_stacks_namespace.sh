#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# User stacks and lines come from the process's mount namespace

# shellcheck source=lib/user_stacks.sh
. "$(dirname "$0")/lib/user_stacks.sh"

unshare -m true 2> /dev/null || skip "cannot make a mount namespace"

build pie cc || finish
mv prog inside
sed -i '1s/^/\n/' leaf.c main.c
frame=600 build pie cc

unshare -m sh -c 'mount --bind inside prog && exec ./prog forever' &
until [ "$(cat "/proc/$!/comm")" = prog ]; do
	kill -0 $! || exit 1
done

record -N -p $! sleep 0.1
expect_stack "The stack, while the process lives"
expect_lines "The lines, while the process lives"

record -p $! sleep 0.1
kill $!
wait
expect_stack "The stack, from the cache"
expect_lines "The lines, from the cache"

rm -r .debug
expect "No lines from the other file" "" \
	"$(perf script -i perf.data -F ip,sym,srcline | grep '\.[ch]:' | sort -u)"

finish
