#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf stat prints no metric beside an event that is not supported

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

perf stat true 2> stderr || skip "not allowed to count"
grep -q '<not supported>' stderr || skip "all the default events are supported"

expect "No nan" 0 "$(grep -c '<not supported>.*nan' stderr)"
expect "Other metrics stay" 1 "$(grep -c 'page-faults.*# .*faults/sec' stderr)"

finish
