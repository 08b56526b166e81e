#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: inject loads the kernel maps for --itrace only

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

echo "$FAKE_KALLSYMS" > kallsyms
fake_record "$FAKE_KERNEL" "sample ffffffff81000110"

loads() {
	perf inject -v -b --kallsyms kallsyms -i perf.data -o injected.data "$@" 2>&1 |
		grep -c "Using kallsyms for symbols"
}

expect "Without --itrace" 0 "$(loads)"
expect "With --itrace" 1 "$(loads --itrace)"

finish
