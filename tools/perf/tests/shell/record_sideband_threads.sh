#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf record -p needs one descriptor for each thread and CPU

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

need_strace
perf record -q -a -e cpu-clock -o perf.data true 2> stderr || skip "not allowed to sample all CPUs"

coproc $PYTHON -c '
import sys, threading
for _ in range(199):
    threading.Thread(target=threading.Event().wait, daemon=True).start()
print(flush=True)
sys.stdin.read()'
read -r <&"${COPROC[0]}"

strace -qq -o strace.out -e trace=perf_event_open \
	perf record -q -e cpu-clock -o perf.data -p $! true 2> stderr
expect "Events for each thread and CPU" 1 \
	$(($(grep -c '= [0-9]' strace.out) / 200 / $(getconf _NPROCESSORS_ONLN)))

finish
