#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: a good recording, reported while addresses are hidden

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

need_kernel_samples
need_hidden

record_kernel
fake_record "$live_kernel" "sample $(printf %x $((0x$(live_address schedule) + 1)))"
visible=$(names)
[[ $visible == *+0x1 ]] || expect "While visible" "schedule+0x1" "$visible"

run_as=("${hidden[@]}")
expect "From the cache" "$visible" "$(names)"
expect "No warning" "" "$(cat stderr)"

rm -r .debug
names > stdout
[ "$(cat stdout)" != "$visible" ] || skip "a vmlinux is installed"
expect "Without a cache" "[unknown]" "$(cat stdout)"

finish
