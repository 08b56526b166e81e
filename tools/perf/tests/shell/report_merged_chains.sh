#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Call chains keep their names and counts when entries merge

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

echo "$FAKE_KALLSYMS" > kallsyms
alpha=ffffffff81000110
beta=ffffffff81000210

fake_record "$FAKE_KERNEL" "sample $alpha $beta" "sample $alpha $beta" "sample $alpha $beta"
expect "In a hierarchy" "3 alpha;beta" \
	"$(rows --kallsyms kallsyms --hierarchy -s dso,sym -g folded,callee,count | cut -d , -f 3)"

finish
