#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf record: the side-band thread is woken to stop

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

need_kernel_samples
need_strace

strace -f -qq -o strace.out -e trace=poll,ppoll -e signal=none \
	perf record -q -N -o perf.data -e cpu-clock true
expect "No poll runs into its timeout" 0 "$(grep -c Timeout strace.out)"

finish
