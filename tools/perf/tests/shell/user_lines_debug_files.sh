#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# User stacks and lines, with separate or compressed debug information

# shellcheck source=lib/user_stacks.sh
. "$(dirname "$0")/lib/user_stacks.sh"

for kind in pie no-pie static; do
	for linker in bfd lld; do
		build $kind gcc -fuse-ld=$linker || continue
		objcopy --only-keep-debug --compress-debug-sections ./prog ./prog.debug
		objcopy --strip-all --add-gnu-debuglink=prog.debug prog
		record ./prog
		expect_stack "$linker, $kind, stripped: the stack"
		expect_lines "$linker, $kind, stripped: the lines"
	done
done

for method in zlib zlib-gnu zstd; do
	build pie gcc "-DFRAME=$((24 + ${#method}))" -w || continue
	try objcopy --compress-debug-sections=$method prog || continue
	record ./prog
	expect_lines "Compressed with $method"
done

if build pie gcc -fno-asynchronous-unwind-tables; then
	record ./prog
	expect_stack "With .debug_frame only"
fi

finish
