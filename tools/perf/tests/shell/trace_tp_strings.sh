#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf trace prints the strings of a tracepoint (exclusive)

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

perf trace -o /dev/null true 2> stderr || skip "cannot run perf trace"

perf trace -e sched:sched_process_exec -o trace /bin/true 2> stderr
expect "The file that is run" 'filename: "/bin/true"' "$(grep -o 'filename: [^,]*' trace)"

finish
