#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf report has one row for each address

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

# Junk callers from all over the address space, each of them twice.
$PYTHON - > events <<END
import random
random.seed(1)
for caller in sorted(random.getrandbits(64) for _ in range(200)) * 2:
    print("stack 1 u 10 %x" % caller)
END
fake_record "$(cat events)"
expect "No row is split" "200 0.50%" \
	"$(rows -g none -F overhead_children,sym | tr , '\n' | grep -v '0x0*10$' |
		awk '{ n[$1]++ } END { for (share in n) print n[share], share }')"
expect "Rows of equal weight are in the order of their addresses" "" \
	"$(rows -g none -F overhead_children,sym | tr , '\n' | tail -n +2 | LC_ALL=C sort -c 2>&1)"

finish
