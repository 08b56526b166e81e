#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf stat shows small default metrics with three decimals

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

LC_ALL=C perf stat sleep .1 2> stderr || skip "not allowed to count"

expect "CPUs utilized" 1 "$(grep -cE '# +[0-9]\.[0-9]{3} CPUs' stderr)"

finish
