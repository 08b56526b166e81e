#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: perf kallsyms finds every alias

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

need_live_kernel

# Functions with a unique name that are followed by another at the same address.
aliases=$(awk 'NF == 3 && $2 ~ /^[TW]$/ {
		count[$3]++
		if ($1 "" == address)
			alias[name] = address
		address = $1 ""
		name = $3
	} END {
		for (name in alias)
			if (count[name] == 1)
				print name ": 0x" alias[name]
	}' /proc/kallsyms | sort | head -n 50)
[ -n "$aliases" ] || skip "the kernel has no aliases"

mapfile -t wanted < <(cut -d : -f 1 <<< "$aliases")
expect "${#wanted[@]} aliases" "$aliases" \
	"$(perf kallsyms "${wanted[@]}" | awk '{ sub(/-.*/, "", $4); print $1, $4 }')"

finish
