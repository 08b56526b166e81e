#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: how many times commands read /proc/kallsyms

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

need_kernel_samples
need_strace

# check PASSES SUBCOMMAND...: counts the passes of a command with an empty cache. One
# that stops after the image reads most of the file, and counts as a whole one.
check() {
	rm -rf .debug
	expect "Passes of perf ${*:2}" "$1" "$(passes perf "${@:2}" | sed 's/^0\..*/1/')"
}

check 1 record -N -o perf.data -e cpu-clock true
check 1 record -N -o perf.data -e cpu-clock --no-bpf-event true

read -r _ text length _ <<< "$live_kernel"
expect "The kernel's MMAP event" "[0x$text(0x$length) @ 0x$text" \
	"$(perf script -i perf.data --show-mmap-events 2> stderr |
		grep -F '[kernel.kallsyms]_text' | grep -oE '\[0x[^ ]+ @ [^ ]+')"

# With -B, the recording has nothing that could spare its reader a pass.
record_kernel -B -g
check 1 script -i perf.data -F ip,sym
check 0 script -i perf.data -F comm
check 0 buildid-list -i perf.data --with-hits
check 0 inject -b -i perf.data -o /dev/null

if perf trace -o /dev/null true 2> /dev/null; then
	check 1 trace true
fi

finish
