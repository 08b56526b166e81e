#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf trace prints only the arguments of a syscall (exclusive)

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

perf trace -o /dev/null true 2> stderr || skip "cannot run perf trace"
grep -qs __data_loc /sys/kernel/{,debug/}tracing/events/syscalls/sys_enter_openat/format ||
	skip "this kernel adds no fields to those of a syscall"

perf config trace.show_zeros=yes
perf trace -e openat -o trace cat /dev/null 2> stderr
expect "The arguments of openat()" "dfd: filename:" \
	"$(tail -n 1 trace | grep -oE '\w+: ' | grep -vE '^(flags|mode)' | xargs)"

finish
