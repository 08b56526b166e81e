# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # launcher and which_perf belong to perf.sh
# perf's text user interface in a terminal, which is tmux.

terminal() {
	LC_ALL=C.UTF-8 tmux -f /dev/null "$@"
}

# open_terminal ARGUMENT...: starts perf with these arguments, as the process $on_terminal.
open_terminal() {
	on_terminal=$(terminal new-session -d -P -F '#{pane_pid}' -x 160 -y 50 \
		"${launcher[@]}" "/opt/$which_perf/perf" "$@")
}

screen() {
	terminal capture-pane -p
}

# await_terminal CONDITION COMMAND...: as await, and shows the screen if that fails.
await_terminal() {
	await -p "$on_terminal" "$@" && return
	screen | grep . | sed -n 1,12p
	return 1
}

# shows REGEX
shows() {
	[[ $(screen) =~ $1 ]]
}

# await_text REGEX
await_text() {
	await_terminal "the screen shows $1" shows "$1"
}

screen_is_not() {
	[ "$(screen)" != "$1" ]
}

await_redraw() {
	await_terminal "the screen is drawn again" screen_is_not "$(screen)"
}

# Pressing "q" also answers a dialog.
has_quit() {
	! terminal send-keys q 2>/dev/null
}

close_terminal() {
	await "perf has quit" has_quit || terminal kill-server
}
