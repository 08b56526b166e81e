#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: perf kallsyms shows every symbol of a name

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

need_live_kernel

name=$(awk '$2 == "t" && NF == 3 && ++count[$3] == 3 { print $3; exit }' /proc/kallsyms)
[ -n "$name" ] || skip "the kernel has no three functions of one name"

expect "$name" \
	"$(awk -v name="$name" '$3 == name && $2 ~ /[tTwWdDbB]/ { print "0x" $1 }' /proc/kallsyms |
		sort -u)" \
	"$(perf kallsyms "$name" | awk '{ sub(/-.*/, "", $4); print $4 }' | sort -u)"

finish
