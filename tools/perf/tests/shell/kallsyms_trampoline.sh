#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: a BPF trampoline does not claim the filter behind it

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

echo "$FAKE_KALLSYMS" > kallsyms

# trampoline RELEASE ADDRESS LENGTH: prints the names at 0xb8 and 0x140 into it.
trampoline() {
	fake_record "$FAKE_KERNEL" "arch x86_64" "release $1" "load $2 $3 bpf_trampoline_1" \
		"sample $(printf %x $((0x$2 + 0xb8)))" "sample $(printf %x $((0x$2 + 0x140)))"
	names --kallsyms kallsyms
}

expect "The kernel's claim of a page" "bpf_trampoline_1+0xb8 [unknown]" \
	"$(trampoline 6.12.0 ffffffffc0000000 1000)"
expect "A real length" "bpf_trampoline_1+0xb8 bpf_trampoline_1+0x140" \
	"$(trampoline 6.12.0 ffffffffc0000040 180)"
expect "A kernel that gives it a page" "bpf_trampoline_1+0xb8 bpf_trampoline_1+0x140" \
	"$(trampoline 6.1.0 ffffffffc0000000 1000)"

finish
