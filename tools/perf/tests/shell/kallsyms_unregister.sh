#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: unloading a BPF program removes nothing else

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

printf '%s\n' "$FAKE_KALLSYMS" $'ffffffffc0000000 t mod_read\t[mod]' > kallsyms
echo "mod 8192 0 - Live 0xffffffffc0000000" > modules

fake_record "$FAKE_KERNEL" "module [mod] ffffffffc0000000 2000" \
	"sample ffffffff81000110" \
	"sample ffffffffc0000010" \
	"unload ffffffffc0001800 40 bpf_prog_0_probe" \
	"sample ffffffffc0000020"
want="alpha+0x10 mod_read+0x10 mod_read+0x20"

expect "In the range of a module" "$want" "$(names --kallsyms ./kallsyms)"

fake_kcore ffffffff81000000 1000 ffffffffc0000000 4000
expect "In the range of kcore" "$want" "$(names --kallsyms ./kallsyms)"

finish
