#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# --ignore-callees changes only the place of a sample

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

echo "$FAKE_KALLSYMS" > kallsyms
alpha=ffffffff81000110
beta=ffffffff81000210

fake_record "$FAKE_KERNEL" "comm 1 one" "comm 2 two" "stack 1 k $alpha $beta" \
	"stack 2 k $alpha $beta"
expect "A filter" "1 [k] beta" \
	"$(rows --kallsyms kallsyms --ignore-callees beta --no-children -g graph,101,callee \
		-F sample,sym --comms one)"

perf record -q --no-bpf-event -o perf.data --latency -g -e cpu-clock:u -- \
	perf test -w noploop 2> stderr || skip "cannot record"
expect "The function that runs has most of the latency" yes \
	"$(rows --ignore-callees ^noploop$ --no-children -g graph,101,callee -F latency,sym |
		awk -v RS=, '/noploop/ { sum += $1 } END { print (sum > 50 ? "yes" : sum + 0) }')"

finish
