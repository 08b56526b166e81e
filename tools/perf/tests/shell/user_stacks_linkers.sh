#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# User stacks unwind whatever linked the program

# shellcheck source=lib/user_stacks.sh
. "$(dirname "$0")/lib/user_stacks.sh"

for linker in bfd gold lld mold; do
	for kind in pie no-pie shared static static-pie; do
		[ $linker/$kind != gold/static-pie ] || continue
		build $kind cc -fuse-ld=$linker || continue
		record ./prog
		expect_stack "$linker, $kind"
	done
done

finish
