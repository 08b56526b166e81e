#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: perf bench internals kallsyms-parse

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

echo "$FAKE_KALLSYMS" > kallsyms

steps() {
	perf bench internals kallsyms-parse "$@" > stdout 2> stderr || echo -n "failed"
	sed -nE 's/^  Average (.*) took: [0-9.]+ ms .*/\1/p' stdout | paste -sd /
}

expect "A file" "kallsyms__parse/bare read/creating the kernel maps/loading the symbols/$(
	)1000 look-ups by address/1000 look-ups by name" "$(steps -i 2 -f kallsyms)"
expect "No iterations" failed "$(steps -i 0)"
expect "No file" failed "$(steps -i 1 -f missing)"

finish
