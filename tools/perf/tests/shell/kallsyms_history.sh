#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: the history says which code was where at what time

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

printf '%s\n' "$FAKE_KALLSYMS" \
	$'ffffffffc0000000 t old_read\t[old]' $'ffffffffc0100000 t new_read\t[new]' > kallsyms
at="ffffffffc0000000 1000"
hit="sample ffffffffc0000010"
start=("$FAKE_KERNEL" "arch x86_64" "module [old] $at")
unload="change unload [old] $at"
load="change load [new] $at"
flush=("round" "round")

# check WHAT WANTED LINE...
check() {
	fake_record "${start[@]}" "${@:3}"
	expect "$1" "$2" "$(names --kallsyms kallsyms)"
}

check "A module replaces another" "old_read+0x10 [unknown] new_read+0x10" \
	"$hit" "$unload" "$hit" "$load" "$hit"
check "The changes come first in the file" "old_read+0x10 [unknown] new_read+0x10" \
	"time 30000" "$load" "time 20000" "$unload" \
	"time 10000" "$hit" "time 28000" "$hit" "time 40000" "$hit"
check "A sample comes after later ones" "new_read+0x10 [unknown] new_read+0x10" \
	"time 20000" "$unload" "$load" "$hit" "${flush[@]}" \
	"time 10000" "$hit" "${flush[@]}" "time 30000" "$hit"

check "By rounds, an unload follows the samples of its round" "old_read+0x10 [unknown]" \
	untimed "$unload" "$hit" round "$hit"
check "A load precedes them" "new_read+0x10" untimed "$unload" round "$load" "$hit"
check "With both they are in doubt" "old_read+0x10 [unknown] new_read+0x10" \
	untimed "$hit" round "$unload" "$load" "$hit" round "$hit"

start=("$FAKE_KERNEL" "arch x86_64")
claim="load ffffffffc0200000 1000 bpf_trampoline_1"
forget="change forget bpf_trampoline_ 0 0"
far="sample ffffffffc0200138"
check "An event that proves nothing is forgotten" "[unknown]" \
	"$claim" "$forget" "sample ffffffffc0200010"
check "The history has the size" "bpf_trampoline_1+0x138" \
	"change load bpf_trampoline_1 ffffffffc0200000 140" "$claim" "$forget" "$far"

check "A loss" "alpha+0x10 [unknown]" "sample ffffffff81000110" "change loss-begins - 0 0" "$far"
expect_warning "The warning has its cause" "faster than perf could follow"

expect "perf inject --aslr leaves the real addresses out" 0 \
	"$(perf inject --aslr -i perf.data -o - 2> stderr | grep -ac KHIS)"

finish
