#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: a file that does not fit the recording

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

samples=("sample ffffffff81000010" "sample ffffffff81000210")
fake_record "$FAKE_KERNEL" "${samples[@]}"

head -n 3 <<< "$FAKE_KALLSYMS" > short
expect "Cut short" "_stext+0x10 [unknown]" "$(names --kallsyms short)"
expect_warning "Its warning" "short is cut short"

echo "${FAKE_KALLSYMS/0300 T _etext/0400 T _etext}" > other
names --kallsyms other > stdout
expect_warning "From another kernel" "other is cut short or from another kernel"

grep -v ' _text' <<< "$FAKE_KALLSYMS" > no_text
expect "Without the recorded reference" "[unknown] [unknown]" "$(names --kallsyms no_text)"
expect_warning "Its warning" "no_text lacks _text"

copy=$(cache_entry "$FAKE_ID")/kallsyms
mkdir -p "$(dirname "$copy")"
cp other "$copy"
expect "Another kernel's in the cache" "[unknown] [unknown]" "$(names)"
expect_warning "Its warning" "from another kernel"

if [[ $(live_address _text) == *[1-9a-f]* ]]; then
	fake_record "${FAKE_KERNEL% *}" "${samples[@]}"
	expect "Another kernel, with no build id" "[unknown] [unknown]" "$(names)"
	expect_warning "Its warning" "/proc/kallsyms is cut short or from another kernel"
fi

finish
