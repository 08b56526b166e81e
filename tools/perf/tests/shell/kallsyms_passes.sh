#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: how many times commands read /proc/kallsyms

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

need_kernel_samples
need_strace

# at_most LIMIT SUBCOMMAND...: checks the passes of a command with an empty cache.
at_most() {
	local count

	rm -rf .debug
	count=$(passes perf "${@:2}")
	if [[ $count != failed* ]] && awk "BEGIN { exit !($count <= $1) }"; then
		count="at most $1"
	fi
	expect "Passes of perf ${*:2}" "at most $1" "$count"
}

at_most 1 record -N -o perf.data -e cpu-clock true
at_most 1 record -N -o perf.data -e cpu-clock --no-bpf-event true

read -r _ text length _ <<< "$live_kernel"
expect "The kernel's MMAP event" "[0x$text(0x$length) @ 0x$text" \
	"$(perf script -i perf.data --show-mmap-events 2> stderr |
		grep -F '[kernel.kallsyms]_text' | grep -oE '\[0x[^ ]+ @ [^ ]+')"

record_kernel -N -g
at_most 0 buildid-list -i perf.data --with-hits
at_most 0 script -i perf.data -F comm
at_most 0 inject -b -i perf.data -o /dev/null

if perf trace -o /dev/null true 2> /dev/null; then
	at_most 1 trace true
fi

finish
