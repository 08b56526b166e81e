#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: kcore supplies code, but neither maps nor names

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

printf '%s\n' "$FAKE_KALLSYMS" $'ffffffffc0000000 t mod_read\t[mod]' \
	$'ffffffffc0002000 t newcomer\t[new]' > kallsyms
printf '%s\n' "mod 4096 0 - Live 0xffffffffc0000000" "new 4096 0 - Live 0xffffffffc0002000" \
	> modules
fake_kcore ffffffff81000000 1000 ffffffffc0000000 4000
fake_record "$FAKE_KERNEL" "module [mod] ffffffffc0000000 1000" \
	"sample ffffffff81000000" "sample ffffffffc0000010" "sample ffffffffc0002010"

fields() {
	perf script -G -F "ip,$1" --kallsyms ./kallsyms 2> stderr | awk '{ print $NF }' | xargs
}

expect "An address that no recorded map covers" "_stext+0x0 mod_read+0x10 [unknown]" \
	"$(names --kallsyms ./kallsyms)"
expect "A module keeps its name" "([kernel.kallsyms]) ([mod]) ([unknown])" "$(fields dso)"
if [ "$(uname -m)" = x86_64 ]; then
	expect "Both have their code" "90 c3" "$(fields insn | cut -d ' ' -f 1,2)"
fi

echo "${FAKE_KALLSYMS/alpha/_RNvNtCs1234_6kernel5print11call_printk}" > rust
fake_record "$FAKE_KERNEL" "sample ffffffff81000110"
expect "--demangle-kernel" "kernel::print::call_printk+0x10" \
	"$(names --kallsyms rust --demangle-kernel)"

finish
