#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: one line at the end counts the unresolved addresses and says why

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

echo "$FAKE_KALLSYMS" > kallsyms
known="sample ffffffff81000110"

fake_record "$FAKE_KERNEL" "$known"
expect "A known address" "alpha+0x10" "$(names --kallsyms kallsyms; cat stderr)"

fake_record "$FAKE_KERNEL" "sample ffffffffc0000010" "sample ffffffffc0000020"
expect "Outside all maps" "[unknown] [unknown]" "$(names --kallsyms kallsyms)"
expect_warning "Its warning" "2 kernel addresses are unresolved: .*ffffffffc0000010"

fake_record "$FAKE_KERNEL" "sample ffffffffc0000010 ffffffff81000110 ffffffffc0000030"
perf script -F ip,sym --kallsyms kallsyms > stdout 2> stderr
expect_warning "A sample and a caller" "2 kernel addresses"

mapfile -t many < <(yes "$known" | head -n 1000)
fake_record "$FAKE_KERNEL" "${many[@]}" "sample ffffffffc0000010"
names --kallsyms kallsyms > stdout
expect "One in a thousand, with no remedy" "" "$(cat stderr)"

fake_record "$FAKE_KERNEL" "module [gone] ffffffffc0000000 1000" "${many[@]}" \
	"sample ffffffffc0000010"
names --kallsyms kallsyms > stdout
expect_warning "A module without symbols" '1 kernel address is .* module \[gone]'

fake_record "$known"
expect "No kernel map" "[unknown]" "$(names)"
expect_warning "Its warning" restricted
perf report --stdio > stdout 2> stderr
expect "perf report says it once" 1 "$(grep -c restricted stderr)"

fake_record "$FAKE_KERNEL" "sample ffffffff81000010" "sample ffffffff81000210"
head -n 3 kallsyms > short
expect "A file that is cut short" "_stext+0x10 [unknown]" "$(names --kallsyms short)"
expect_warning "Its warning" "short is cut short"
grep -v ' _text' kallsyms > no_text
expect "A file without the reference" "[unknown] [unknown]" "$(names --kallsyms no_text)"
expect_warning "Its warning" "no_text lacks _text"

if [[ $(live_address _text) == *[1-9a-f]* ]]; then
	names > stdout
	expect_warning "Another kernel" "another kernel, build id $FAKE_ID"
	fake_record "${FAKE_KERNEL% *}" "$known"
	names > stdout
	expect_warning "No build id" "has no build id"
fi

finish
