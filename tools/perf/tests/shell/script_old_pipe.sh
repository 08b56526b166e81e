#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A pipe from an older perf is read without a false error

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

# The pipe's header, and the mark with which perf 6.1 and 6.12 end their 31 features.
printf 'PERFILE2\x10\0\0\0\0\0\0\0\x50\0\0\0\0\0\x10\0\x20\0\0\0\0\0\0\0' > pipe
[ "$(printf '\1\0' | od -An -d | xargs)" = 1 ] || skip "the pipe is little-endian"

perf script -i - < pipe > stdout 2> stderr
expect "No complaint" "0 " "$? $(cat stderr)"

finish
