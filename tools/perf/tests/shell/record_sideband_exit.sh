#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf record: the side-band thread is woken to stop

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

need_kernel_samples
need_strace

perf check feature -q bpf || skip "no side band without libbpf"

strace -f -qq -o strace.out -e trace=poll,ppoll,unshare -e signal=none \
	perf record -q -N -o perf.data -e cpu-clock true
if [ "$(id -u)" -eq 0 ]; then
	expect "The thread runs" 1 "$(grep -c 'unshare(CLONE_FS' strace.out)"
fi
expect "No poll runs into its timeout" 0 "$(grep -c Timeout strace.out)"

finish
