# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What each-patch and each-topic share.

# shellcheck source=tools/testing/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# build_and_test SINCE COMMIT: builds the commit, and runs the shell tests that
# were added or changed after the commit SINCE. A test may skip.
build_and_test() {
	local dir file

	dir=$("$TOP/scripts/build-commit" quick "$2")
	for file in $(git -C "$TREE" diff --name-only "$1" "$2" -- ':(glob)tools/perf/tests/shell/*.sh'); do
		echo "$file"
		PATH=$dir:$PATH timeout 900 bash "$STEP_SOURCE/$file" </dev/null || [ $? -eq 2 ]
	done
}
