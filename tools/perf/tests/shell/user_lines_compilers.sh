#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Source lines and inlined frames, whatever compiled the program

# shellcheck source=lib/user_stacks.sh
. "$(dirname "$0")/lib/user_stacks.sh"

for compiler in gcc clang; do
	for options in -gdwarf-4 -gdwarf-5 -gsplit-dwarf -flto; do
		[ "$compiler $options" != "clang -flto" ] || options+=" -fuse-ld=lld"
		# shellcheck disable=SC2086
		build pie $compiler $options || continue
		record ./prog
		expect_lines "$compiler $options"
	done
done

for kind in no-pie shared static; do
	build $kind clang || continue
	record ./prog
	expect_lines "clang, $kind"
done

# Only gcc lists its units in .debug_aranges.
if try clang -O2 -g -fPIE -c leaf.c && try gcc -O2 -g -DFRAME=24 main.c leaf.o -o prog; then
	record ./prog
	expect_lines "Objects of gcc and of clang"
fi

finish
