#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: cached copies are for their owner only

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

need_kernel_samples
umask 022

old=$(cache_entry "$FAKE_ID")
mkdir -p "$old"
echo "$FAKE_KALLSYMS" > "$old/kallsyms"
chmod 755 "$old/kallsyms"

record_kernel
copy=$(cache_entry "$live_id")/kallsyms
expect "A new copy" 600 "$(stat -c %a "$copy")"
expect "An older kernel's copy" 600 "$(stat -c %a "$old/kallsyms")"

chmod 755 "$copy"
record_kernel
expect "An existing copy" 600 "$(stat -c %a "$copy")"

if command -v bzip2 > /dev/null; then
	perf archive > /dev/null
	expect "An archive" 600 "$(stat -c %a perf.data.tar.bz2)"
fi

finish
