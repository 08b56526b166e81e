#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: BPF programs and trampolines keep to their own addresses

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

echo "$FAKE_KALLSYMS" > kallsyms

prog="load ffffffffc0000100 50 bpf_prog_0_a"
declare -A load=(
	[first]="load ffffffffc0000040 1000 bpf_trampoline_1"
	[prog]=$prog
	[second]="load ffffffffc0000180 1000 bpf_trampoline_2"
)
samples=("sample ffffffffc0000048" "sample ffffffffc0000108" "sample ffffffffc0000188")
want="bpf_trampoline_1+0x8 bpf_prog_0_a+0x8 bpf_trampoline_2+0x8"

all_orders() {
	local order a b c

	for order in first,prog,second first,second,prog prog,first,second \
		prog,second,first second,first,prog second,prog,first; do
		IFS=, read -r a b c <<< "$order"
		fake_record "$FAKE_KERNEL" "sample ffffffff81000110" \
			"${load[$a]}" "${load[$b]}" "${load[$c]}" \
			"${samples[@]}" "un$prog" "sample ffffffffc0000108" "${samples[2]}"
		expect "$order, $1" "alpha+0x10 $want [unknown] bpf_trampoline_2+0x8" \
			"$(names --kallsyms ./kallsyms)"
	done
}

all_orders "no kcore"

fake_record "$FAKE_KERNEL" "module [mod] ffffffffbffff000 8000" "$prog" "${samples[1]}"
expect "Within the size of a module" "bpf_prog_0_a+0x8" "$(names --kallsyms ./kallsyms)"

# On powerpc, the slots of optimized kprobes are in the kernel's text.
fake_record "$FAKE_KERNEL" "load ffffffff81000180 40 kprobe_optinsn_page" \
	"sample ffffffff81000210" "unload ffffffff81000180 40 kprobe_optinsn_page" \
	"sample ffffffff81000010"
expect "Within the kernel's text" "beta+0x10 _stext+0x10" "$(names --kallsyms ./kallsyms)"

fake_kcore ffffffff81000000 1000 ffffffffc0000000 4000
all_orders "kcore"

if [ "$(uname -m)" = x86_64 ]; then
	fake_record "$FAKE_KERNEL" "sample ffffffff81000000" \
		"load ffffffffc0000008 1000 bpf_trampoline_1" "sample ffffffffc0000010"
	expect "A trampoline's code is read from kcore" "90 c3" \
		"$(perf script -G -F ip,insn --kallsyms ./kallsyms | awk '{ print $NF }' | xargs)"
fi

finish
