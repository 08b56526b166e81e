#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: a named file gives names to ftrace and kprobe pages

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

printf '%s\n' "$FAKE_KALLSYMS" \
	$'ffffffffc0001000 t ftrace_trampoline\t[__builtin__ftrace]' \
	$'ffffffffc0003000 t kprobe_insn_page\t[__builtin__kprobes]' \
	$'ffffffffc0200010 t bpf_prog_0_since\t[bpf]' > kallsyms
samples=("sample ffffffffc0001008" "sample ffffffffc0002008" "sample ffffffffc0003008"
	"sample ffffffffc0200018" "sample ffffffffc0200088")

fake_record "$FAKE_KERNEL" "module [mod] ffffffffc0000000 8000" "${samples[@]}"
expect "No further than each is known to go" \
	"ftrace_trampoline+0x8 [unknown] kprobe_insn_page+0x8 bpf_prog_0_since+0x8 [unknown]" \
	"$(names --kallsyms kallsyms)"

fake_record "$FAKE_KERNEL" "load ffffffffc0200000 100 bpf_prog_0_then" "${samples[@]:3}"
expect "The recording's events come first" "bpf_prog_0_then+0x18 bpf_prog_0_then+0x88" \
	"$(names --kallsyms kallsyms)"

copy=$(cache_entry "$FAKE_ID")/kallsyms
mkdir -p "$(dirname "$copy")"
cp kallsyms "$copy"
fake_record "$FAKE_KERNEL" "${samples[0]}"
expect "A file that the user did not name" "[unknown]" "$(names)"

finish
