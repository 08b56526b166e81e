#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: BPF trampolines of one size get a row each

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

echo "$FAKE_KALLSYMS" > kallsyms
fake_record "$FAKE_KERNEL" \
	"load ffffffffc0000000 1000 bpf_trampoline_1" "sample ffffffffc0000008" \
	"load ffffffffc0001000 1000 bpf_trampoline_2" "sample ffffffffc0001008"

expect "With -v" "bpf_trampoline_1 bpf_trampoline_2" \
	"$(perf report -v --stdio -g none --no-children -s sym --kallsyms kallsyms 2> stderr |
		grep -o 'bpf_trampoline_.' | sort -u | paste -sd ' ')"

finish
