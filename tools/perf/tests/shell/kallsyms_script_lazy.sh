#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: perf script loads no kernel symbol unless it shows one

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

echo "$FAKE_KALLSYMS" > kallsyms
fake_record "$FAKE_KERNEL" "sample ffffffff81000110"

loads() {
	perf script -v -i perf.data --kallsyms kallsyms "$@" 2>&1 | grep -c "Using kallsyms for"
}

expect "No symbols shown" 0 "$(loads -F tid,time)"
expect "Symbols shown" 1 "$(loads -F ip,sym)"
expect "A filter by symbol" 1 \
	"$(perf script -i perf.data --kallsyms kallsyms -F tid -S alpha | wc -l)"

finish
