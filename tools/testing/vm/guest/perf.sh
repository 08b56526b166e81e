# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Ways to run perf in a scenario. "as_user" and "with_upstream" go before any
# command or function, and hold for every perf that it runs.

which_perf=patched
launcher=()
tracer=()
target=(-a)
recorded=()
twin=
TWIN_HOME=/tmp/twin-home

# Kernel samples of busy tasks, and no user space for perf to look up.
SAMPLING=(-e cpu-clock:kI -F 2000)

perf() {
	PATH=/opt/$which_perf:$PATH "${launcher[@]}" "${tracer[@]}" "/opt/$which_perf/perf" "$@"
}

as_user() {
	local launcher=("${launcher[@]}" setpriv --reuid=user --regid=1000 --clear-groups)

	HOME=/home/user "$@"
}

with_upstream() {
	local which_perf=upstream

	"$@"
}

# with_empty_cache COMMAND...: with a new build-id cache that is then thrown away.
with_empty_cache() {
	local home

	home=$(mktemp -d)
	chown --reference="$HOME" "$home"
	HOME=$home "$@"
	rm -rf "$home"
}

forget_cache() {
	rm -rf ~/.debug
}

# Prints the paths of the copies of kallsyms in the build-id cache.
cached_kallsyms() {
	[ ! -d ~/.debug ] || find ~/.debug -type f -name kallsyms
}

# with_twin COMMAND...: while a FILE is recorded, upstream records the same activity
# into FILE.twin, and leaves the cache alone.
with_twin() {
	local twin=yes

	"$@"
}

# record FILE [OPTION]... workload NAME JOB...
record() {
	local launcher=("${launcher[@]}")

	[ -z "$twin" ] ||
		launcher+=(env "HOME=$TWIN_HOME" /opt/upstream/perf record -q -N "${SAMPLING[@]}"
			"${recorded[@]}" -o "$1.twin" -- env "HOME=$HOME")
	perf record "${SAMPLING[@]}" "${recorded[@]}" -o "$@"
}

# record_during FILE [OPTION]... COMMAND...: records $target while a function of the
# scenario runs, to which $recorder is perf's process. Each option is one word.
record_during() {
	local file=$1 options=() recorded=("${target[@]}") job recorder

	shift
	while [[ $1 == -* ]]; do
		options+=("$1")
		shift
	done
	# shellcheck disable=SC2016 # that shell expands it
	{
		coproc record "$file" "${options[@]}" -- sh -c 'echo $PPID >&3; read -r stop' 3>&1 >&4
	} 4>&1
	job=$!
	# shellcheck disable=SC2034 # for the command
	read -r recorder <&"${COPROC[0]}"
	"$@"
	echo stop >&"${COPROC[1]}"
	wait "$job"
}

# record_around FILE FUNCTION [OPTION]... workload NAME JOB... wait:NAME JOB...: calls a
# function of the scenario while the recorded workload waits, with $recorder as above.
record_around() {
	local job recorder

	coproc record "$1" "${@:3}"
	job=$!
	# shellcheck disable=SC2034 # for the function
	if read -r recorder <&"${COPROC[0]}"; then
		"$2"
		echo >&"${COPROC[1]}"
	fi
	wait "$job"
}

# Runs perf top until it has drawn the head of its first table.
top_to_first_screen() {
	local job launcher=("${launcher[@]}" stdbuf -oL)

	coproc perf top --stdio -d 1
	job=$!
	grep -q -m 1 PerfTop <&"${COPROC[0]}"
	# shellcheck disable=SC2034 # for the caller
	drawn_at=$EPOCHREALTIME
	echo q >&"${COPROC[1]}"
	wait "$job"
}
