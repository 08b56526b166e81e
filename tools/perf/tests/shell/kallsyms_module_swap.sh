#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: a module that takes the addresses of another

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

printf '%s\n' "$FAKE_KALLSYMS" \
	$'ffffffffc0000000 t old_read\t[old]' $'ffffffffc0100000 t new_read\t[new]' > kallsyms
before=("$FAKE_KERNEL" "module [old] ffffffffc0000000 4000" "sample ffffffffc0000010")

fake_record "${before[@]}" "unload ffffffffc0000000 4000 [old]" "sample ffffffffc0000010"
expect "Unloaded" "old_read+0x10 [unknown]" "$(names --kallsyms kallsyms)"
expect_warning "The warning" unresolved

for start in ffffffffc0000000 ffffffffc0001000; do
	fake_record "${before[@]}" "module [new] $start 4000" "sample ${start%000}010"
	expect "Replaced at $start" "old_read+0x10 [new]" \
		"$(names --kallsyms kallsyms | cut -d ' ' -f 1) $(
			perf script -i perf.data -G -F ip,dso --kallsyms kallsyms 2> stderr |
				sed -n '2s/.*(\(.*\))/\1/p')"
done

finish
