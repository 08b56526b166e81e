# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What every test driver sources: the project's helpers, and one way to report.
# scripts/tally counts the lines that these print.

# shellcheck source=scripts/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib.sh"

pass() { echo "PASS $1"; }
fail() { echo "FAIL $1"; }
# skip NAME WHY
skip() { echo "SKIP $1: $2"; }

# check NAME COMMAND...: passes if the command, run with errexit, does. Its
# output is shown only if it fails.
check() {
	local name=$1 output status

	shift
	set +e
	output=$(set -e; "$@" 2>&1)
	status=$?
	set -e
	if [ $status -eq 0 ]; then
		pass "$name"
	else
		fail "$name"
		tail -n 40 <<<"$output" | sed 's/^/    /'
	fi
}
