#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: perf inject loads the kernel's symbols for --itrace only

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

need_kernel_samples
cat /proc/kallsyms > kallsyms

loads() {
	perf inject -v -b --kallsyms kallsyms -i perf.data -o injected.data "$@" 2>&1 |
		grep -c "Using kallsyms for symbols"
}

expect "Without --itrace" 0 "$(loads)"
expect "With --itrace" 1 "$(loads --itrace)"

finish
