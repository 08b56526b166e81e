#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: perf script loads no kernel symbol unless it shows one

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

need_kernel_samples
cat /proc/kallsyms > kallsyms

script() {
	perf script -i perf.data --kallsyms kallsyms "$@"
}

loads() {
	script -v "$@" 2>&1 | grep -c "Using kallsyms for"
}

expect "No symbols shown" 0 "$(loads -F tid,time)"
expect "Symbols shown" 1 "$(loads -F ip,sym)"

read -r count symbol < <(script -F ip,sym | awk '{ print $2 }' | sort | uniq -c | sort -rn)
expect "A filter by symbol" "$count" "$(script -F tid -S "$symbol" | wc -l)"

finish
