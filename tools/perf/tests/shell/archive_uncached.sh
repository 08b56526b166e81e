#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf archive names and skips what is not in the build-id cache

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

command -v bzip2 > /dev/null || skip "perf archive needs bzip2"

# This records with --no-buildid-cache, so the kernel is not in the cache.
need_kernel_samples
mkdir -p .debug

perf archive > stdout 2> stderr
expect "The kernel is named" 1 "$(grep -c "$live_id is not in the build-id cache" stderr)"
expect "tar has no complaint" 0 "$(grep -c ^tar: stderr)"

finish
