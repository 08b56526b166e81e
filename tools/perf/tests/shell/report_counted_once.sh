#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A sample counts once for each function in its call chain

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

echo "$FAKE_KALLSYMS" > kallsyms
alpha=ffffffff81000110
beta=ffffffff81000210

fake_record "$FAKE_KERNEL" "sample $alpha $beta $alpha $beta"
for key in sym time socket; do
	expect "By $key" "100.00% alpha,100.00% beta" \
		"$(rows --kallsyms kallsyms -g none -s $key,sym --time-quantum 1us | tr , '\n' |
			awk '{ print $1, $NF }' | sort | paste -sd ,)"
done

finish
