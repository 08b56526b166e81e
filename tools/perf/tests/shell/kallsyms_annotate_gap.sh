#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: annotate leaves out the padding after a function

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

[ "$(uname -m)" = x86_64 ] || skip "the made-up kcore holds x86-64 code"
command -v objdump > /dev/null || skip "no objdump"

kcore_dir="$HOME/.debug/[kernel.kcore]/$FAKE_ID/1"
mkdir -p "$kcore_dir"
(
	cd "$kcore_dir" || exit
	printf '%s\n' "ffffffff81000000 T _text" "ffffffff81000000 T before_gap" \
		"ffffffff81040000 T _etext" > kallsyms
	fake_kcore ffffffff81000000 41000
)
fake_record "kernel ffffffff81000000 40000 $FAKE_ID" "sample ffffffff81000004"

perf annotate --stdio -s before_gap > stdout 2> stderr
expect "All of the code" "16 1" "$(grep -cw nop stdout) $(grep -cwE 'retq?' stdout)"
expect "Little of the padding" 1 "$(($(grep -cw int3 stdout) < 32))"

finish
