# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Ways to run perf in a scenario. "as_user" and "with_upstream" go before any
# command or function, and hold for every perf that it runs.

which_perf=patched
launcher=()
target=(-a)

# Kernel samples of busy tasks, and no user space for perf to look up.
SAMPLING=(-e cpu-clock:kI -F 2000)

perf() {
	PATH=/opt/$which_perf:$PATH "${launcher[@]}" "/opt/$which_perf/perf" "$@"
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

# record FILE [OPTION]... workload NAME JOB...
record() {
	perf record "${SAMPLING[@]}" -o "$@"
}

# record_during FILE COMMAND...: records $target while a function of the scenario runs.
record_during() {
	local file=$1 recorder

	shift
	coproc perf record "${SAMPLING[@]}" "${target[@]}" -o "$file" -- \
		sh -c 'echo started; read -r stop'
	recorder=$!
	read -r <&"${COPROC[0]}"
	"$@"
	echo stop >&"${COPROC[1]}"
	wait "$recorder"
}
