#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# An event without call chains gets no callers from another

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

perf record -q --no-bpf-event -o perf.data -e cpu-clock/call-graph=fp/u \
	-e task-clock/call-graph=no/u -- awk 'BEGIN { while (i++ < 3000000); }' 2> stderr ||
	skip "cannot record"

expect "Children and self are the same" "yes 0" \
	"$(perf report -i perf.data --stdio --children -g none -s sym | sed -n '/task-clock/,$p' |
		awk '/^ / { n++; differ += $1 != $2 } END { print n ? "yes" : "no", differ + 0 }')"

finish
