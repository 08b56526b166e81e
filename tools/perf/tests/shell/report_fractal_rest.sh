#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The rest of a fractal call graph is no inlined function

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

echo "$FAKE_KALLSYMS" > kallsyms
fake_record "$FAKE_KERNEL" "sample ffffffff81000110 ffffffff81000210" "sample ffffffff81000110"

# glibc fills what malloc() returns with the inverse of this byte.
expect "With no zeros on the heap" "--50.00%--[...]" \
	"$(GLIBC_TUNABLES=glibc.malloc.perturb=1:glibc.malloc.tcache_count=0 \
		rows --kallsyms kallsyms --no-children -g fractal,0,callee | sed 's/.*,//')"

finish
