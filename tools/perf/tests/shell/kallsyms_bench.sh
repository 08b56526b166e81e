#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: perf bench internals kallsyms-parse

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

printf '%s\n' "ffffffff81000000 T _text" "ffffffff81000300 T _etext" > kallsyms

# steps [OPTION]...: prints the first two things that the benchmark timed.
steps() {
	perf bench internals kallsyms-parse "$@" > stdout 2> stderr || echo -n "failed"
	sed -nE 's/^  Average (.*) took: [0-9.]+ ms .*/\1/p' stdout | head -n 2 | paste -sd ' '
}

expect "A file" "kallsyms__parse machine__create_kernel_maps" "$(steps -i 2 -f kallsyms)"
expect "No iterations" failed "$(steps -i 0)"
expect "No file" failed "$(steps -i 1 -f missing)"

finish
