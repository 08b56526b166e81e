#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: recorded trampolines keep their names with kcore

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

printf '%s\n' "$FAKE_KALLSYMS" $'ffffffffc0000000 t bpf_prog_0_since\t[bpf]' > kallsyms
fake_kcore ffffffff81000000 1000 ffffffffc0000000 4000

fake_record "$FAKE_KERNEL" \
	"load ffffffffc0000040 1000 bpf_trampoline_1" \
	"load ffffffffc0002000 100 ftrace_trampoline" \
	"sample ffffffff81000110" "sample ffffffffc0000048" "sample ffffffffc0002008"
expect "Gone since the record" "alpha+0x10 bpf_trampoline_1+0x8 ftrace_trampoline+0x8" \
	"$(names --kallsyms ./kallsyms)"

fake_record "$FAKE_KERNEL" "load ffffffffc0000000 40 bpf_prog_0_since" \
	"sample ffffffff81000110" "sample ffffffffc0000008" "sample ffffffffc0000048"
expect "Past the end of a program" "alpha+0x10 bpf_prog_0_since+0x8 [unknown]" \
	"$(names --kallsyms ./kallsyms)"

finish
