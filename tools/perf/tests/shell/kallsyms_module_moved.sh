#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: a module that is at another address now

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

[ "$(uname -m)" = x86_64 ] || skip "modules need not start with their text here"

fake_record "$FAKE_KERNEL" "module [mod] ffffffffc0100000 4000" "sample ffffffff81000110" \
	"sample ffffffffc0100018" "sample ffffffffc0101018" "sample ffffffffc0102018"

# text, then data: each is allocated on its own
for place in c0100000,c0110000 c0200000,c0208000 c00ff000,c0000000 c0101000,c0100000; do
	text=0xffffffff${place%,*}
	{
		echo "$FAKE_KALLSYMS"
		printf '%x t third\t[mod]\n' $((text + 0x2010))
		printf '%x d variable\t[mod]\n' $((0xffffffff${place#*,} + 0x14))
		printf '%x t first\t[mod]\n' $((text + 0x10))
		printf '%x T second\t[mod]\n' $((text + 0x1010))
	} > kallsyms
	expect "Now at $place" "alpha+0x10 first+0x8 second+0x8 third+0x8" \
		"$(names --kallsyms kallsyms)"
done

finish
