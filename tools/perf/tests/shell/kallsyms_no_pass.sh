#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: with a warm cache, commands do not read /proc/kallsyms through

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

need_kernel_samples
need_strace

# A sample in code that has no event yet, such as a seccomp filter, does take a pass.
grep -q '^Seccomp:[[:space:]]*0' /proc/self/status || skip "this test runs under seccomp"
! grep -qE '\[(bpf|__builtin__[a-z]+)]' /proc/kallsyms || skip "the kernel has BPF or trampolines"

expect "Cold" 1 "$(passes perf record -o perf.data -e cpu-clock true)"
expect "record" 0 "$(passes perf record -o perf.data -e cpu-clock true)"
expect "record -g" 0 "$(passes perf record -o perf.data -e cpu-clock -g true)"
expect "record --switch-output" 0 \
	"$(passes perf record -o switched.data -e cpu-clock --switch-output=1s sleep 1.5)"
# A pipe has no end at which to add the trampolines.
expect "record to a pipe" 1 "$(passes perf record -o - -e cpu-clock true)"
expect "kallsyms" 0 "$(passes perf kallsyms schedule)"

finish
