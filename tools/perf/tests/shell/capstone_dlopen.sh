#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Capstone needs no development package, and may be missing

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

perf check feature -q libcapstone || skip "perf is built without Capstone"
ldd "$(command -v perf)" | grep -q libcapstone && skip "perf is linked with Capstone"
command -v objdump > /dev/null || skip "there is no objdump"
perf record -q -N -e cpu-clock:u -o perf.data perf test -w noploop 2> stderr ||
	skip "not allowed to record"

disassemble() {
	perf script -i perf.data -F ip,disasm 2> stderr | cksum
}

wanted=$(disassemble)
[ ! -s stderr ] || skip "Capstone is not installed"

# An empty file at the front of the search path makes dlopen() of that name fail.
mkdir hidden
export LD_LIBRARY_PATH=$HOME/hidden${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

touch hidden/libcapstone.so
expect "With only the versioned name" "$wanted" "$(disassemble)"

touch hidden/libcapstone.so.{3..9}
disassemble > stdout
expect "perf script says what is missing" 1 "$(grep -c 'Install libcapstone' stderr)"

perf annotate --stdio -i perf.data -s noploop > stdout 2> stderr
expect "perf annotate uses objdump" 1 "$(grep -c -m 1 '<noploop>:' stdout)"
expect "perf annotate does not complain" 0 "$(grep -ci 'cs_open\|capstone' stderr)"

finish
