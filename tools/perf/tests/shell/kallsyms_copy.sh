#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: only a usable copy of the right kernel is cached

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

need_kernel_samples
need_hidden
copy=$(cache_entry "$live_id")/kallsyms

run_as=("${hidden[@]}")
record_kernel 2> /dev/null
run_as=()
expect "Nothing is cached while hidden" "" "$(head -n 1 "$copy" 2> /dev/null)"

mkdir -p "$(dirname "$copy")"
"${hidden[@]}" cat /proc/kallsyms > "$copy"
record_kernel
expect "A copy of zeros is replaced" "$(head -n 999 /proc/kallsyms | cksum)" \
	"$(head -n 999 "$copy" | cksum)"

finish
