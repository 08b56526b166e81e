#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf script finds the scripts of its source if none are installed

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

unset PERF_EXEC_PATH
[ ! -e "$(perf --exec-path)/scripts" ] || skip "the scripts are installed"
perf check feature -q libpython || skip "perf is built without Python"
perf record -q -N -g -e cpu-clock:u -o perf.data perf test -w sqrtloop 2> stderr ||
	skip "not allowed to record"

# A build directory, as make O= leaves it.
mkdir build
cp "$(command -v perf)" build
ln -s "$libdir/../../.." build/source

export PYTHONDONTWRITEBYTECODE=1
build/perf script report flamegraph -- --format json -o stacks.json > stdout 2> stderr
expect "The flame graph has the workload" 1 "$(grep -c '"n": "perf' stacks.json)"
expect "A path from the user is kept" 0 \
	"$(build/perf --exec-path=missing script -l 2> stderr | grep -c flamegraph)"

finish
