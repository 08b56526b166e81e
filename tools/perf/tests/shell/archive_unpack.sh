#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf archive --unpack works on a new machine, and reports a failure

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

command -v bzip2 > /dev/null || skip "perf archive needs bzip2"

mkdir -p packed/.build-id
echo symbols > packed/.build-id/entry
tar cjf perf.symbols.tar.bz2 -C packed .build-id
tar cjf perf.all-host.tar.bz2 perf.symbols.tar.bz2
mv perf.symbols.tar.bz2 perf.data.tar.bz2
echo "This is no archive." > damaged.tar.bz2

# unpack ARCHIVE: unpacks it with no cache there, and prints the outcome.
unpack() {
	rm -rf .debug
	if perf archive --unpack "$1" > stdout 2> stderr; then
		cat .debug/.build-id/entry
	else
		echo failed
	fi
}

expect "An archive of symbols" symbols "$(unpack perf.data.tar.bz2)"
expect "An archive made with --all" symbols "$(unpack perf.all-host.tar.bz2)"
expect "A damaged archive" failed "$(unpack damaged.tar.bz2)"

finish
