# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # recorder and which_perf belong to perf.sh
# Waits. A guest can be held up at any moment, so no length of time shows that
# something has happened.

# The seconds after which a condition counts as one that will never hold.
PATIENCE=120
# The timeout of the poll in which perf's listener waits between two looks at the modules.
CHECK_MS=250

# await [-p PID] CONDITION COMMAND...: tries the command until it succeeds. Fails, and
# names the condition, if that takes too long or if the process ends first.
await() {
	local deadline=$((SECONDS + PATIENCE)) needed=$$

	if [ "$1" = -p ]; then
		needed=$2
		shift 2
	fi
	until "${@:2}"; do
		if has_ended "$needed"; then
			echo "process $needed ended before $1" >&2
			return 1
		elif [ $SECONDS -ge $deadline ]; then
			echo "waited $PATIENCE s in vain until $1" >&2
			return 1
		fi
		sleep 0.05
	done
}

has_ended() {
	[ ! -e "/proc/$1" ]
}

# exists PATTERN
exists() {
	compgen -G "$1" >/dev/null
}

# lacks REGEX FILE...
lacks() {
	! grep -qsE "$@"
}

# The kernel leaves it to its workers to free a module's init functions, or a filter.
await_kernel_workers() {
	await "the kernel's workers are idle" lacks '^[0-9]+ \(kworker/.*\) [^I] ' /proc/[0-9]*/stat
}

# polls FOLDER: the thread with that folder in /proc is asleep in poll or select. Sets
# $naps to how often it has gone to sleep, and $timeout to a poll's milliseconds, or 0.
polls() {
	local place call status

	{
		read -r place <"$1/wchan"
		read -ra call <"$1/syscall"
		read -rd '' status <"$1/status"
	} 2>/dev/null || true
	[[ ${place-} =~ poll|select && ${call[3]-} ]] || return
	[[ ${status-} =~ State:.S.*[^n]voluntary_ctxt_switches:.([0-9]+) ]] || return
	naps=${BASH_REMATCH[1]}
	timeout=$((call[3] == 0xffffffff || call[3] < 0 ? 0 : call[3]))
	# Elsewhere the call is ppoll, which shows only whether there is a timeout.
	[ "$HOSTTYPE" = x86_64 ] || timeout=$((timeout ? CHECK_MS : 0))
}

# listener_polls NAPS: perf's listener is in its poll, and has slept more often than that.
listener_polls() {
	local thread timeout

	for thread in /proc/"$recorder"/task/*; do
		if polls "$thread" && ((timeout == CHECK_MS)); then
			((naps > $1))
			return
		fi
	done
	return 1
}

# Waits until $recorder has made a whole look at the modules. It has then dated each
# change so far, and will date no later one back to before this call.
await_module_check() {
	local naps timeout

	[ "$which_perf" = patched ] || return 0
	await -p "$recorder" "perf's listener waits" listener_polls 0 &&
		await -p "$recorder" "perf has looked at the modules" listener_polls "$naps" &&
		await -p "$recorder" "perf has ended its round" polls "/proc/$recorder"
}

# A thread with a short timeout has work left. One thread can wake another that has
# been looked at, so none may have run between two looks.
recorder_is_idle() {
	local thread naps timeout look sums=(0 0)

	for look in 0 1; do
		for thread in /proc/"$recorder"/task/*; do
			polls "$thread" && ((!timeout || timeout >= CHECK_MS)) || return
			sums[look]=$((sums[look] + naps))
		done
	done
	((sums[0] == sums[1]))
}

# Waits until $recorder has nothing left to do, and so has the symbols of all modules.
await_idle_recorder() {
	await -p "$recorder" "perf is idle" recorder_is_idle
}

stop_recorder() {
	kill -STOP "$recorder"
	await -p "$recorder" "perf has stopped" lacks '\) [^T] ' /proc/"$recorder"/task/*/stat
}

# switch_output FILE: has $recorder, which writes that file with --switch-output, end the first.
switch_output() {
	kill -USR2 "$recorder"
	await -p "$recorder" "perf has switched its output" exists "$1.*"
}
