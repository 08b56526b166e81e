# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# guest: stock
# No sample is lost while modules or BPF programs come and go, beside a full /lib/modules.
# Samples with a copy of the stack fill the ring in a fraction of a second.

module_churn() {
	local end=$((SECONDS + 3))

	while [ $SECONDS -lt $end ]; do
		insmod /opt/kernel/modules/md4.ko
		rmmod md4
	done
}

bpf_churn() {
	timeout 3 bpf-load churn || [ $? -eq 124 ]
}

# loses_none RATE CHURN: records a busy task beside the churn.
loses_none() {
	# shellcheck disable=SC2034 # for record_during
	local SAMPLING=(-e cpu-clock -F "$1" --call-graph dwarf) target=(-p "$busy")

	rm -f /tmp/churn.data
	record_during /tmp/churn.data -q "$2" || return
	perf report -i /tmp/churn.data --stats >/tmp/stats || return
	# shellcheck disable=SC2154 # perf.sh sets it
	echo "$which_perf at $1 Hz: $(grep -E '(SAMPLE|LOST.*) events' /tmp/stats | xargs)" >&2
	grep -q ' SAMPLE events' /tmp/stats && ! grep -qE ' LOST(_SAMPLES)? events' /tmp/stats
}

# An emulated guest can be held up at any time, so perf has a second try.
loses_none_once() {
	loses_none "$@" || loses_none "$@"
}

# try TITLE CHURN: at the highest rate at which upstream loses nothing.
try() {
	local rate

	for rate in 1000 500 250 125; do
		if with_upstream loses_none $rate "$2"; then
			expect "no sample is lost under $1 [$rate Hz]" loses_none_once $rate "$2"
			return
		fi
	done
	skip "no sample is lost under $1" "upstream loses some at every rate" >>"$VERDICTS"
}

run() {
	local busy

	record warm.data workload warm syscalls
	workload busy syscalls forever &
	busy=$!
	try "module churn" module_churn
	try "BPF churn" bpf_churn
	kill $busy
}
