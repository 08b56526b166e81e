#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A recording has the command line that made it

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

exe=$(realpath "$(command -v perf)")

# cmdline FILE
cmdline() {
	perf report --header-only -i "$1" 2> stderr | sed -n 's/^# cmdline : \(.*\) $/\1/p'
}

set -- record -q -e cpu-clock:u,task-clock:u -o perf.data -- true '' --last
perf "$@" 2> stderr || skip "not allowed to record"
expect "perf record" "$exe $*" "$(cmdline perf.data)"

set -- inject -i perf.data -o injected.data
perf "$@" 2> stderr
expect "perf inject" "$exe $*" "$(cmdline injected.data)"

set -- record -q -e cpu-clock:u -o - true
perf "$@" 2> stderr | cat > pipe.data
expect "Into a pipe" "$exe $*" "$(cmdline pipe.data)"

set -- stat -e task-clock:u record -o stat.data true
perf "$@" 2> stderr
expect "perf stat record" "$exe $*" "$(cmdline stat.data)"

finish
