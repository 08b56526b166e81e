#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2034,SC2120
#
# For the tests of kernel symbol names. They run in an empty directory that is
# also $HOME, so with a build-id cache of their own.

libdir=$(realpath "$(dirname "$0")/lib")
# shellcheck source=/dev/null
. "$libdir/setup_python.sh"

PATH=$(dirname "$(realpath -s "$(command -v perf)")"):$PATH
HOME=$(mktemp -d /tmp/__perf_test.kernel_names.XXXXX)
trap 'rm -rf "$HOME"' EXIT
trap 'exit 1' INT TERM
cd "$HOME" || exit 1
unset PERF_CONFIG
# perf reads a recording from stdin if that is a pipe.
exec < /dev/null
err=0

# A made-up kernel: its build id, its line for fake_record and its symbols.
FAKE_ID=0123456789abcdef0123456789abcdef01234567
FAKE_KERNEL="kernel ffffffff81000000 300 $FAKE_ID"
FAKE_KALLSYMS='ffffffff81000000 T _text
ffffffff81000000 T _stext
ffffffff81000100 T alpha
ffffffff81000200 t beta
ffffffff81000300 T _etext'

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

# expect_warning WHAT TEXT: the last names() gave one warning, which has TEXT.
expect_warning() {
	expect "$1" "1 yes" "$(grep -c ^Warning stderr) $(grep -q -- "$2" stderr && echo yes)"
}

# fake_record LINE...: writes perf.data. See fake_kernel.py for the lines.
fake_record() {
	printf '%s\n' "$@" | $PYTHON "$libdir/fake_kernel.py" record > perf.data
}

# fake_kcore START LENGTH...: writes the kcore that goes with ./kallsyms and ./modules.
fake_kcore() {
	touch modules
	$PYTHON "$libdir/fake_kernel.py" core "$@" > kcore
}

# names [OPTION]...: prints the names of the samples in perf.data on one line.
names() {
	"${run_as[@]}" perf script -i perf.data -G -F ip,sym,symoff "$@" 2> stderr |
		sed -E 's/^ *[0-9a-f]+ //' | paste -sd ' '
}
run_as=()

# cache_entry BUILD_ID: prints the directory of a kernel in the build-id cache.
cache_entry() {
	echo "$HOME/.debug/[kernel.kallsyms]/$1"
}

# live_address NAME
live_address() {
	awk -v name="$1" '$3 == name { print $1; exit }' /proc/kallsyms
}

# Sets $live_id and $live_kernel, the running kernel's $FAKE_ID and $FAKE_KERNEL.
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

# Sets $hidden to what runs a command to which /proc/kallsyms shows only zeros.
need_hidden() {
	hidden=(setpriv --bounding-set -syslog --inh-caps -syslog)
	[[ $("${hidden[@]}" head -n 64 /proc/kallsyms | cut -d ' ' -f 1 | sort -u) =~ ^0+$ ]] ||
		skip "cannot hide kernel addresses by dropping CAP_SYSLOG"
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
