#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: maps that wrap around are refused

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

echo "$FAKE_KALLSYMS" > kallsyms

fake_record "$FAKE_KERNEL" "module [n] fffffffffffff000 8000000000000000" \
	"module [m] ffffffffa0001000 8000000000000000" "unload ffffffff81000100 1 [n]" \
	"sample ffffffff81000110" "sample ffffffffa0001010"
expect "Modules" "([kernel.kallsyms]) ([unknown])" \
	"$(perf script -G -F ip,dso --kallsyms kallsyms 2> stderr | awk '{ print $2 }' | xargs)"

fake_record "module [n] fffffffffffff000 8000000000000000" \
	"module [m] ffffffffa0001000 8000000000000000" "unload ffffffff81000100 1 [n]" \
	"sample ffffffffa0001010"
expect "Modules and no kernel" "[unknown]" "$(names --kallsyms kallsyms)"

fake_record "module [m] ffffffffa0001000 1000" "kernel ffffffff81000000 8000000000000000" \
	"load ffffffffc0000000 40 bpf_prog_0_a" "sample ffffffff81000110" "sample ffffffffc0000008"
expect "The kernel" "alpha+0x10 bpf_prog_0_a+0x8" "$(names --kallsyms kallsyms)"

finish
