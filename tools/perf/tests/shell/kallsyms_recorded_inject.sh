#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: perf inject keeps the kernel names

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

need_kernel_samples
need_hidden

want=$(names)
run_as=("${hidden[@]}")
mv perf.data recorded.data
for option in --build-ids --mmap2-buildids --buildid-all; do
	perf inject $option -i recorded.data -o perf.data 2> stderr
	rm -rf .debug
	expect "$option" "$want" "$(names)"
done

perf inject --aslr -i recorded.data -o perf.data 2> stderr
expect "--aslr leaves the real addresses out" 0 "$(grep -c PERFKNAM perf.data)"

finish
