#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: the names are the same with a vmlinux at hand

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

[ "$(uname -m)" = x86_64 ] || skip "the made-up vmlinux holds x86-64 code"
perf check feature -q libelf || skip "perf was built without libelf"

# As in the kernel, alpha's size leaves out its padding, and it has a label inside.
cat > kernel.s << 'END'
	.text
	.globl _text, alpha, alpha_resume
_text:	.fill 0x100, 1, 0xcc
	.type alpha, @function
alpha:	.fill 0x10, 1, 0x90
alpha_resume:
	ret
	.size alpha, . - alpha
	.org 0x300, 0xcc
END

link_vmlinux() {
	cc -g -nostdlib -static -no-pie -o vmlinux kernel.s \
		"-Wl,-e,alpha,-Ttext=0x1000000,--build-id=0x$FAKE_ID" 2> stderr ||
		skip "cannot link"
}

first_bytes() {
	perf script -G -F ip,insn 2> stderr | awk '{ print $NF }' | xargs
}

link_vmlinux

copy=$(cache_entry "$FAKE_ID")/kallsyms
mkdir -p "$(dirname "$copy")"
printf '%s\n' "$FAKE_KALLSYMS" "ffffffff81000110 T alpha_resume" | sort -s -k 1,1 > "$copy"
fake_record "$FAKE_KERNEL" "sample ffffffff81000104" "sample ffffffff81000110" \
	"sample ffffffff81000111"

want="alpha+0x4 alpha_resume+0x0 alpha_resume+0x1"
expect "Without it" "$want" "$(names --kallsyms "$copy")"
expect "Found in the current directory" "$want" "$(names)"
expect "Named" "$want" "$(names --vmlinux vmlinux)"
expect "It supplies the code" "90 c3 cc" "$(first_bytes)"
expect "It supplies the source lines" "kernel.s:7" \
	"$(perf script -G -F ip,srcline 2> stderr | grep -o 'kernel.s:7' | head -n 1)"

# Now .text does not end at _etext, so only the symbol _text can tell where it was.
sed -i '$s/0x300/0x340/; s/^_text:/\t.fill 0x40, 1, 0\n&/' kernel.s
link_vmlinux
expect "Text before _text" "90 c3 cc" "$(first_bytes)"

fake_record "${FAKE_KERNEL% *}" "sample ffffffff81000104"
expect "No build id to check it by" "[unknown]" "$(names)"
expect "The user's word for it" "alpha+0x4" "$(names --vmlinux vmlinux)"

finish
