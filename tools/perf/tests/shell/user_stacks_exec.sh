#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# User stacks after another program has been at the address

# shellcheck source=lib/user_stacks.sh
. "$(dirname "$0")/lib/user_stacks.sh"

build no-pie cc
mv prog second
cat > exec.c <<'END'
#include <unistd.h>
__attribute__((destructor)) static void next(void) { execl("second", "second", NULL); }
END
frame=600 build no-pie cc -Dleaf=first exec.c
record ./prog
expect_stack "After an exec"

finish
