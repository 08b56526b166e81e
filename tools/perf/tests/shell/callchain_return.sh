#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Kernel callers are named after their call

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

k=ffffffff81000
cat > kallsyms <<END
${k}000 T _text
${k}100 T fatal
${k}200 T dies
${k}2f0 T __pfx_next
${k}300 T next
${k}400 T asm_common_interrupt
${k}500 t el1h_64_irq
${k}600 T el1h_64_irq_handler
${k}700 T __x86_indirect_thunk_rax
${k}800 T srso_return_thunk
${k}900 T do_exit
${k}a00 T exits
${k}b00 T unpadded
${k}c00 d table
${k}d00 T after_data
${k}df0 T __cfi_typed
${k}e00 T typed
${k}f00 T _etext
END

# check WHAT ARCH WANTED ADDRESS...
check() {
	fake_record "${2:+arch $2}" "kernel ${k}000 f00" "load ffffffffc0000000 40 bpf_prog_0_a" \
		"stack 1 k ${*:4}"
	expect "$1" "$3" "$(frames sym,symoff --kallsyms kallsyms)"
}

check "A call at the end of a function" x86_64 "fatal+0x10 dies+0xf0" ${k}110 ${k}2f0
check "A call at the end of a map" x86_64 "fatal+0x10 bpf_prog_0_a+0x40" ${k}110 ffffffffc0000040
check "The first frame" x86_64 "next+0x0 dies+0x10" ${k}300 ${k}210
check "An interrupted frame" x86_64 "fatal+0x10 asm_common_interrupt+0x20 next+0x0 dies+0xf0" \
	${k}110 ${k}420 ${k}300 ${k}2f0
check "A sample at the start of entry code" x86_64 "asm_common_interrupt+0x0 next+0x0" \
	${k}400 ${k}300
check "Entry code of arm64" aarch64 "el1h_64_irq+0x20 next+0x0" ${k}520 ${k}300
check "A handler is no entry code" aarch64 "el1h_64_irq_handler+0x20 dies+0xf0" ${k}620 ${k}2f0
check "No call ends in padding" x86_64 "fatal+0x10 next+0x0 typed+0x0" ${k}110 ${k}300 ${k}e00
check "No call ends in data" x86_64 "fatal+0x10 after_data+0x0" ${k}110 ${k}d00
check "No call ends in a gap" x86_64 "fatal+0x10 bpf_prog_0_a+0x0" ${k}110 ffffffffc0000000
check "A call before __cfi_ padding" x86_64 "fatal+0x10 after_data+0xf0" ${k}110 ${k}df0
check "A thunk calls before padding" x86_64 "__x86_indirect_thunk_rax+0x0 dies+0xf0" ${k}700 ${k}2f0

check "No padding: a retpoline's target" x86_64 "__x86_indirect_thunk_rax+0xa unpadded+0x0" \
	${k}70a ${k}b00
check "No padding: an interrupted return thunk" x86_64 \
	"asm_common_interrupt+0x20 srso_return_thunk+0x0 unpadded+0x0" ${k}420 ${k}800 ${k}b00
check "No padding: a call that never returns" x86_64 "do_exit+0x10 exits+0x100" ${k}910 ${k}b00
check "No padding, and no proof of either" x86_64 "fatal+0x10 [unknown]" ${k}110 ${k}b00

check "Another architecture" s390x "fatal+0x10 __pfx_next+0x0" ${k}110 ${k}2f0
check "No architecture" "" "fatal+0x10 __pfx_next+0x0" ${k}110 ${k}2f0

fake_record "arch x86_64" "kernel ${k}000 f00" "stack 1 k ${k}110 ${k}420 ${k}300 ${k}2f0"
report=(--kallsyms kallsyms --no-children -s sym)
expect "Report in callee order" "1 fatal;asm_common_interrupt;next;dies" \
	"$(rows "${report[@]}" -g folded,callee,count | cut -d , -f 2)"
expect "Report in caller order" "1 dies;next;asm_common_interrupt;fatal" \
	"$(rows "${report[@]}" -g folded,caller,count | cut -d , -f 2)"
expect "Report by address" "1 fatal +16;asm_common_interrupt +32;next +0;dies +240" \
	"$(rows "${report[@]}" -g folded,callee,address,count | cut -d , -f 2)"
expect "The address in place of a source line" "[kernel.kallsyms][${k}2f0]" \
	"$(frames srcline --kallsyms kallsyms | awk '{ print $NF }')"

finish
