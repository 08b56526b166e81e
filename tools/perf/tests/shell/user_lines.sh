#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Source lines and inlined frames of a small program

# shellcheck source=lib/user_stacks.sh
. "$(dirname "$0")/lib/user_stacks.sh"

for linker in bfd gold lld mold; do
	for kind in pie no-pie shared static; do
		build $kind gcc -fuse-ld=$linker || continue
		record ./prog
		expect_lines "$linker, $kind"
	done
done

build pie gcc && record ./prog
expect "The line in a report" leaf.h:4 \
	"$(perf report -i perf.data --stdio -q -g none --no-children -s sym,srcline |
		awk '{ print $NF; exit }')"

finish
