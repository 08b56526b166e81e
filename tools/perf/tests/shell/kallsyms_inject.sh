#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: perf inject loads the kernel's symbols for --itrace only

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

need_kernel_samples
need_strace
record_kernel -B

inject() {
	rm -rf .debug
	passes perf inject -b -i perf.data -o injected.data "$@"
}

expect "Passes without --itrace" 0 "$(inject)"
expect "Passes with --itrace" 1 "$(inject --itrace)"

finish
