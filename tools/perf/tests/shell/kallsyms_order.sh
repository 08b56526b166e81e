#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: names do not depend on the order of samples

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

printf '%s\n' "$FAKE_KALLSYMS" \
	"ffffffff81800000 t late_text" \
	$'ffffffffc0000000 t lowest\t[mod]' \
	$'ffffffffc0000100 t highest\t[mod]' > kallsyms
echo "mod 4096 0 - Live 0xffffffffc0000000" > modules

declare -A ip=([alpha]=ffffffff81000110 [late_text]=ffffffff81800010
	[lowest]=ffffffffc0000010 [highest]=ffffffffc0000110)

each_first() {
	local first

	for first in "${!ip[@]}"; do
		fake_record "$FAKE_KERNEL" "module [mod] ffffffffc0000000 1000" \
			"sample ${ip[$first]}" "sample ${ip[alpha]}" "sample ${ip[lowest]}"
		expect "$first first, $1" "$first+0x10 alpha+0x10 lowest+0x10" \
			"$(names --kallsyms ./kallsyms)"
	done
}

each_first "no kcore"
fake_kcore ffffffff81000000 801000 ffffffffc0000000 4000
each_first "kcore"

finish
