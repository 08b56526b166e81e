#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Capstone names the targets of jumps and calls

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

[ "$(uname -m)" = x86_64 ] || skip "the test is for x86-64"
perf check feature -q libcapstone || skip "perf is built without Capstone"

cat > spin.s << 'EOF'
	.type	leaf, @function
leaf:	ret
	.size	leaf, . - leaf

	.globl	main
	.type	main, @function
main:	mov	$30000000, %eax
1:	call	leaf
	dec	%eax
	jnz	1b
	ret
	.size	main, . - main
	.section .note.GNU-stack, ""
EOF
perf config annotate.disassemblers=capstone

for type in -pie -no-pie; do
	cc $type spin.s -o spin || skip "cannot compile"
	perf record -q -e cpu-clock:u -o perf.data ./spin 2> stderr || skip "not allowed to record"
	perf script -F disasm > stdout 2> stderr
	[ ! -s stderr ] || skip "Capstone is not installed"

	expect "The names, $type" "<main> <leaf> <main+0x5>" \
		"$(perf annotate --stdio -d spin 2> stderr | sed -n '/<main>:/,/ret/p' |
			grep -o '<.*>' | xargs)"
	expect "The jump is still a local one, $type" "jne 5" \
		"$(perf annotate --stdio2 main 2> stderr | grep -o 'jne.*' | xargs)"
done

finish
