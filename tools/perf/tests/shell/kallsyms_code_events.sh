#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: the loads and unloads that older versions wrote as MMAP2 events

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

printf '%s\n' "$FAKE_KALLSYMS" \
	$'ffffffffc0000000 t old_read\t[old]' $'ffffffffc0100000 t new_read\t[new]' > kallsyms
at="ffffffffc0000000 1000"
hit="sample ffffffffc0000010"

fake_record "$FAKE_KERNEL" "arch x86_64" "module [old] $at" "$hit" "mmap unload:[old] $at" "$hit" \
	"mmap load:[new] $at" "$hit"
want="old_read+0x10 [unknown] new_read+0x10"
expect "A module replaces another" "$want" "$(names --kallsyms kallsyms)"
perf inject --mmap2-buildids -i perf.data -o injected.data 2> stderr
expect "perf inject keeps them" 2 \
	"$(perf script -i injected.data -F ip --show-mmap-events 2> stderr | grep -c load:)"

claim="load $at bpf_trampoline_1"
size="mmap load:bpf_trampoline_1 ffffffffc0000000 140"
far=("sample ffffffffc0000138" "sample ffffffffc0000140")
want="bpf_trampoline_1+0x138 [unknown]"
fake_record "$FAKE_KERNEL" "$claim" "$size" "${far[@]}"
expect "A trampoline's size after the kernel's claim" "$want" "$(names --kallsyms kallsyms)"
fake_record "$FAKE_KERNEL" "$size" "$claim" "${far[@]}"
expect "The same before it" "$want" "$(names --kallsyms kallsyms)"

fake_record "$FAKE_KERNEL" "mmap load:bpf_prog_0_a $at" "$hit" "mmap lost: 0 0" "$hit"
expect "Lost events" "bpf_prog_0_a+0x10 [unknown]" "$(names --kallsyms <(echo "$FAKE_KALLSYMS"))"

finish
