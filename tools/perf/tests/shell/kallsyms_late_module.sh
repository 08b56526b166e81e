#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: a module that was loaded during the record

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

[ "$(uname -m)" = x86_64 ] || skip "modules need not start with their text here"

printf '%s\n' "$FAKE_KALLSYMS" \
	$'ffffffffc0100000 t new_read\t[new]' \
	$'ffffffffc0101000 t new_write\t[new]' \
	$'ffffffffc0000000 t old_read\t[old]' \
	$'ffffffffc0080000 t freed_init\t[new]' > kallsyms
echo "old 16384 0 - Live 0xffffffffc0000000" > modules

fake_record "$FAKE_KERNEL" "module [old] ffffffffc0000000 4000" "sample ffffffff81000110" \
	"unload ffffffffc0000000 4000 [old]" \
	"module [new] ffffffffc0000000 4000" "sample ffffffffc0000010" \
	"unload ffffffffc0000000 4000 [new]" \
	"module [new] ffffffffc0002000 4000" "sample ffffffffc0003010"
want="alpha+0x10 new_read+0x10 new_write+0x10"

expect "No kcore" "$want" "$(names --kallsyms ./kallsyms)"
fake_kcore ffffffff81000000 1000 ffffffffc0000000 8000
expect "kcore" "$want" "$(names --kallsyms ./kallsyms)"

finish
