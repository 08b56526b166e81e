# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# guest: stock
# usage: KERNEL=6.12 SCENARIO=tools/testing/vm/ratios.sh tools/testing/vm/run
# Prints the median times of both perfs in the stock guest, with warm caches. This is
# a measurement and no test, so run nothing beside it.

record_true() {
	perf record -q -o true.data true
	drawn_at=$EPOCHREALTIME
}

# median RUNS COMMAND: prints microseconds from the start to $drawn_at, after a first run.
median() {
	local start run

	"$2"
	for ((run = 0; run < $1; run++)); do
		start=$EPOCHREALTIME
		"$2"
		echo $((${drawn_at/./} - ${start/./}))
	done | sort -n | sed -n "$((($1 + 1) / 2))p"
}

# compare TITLE RUNS COMMAND
compare() {
	local ours theirs

	ours=$(median "$2" "$3")
	theirs=$(HOME=/home/upstream with_upstream median "$2" "$3")
	pass "$(awk -v title="$1" -v ours="$ours" -v theirs="$theirs" 'BEGIN {
		printf "%s: upstream %d ms, patched %d ms, %.1fx", title, theirs / 1000, ours / 1000,
			theirs / ours }')" >>"$VERDICTS"
}

run() {
	mkdir upstream
	compare "record true" 5 record_true
	compare "top to its first screen" 3 top_to_first_screen
}
