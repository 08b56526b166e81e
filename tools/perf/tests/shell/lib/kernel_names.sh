#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2034,SC2120
#
# For the tests of kernel symbol names: a made-up kernel, and recordings of it.

# shellcheck source-path=SCRIPTDIR/.. source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"
# shellcheck source=/dev/null
. "$libdir/setup_python.sh"

# The made-up kernel's build id, its line for fake_record and its symbols.
FAKE_ID=0123456789abcdef0123456789abcdef01234567
FAKE_KERNEL="kernel ffffffff81000000 300 $FAKE_ID"
FAKE_KALLSYMS='ffffffff81000000 T _text
ffffffff81000000 T _stext
ffffffff81000100 T alpha
ffffffff81000200 t beta
ffffffff81000300 T _etext'

# expect_warning WHAT TEXT: the last names() wrote one line to stderr, which has TEXT.
expect_warning() {
	expect "$1" "1 yes" "$(wc -l < stderr) $(grep -q -- "$2" stderr && echo yes)"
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

# frames FIELDS [OPTION]...: prints a line for each sample, with these fields of its frames.
frames() {
	perf script -i perf.data -F "ip,$1" "${@:2}" 2> stderr |
		awk -v RS= '{ $1 = $1; print }' | sed -E 's/(^| )[0-9a-f]{4,}\>//g; s/^ //'
}

# rows OPTION...: prints the lines of a report, separated by commas.
rows() {
	perf report -i perf.data --stdio -q "$@" 2> stderr |
		awk 'NF { $1 = $1; print }' | paste -sd ,
}

# cache_entry BUILD_ID: prints the directory of a kernel in the build-id cache.
cache_entry() {
	echo "$HOME/.debug/[kernel.kallsyms]/$1"
}

# Sets $hidden to a prefix for commands, under which /proc/kallsyms shows only zeros.
need_hidden() {
	hidden=(setpriv --bounding-set -syslog --inh-caps -syslog)
	[[ $("${hidden[@]}" head -n 64 /proc/kallsyms | cut -d ' ' -f 1 | sort -u) =~ ^0+$ ]] ||
		skip "cannot hide kernel addresses by dropping CAP_SYSLOG"
}
