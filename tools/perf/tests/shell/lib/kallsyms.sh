#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2034,SC2120
#
# For the tests of how perf reads kallsyms. They run in an empty directory that
# is also $HOME, so each has a build-id cache of its own.

libdir=$(realpath "$(dirname "$0")/lib")

PATH=$(dirname "$(realpath -s "$(command -v perf)")"):$PATH
HOME=$(mktemp -d /tmp/__perf_test.kallsyms.XXXXX)
trap 'rm -rf "$HOME"' EXIT
trap 'exit 1' INT TERM
cd "$HOME" || exit 1
unset PERF_CONFIG
# perf reads a recording from stdin if that is a pipe.
exec < /dev/null
err=0
# A command, such as setpriv, through which the helpers run perf.
run_as=()

skip() {
	echo "Skipped: $1"
	exit 2
}

finish() {
	exit $err
}

# expect WHAT WANTED GOT
expect() {
	if [ "$2" = "$3" ]; then
		echo "$1 [Success]"
	else
		echo "$1 [Failed: wanted '$2', got '$3']"
		[ ! -s stderr ] || head stderr
		err=1
	fi
}

# live_address NAME
live_address() {
	awk -v name="$1" '$3 == name { print $1; exit }' /proc/kallsyms
}

# Sets $live_id to the running kernel's build id, and $live_kernel to
# "kernel START LENGTH BUILD_ID", with the numbers in hex.
need_live_kernel() {
	local text end

	text=$(live_address _text)
	end=$(live_address _edata)
	[ -n "$end" ] || end=$(live_address _etext)
	[[ $text == *[1-9a-f]* ]] || skip "/proc/kallsyms shows no address for _text"
	live_id=$(perf buildid-list -k) || skip "the kernel has no build id"
	live_kernel="kernel $text $(printf %x $((0x$end - 0x$text))) $live_id"
}

# Records some samples in the kernel, with any options given.
record_kernel() {
	"${run_as[@]}" perf record -q -o perf.data -e cpu-clock:k -F 10000 "$@" -- \
		dd if=/dev/urandom of=/dev/null bs=64k count=100 status=none
}

need_kernel_samples() {
	need_live_kernel
	record_kernel -N 2> /dev/null || skip "not allowed to sample the kernel"
}

# passes COMMAND...: prints how many times the command reads /proc/kallsyms.
# Less than 2% of the file counts as 0.
passes() {
	strace -f -qq -o strace.out -e trace=read -e signal=none -P /proc/kallsyms \
		"$@" > stdout 2> stderr < /dev/null || echo -n "failed "
	awk -v size="$(wc -c < /proc/kallsyms)" '/ = [0-9]+$/ { sum += $NF } END {
		share = sum / size
		print share < 0.02 ? 0 : share < 0.5 ? share : int(share + 0.5)
	}' strace.out
}

need_strace() {
	strace -o /dev/null true || skip "strace does not work"
}
