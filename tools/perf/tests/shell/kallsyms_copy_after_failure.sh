#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: cached even if another file cannot be

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

need_kernel_samples

# Its name sorts before the kernel's, and it is gone when the record ends.
cp "$(command -v dd)" dd
perf record -q -o perf.data -g -e cpu-clock -F 10000 -- \
	sh -c './dd if=/dev/urandom of=/dev/null bs=64 count=50000 status=none; rm dd'
perf buildid-list -i perf.data | grep -q "^[0-9a-f]* $HOME/dd" || skip "no build id for dd"

expect "Files after it" "$live_id" \
	"$(perf buildid-cache --list | awk '$2 == "[kernel.kallsyms]" { print $1 }')"

finish
