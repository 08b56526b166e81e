#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: an unresolved kernel address gets one warning

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

echo "$FAKE_KALLSYMS" > kallsyms

fake_record "$FAKE_KERNEL" "sample ffffffff81000110"
expect "A known address" "alpha+0x10" "$(names --kallsyms kallsyms)"
expect "No warning" "" "$(cat stderr)"

fake_record "$FAKE_KERNEL" "sample ffffffffc0000010" "sample ffffffffc0000020"
expect "Outside all maps" "[unknown] [unknown]" "$(names --kallsyms kallsyms)"
expect_warning "Warning for the address" ffffffffc0000010

fake_record "$FAKE_KERNEL" "sample ffffffff81000110 ffffffffc0000030"
perf script -F ip,sym --kallsyms kallsyms > /dev/null 2> stderr
expect_warning "Warning for a caller" ffffffffc0000030

fake_record "$FAKE_KERNEL" "module [gone] ffffffffc0000000 1000" \
	"sample ffffffffc0000010" "sample ffffffffc0000020"
expect "A module without symbols" "[unknown] [unknown]" "$(names --kallsyms kallsyms)"
expect_warning "Warning for the module" 'module \[gone]'

fake_record "sample ffffffff81000110"
expect "No kernel map" "[unknown]" "$(names)"
expect_warning "Warning from script" restricted
perf report --stdio > /dev/null 2> stderr
expect_warning "Warning from report" restricted

finish
