#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf stat measures the times of a workload

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

export LC_ALL=C
perf stat -e task-clock true 2> stderr || skip "not allowed to count"

# at_least EVENT NANOSECONDS ARGUMENT...: the counts of the event add up to that.
at_least() {
	perf stat -x , "${@:3}" 2>&1 | tee stderr | awk -F , -v event="$1" -v least="$2" '
		{ for (i = 3; i <= NF; i++) if ($i == event) sum += $(i - 2) }
		END { print (sum >= least && sum < 600e9 ? "yes" : sum + 0) }'
}

for events in duration_time task-clock,duration_time '{task-clock,duration_time}'; do
	expect "$events" yes "$(at_least duration_time 1e8 -e "$events" sleep .1)"
done
expect "Repeated" yes "$(at_least duration_time 1e8 -r 2 -e duration_time sleep .1)"
expect "In intervals" yes "$(at_least duration_time 1e8 -I 50 -e duration_time sleep .2)"
# shellcheck disable=SC2016
expect "user_time" yes "$(at_least user_time 1e8 -e user_time bash -c \
	'until read -ra stat < /proc/$$/stat && ((stat[13] > 10)); do : {1..999}; done')"

perf stat sleep .1 2> stderr
expect "CPUs utilized" 1 "$(grep -cE '# +[0-9.]+ CPUs' stderr)"

finish
