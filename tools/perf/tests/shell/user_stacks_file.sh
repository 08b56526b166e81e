#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# User stacks are unwound from the file that was recorded

# shellcheck source=lib/user_stacks.sh
. "$(dirname "$0")/lib/user_stacks.sh"

frame=600 build pie cc || finish
mv prog other

build pie cc
record ./prog
expect_stack "The program is at its path"
rm prog
expect_stack "The program has been removed"
cp other prog
expect_stack "The program has been rebuilt"
rm -r .debug
expect "Without the recorded file, a stack has its leaf and no callers" 1 \
	"$(perf script -i perf.data -F ip,dso | distinct prog | grep -o '[^ ]*/prog).*' |
		awk '{ print NF }' | sort -u)"

finish
