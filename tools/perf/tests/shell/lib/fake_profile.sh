#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# For tests that read made-up recordings. They run in an empty directory that
# is also $HOME, so with no configuration and no build-id cache.

libdir=$(realpath "$(dirname "$0")/lib")
# shellcheck source=/dev/null
. "$libdir/setup_python.sh"

PATH=$(dirname "$(realpath -s "$(command -v perf)")"):$PATH
HOME=$(mktemp -d /tmp/__perf_test.fake_profile.XXXXX)
trap 'rm -rf "$HOME"' EXIT
trap 'exit 1' INT TERM
cd "$HOME" || exit 1
unset PERF_CONFIG
err=0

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
		err=1
	fi
}

# fake_profile LINE...: writes perf.data. See fake_profile.py for the lines.
fake_profile() {
	printf '%s\n' "$@" | $PYTHON "$libdir/fake_profile.py" > perf.data
}

# frames FIELDS [OPTION]...: prints a line for each sample, with these fields of
# its frames.
frames() {
	perf script -i perf.data -F "ip,$1" "${@:2}" |
		awk -v RS= '{ $1 = $1; print }' | sed -E 's/(^| )[0-9a-f]{4,}\>//g; s/^ //'
}

# rows OPTION...: prints the lines of a report, separated by commas.
rows() {
	perf report -i perf.data --stdio -q "$@" |
		awk 'NF { $1 = $1; print }' | paste -sd ,
}
