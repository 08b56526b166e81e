# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# perf top, which looks symbols up from several threads while the kernel changes.

has_tables() {
	[ "$(grep -c PerfTop /tmp/top)" -ge "$1" ]
}

await_tables() {
	await -p "$top" "perf top has drawn its table twice more" \
		has_tables $(($(grep -c PerfTop /tmp/top) + 2))
}

# perf top drops samples while it is a second behind, as it is during an emulated pass
# over kallsyms. So work until a trampoline is shown, which needs that pass, and once more.
work_until_shown() {
	local shown=

	for _ in {1..10}; do
		! grep -q ' bpf_trampoline_' /tmp/top || shown=yes
		workload work syscalls files xdp
		await_tables || return
		[ -z "$shown" ] || return 0
	done
}

# top_during OPTION COMMAND...: prints the tables that perf top draws meanwhile.
top_during() {
	local top launcher=("${launcher[@]}" env LINES=1000 COLUMNS=200 stdbuf -oL)

	: >/tmp/top
	coproc perf top "${SAMPLING[@]}" --stdio "$1" -d 1 -s sym -w 10,120 --comms work >/tmp/top
	top=$!
	shift
	await_tables && "$@" && echo q >&"${COPROC[1]}" && wait "$top" && cat /tmp/top
}

unload_and_work() {
	bpf-load transient
	work_until_shown
}

run() {
	local expected="table=work right=$EVERYWHERE"

	load_everything
	note_truth work
	expect_at_most_one_pass "cold top" \
		submit "with kcore" "$expected" top_during -v work_until_shown
	submit "with kcore, after a BPF unload" "$expected" top_during -v unload_and_work
	# -v adds addresses, but also merges BPF images of one size into one row.
	without_kcore submit "without kcore, after a BPF unload" "$expected" \
		top_during --no-verbose unload_and_work
}
