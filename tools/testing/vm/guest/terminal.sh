# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # launcher and which_perf belong to perf.sh
# perf's text user interface in a terminal, which is tmux.

terminal() {
	LC_ALL=C.UTF-8 tmux -f /dev/null "$@"
}

# open_terminal ARGUMENT...: starts perf with these arguments.
open_terminal() {
	terminal new-session -d -x 160 -y 50 "${launcher[@]}" "/opt/$which_perf/perf" "$@"
}

screen() {
	terminal capture-pane -p
}

# await COMMAND...: tries the command for a minute, and shows the screen if it never succeeds.
await() {
	local deadline=$((SECONDS + 60))

	until "$@"; do
		if [ $SECONDS -ge $deadline ] || ! terminal has-session; then
			screen | grep . | sed -n 1,12p
			return 1
		fi
		sleep 0.5
	done
}

# shows REGEX
shows() {
	[[ $(screen) =~ $1 ]]
}

# Presses "q" until perf has gone, which also answers a dialog.
close_terminal() {
	for _ in {1..30}; do
		terminal send-keys q 2>/dev/null || return 0
		sleep 0.5
	done
	terminal kill-server
}
