#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Kernel callers have the source line and inlined frames of their call

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

[[ $(uname -m) =~ ^(x86_64|aarch64)$ ]] || skip "the kernel's entry code is not known"
perf check feature -q dwarf || skip "no DWARF support"

cat > kernel.c <<END
void _text(void) { }
__attribute__((noreturn, noinline)) void do_exit(void) { for (;;); }
static inline __attribute__((always_inline)) void inlined(void) { do_exit(); }
void dies(void) { inlined(); }
void next(void) { }
END
cc -g -O0 -nostdlib -static -Wl,-e,_text -Wl,--build-id=none -o vmlinux kernel.c ||
	skip "no compiler"

# address NAME: prints where the function starts.
address() {
	nm vmlinux | awk -v name="$1" '$3 == name { print $1 }'
}

# The call is the last instruction of dies(), so it returns to next().
fake_record "arch $(uname -m)" "kernel $(address _text) 1000" \
	"stack 1 k $(address do_exit) $(address next)"

expect "Inlined frames" "do_exit kernel.c:2 inlined kernel.c:3 (inlined) dies kernel.c:4" \
	"$(frames sym,srcline -k vmlinux)"
expect "Source lines alone" "do_exit kernel.c:2 dies kernel.c:3" \
	"$(frames sym,srcline -k vmlinux --no-inline)"
expect "Report by source line" "1 do_exit kernel.c:2;dies kernel.c:3" \
	"$(rows -k vmlinux --no-inline --no-children -s sym -g folded,callee,srcline,count |
		cut -d , -f 2)"

finish
