#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: buildid-list has the modules that were hit, with kcore too

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

module_id=89abcdef0123456789abcdef0123456789abcdef
kcore_dir="$HOME/.debug/[kernel.kcore]/$FAKE_ID/1"
mkdir -p "$kcore_dir"
(
	cd "$kcore_dir" || exit
	printf '%s\n' "$FAKE_KALLSYMS" $'ffffffffc0000000 t mod_read\t[mod]' > kallsyms
	echo "mod 4096 0 - Live 0xffffffffc0000000" > modules
	fake_kcore ffffffff81000000 1000 ffffffffc0000000 4000
)

fake_record "$FAKE_KERNEL" "module [mod] ffffffffc0000000 1000 $module_id" \
	"sample ffffffff81000110" "sample ffffffffc0000010"
expect "Kernel and module" "$FAKE_ID $module_id" \
	"$(perf buildid-list --with-hits | cut -d ' ' -f 1 | sort | paste -sd ' ')"

finish
