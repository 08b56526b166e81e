#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: perf kallsyms takes an address

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

need_live_kernel

want=$(perf kallsyms schedule)
inside=$(printf %x $((0x$(live_address schedule) + 1)))
expect "In hex" "$want" "$(perf kallsyms "$inside")"
expect "With 0x" "$want" "$(perf kallsyms "0x$inside")"
expect "Outside the kernel" "1000: not found" "$(perf kallsyms 1000)"

finish
