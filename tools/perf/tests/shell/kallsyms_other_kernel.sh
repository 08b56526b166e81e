#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: a recording from another kernel

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

need_live_kernel
fake_record "$FAKE_KERNEL" "sample ffffffff81000110" "sample ffffffff81000208"

expect "Without its symbols" "[unknown] [unknown]" "$(names)"

copy=$(cache_entry "$FAKE_ID")/kallsyms
mkdir -p "$(dirname "$copy")"
echo "${FAKE_KALLSYMS//ffffffff81000???/0000000000000000}" > "$copy"
expect "With a copy of zeros" "[unknown] [unknown]" "$(names)"

echo "${FAKE_KALLSYMS//ffffffff81/ffffffff9a}" > "$copy"
expect "With a copy from another boot" "alpha+0x10 beta+0x8" "$(names)"
expect "No warning" "" "$(cat stderr)"

mkdir root
mv .debug root
expect "With the cache in a symfs" "alpha+0x10 beta+0x8" "$(names --symfs root)"

finish
