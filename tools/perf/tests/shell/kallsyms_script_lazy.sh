#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: perf script loads no kernel symbol unless it shows one

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

need_kernel_samples
need_strace
record_kernel -B

script() {
	perf script -i perf.data "$@"
}

expect "Passes with no symbols shown" 0 "$(passes perf script -i perf.data -F tid,time)"
expect "Passes with symbols shown" 1 "$(passes perf script -i perf.data -F ip,sym)"

read -r count symbol < <(script -F ip,sym | awk '{ print $2 }' | sort | uniq -c | sort -rn)
expect "A filter by symbol" "$count" "$(script -F tid -S "$symbol" | wc -l)"

finish
