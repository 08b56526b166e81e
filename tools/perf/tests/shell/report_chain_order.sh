#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The order of callers with equal weight does not depend on memory

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

maps=()
stacks=()
for n in 1 2 3 4 5 6; do
	maps+=("map 1 ${n}000 1000 /no/lib$n")
	stacks+=("stack 1 u 10 ${n}010")
done

callers() {
	rows --no-children -s sym -g folded,0,callee,count
}

fake_record "${maps[@]}" "${stacks[@]}"
wanted=$(callers)
expect "All callers are there" 6 "$(grep -o ';' <<< "$wanted" | wc -l)"

fake_record "$(printf '%s\n' "${maps[@]}" | tac)" "${stacks[@]}"
expect "The dsos are allocated in another order" "$wanted" "$(callers)"

finish
