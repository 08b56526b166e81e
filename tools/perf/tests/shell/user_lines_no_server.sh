#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Source lines load no debuginfod client unless a server is named

# shellcheck source=lib/user_stacks.sh
. "$(dirname "$0")/lib/user_stacks.sh"

/sbin/ldconfig -p | grep -q libdebuginfod || skip "libdebuginfod is not installed"
! ldd "$(command -v perf)" | grep -q libdebuginfod || skip "perf is linked with it"

build static cc -g0 || finish
record ./prog
LD_DEBUG=libs perf script -i perf.data -F ip,sym,srcline > frames 2> libraries
expect "A program without debug information" "yes 0" \
	"$(grep -q leaf frames && echo yes) $(grep -c 'init.*libdebuginfod' libraries)"

finish
