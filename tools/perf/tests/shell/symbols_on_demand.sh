#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A program's symbols have their ends, aliases and PLT entries

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

cat > prog.s <<'END'
	.macro sized name, size
	.type \name, %function
	.size \name, \size
\name:
	.endm

	.text
	.globl main, longer_global, __global
	.weak weak
	sized main, 0x10
	.skip 0x10
	sized local_and_longest, 0x10
	sized weak, 0x10
	sized __global, 0x10
	sized longer_global, 0x10
	.skip 0x20
unsized:
	.skip 0x10
	sized outer, 0x40
	.skip 0x10
	sized inner, 0x10
	.skip 0x20
label:
	.skip 0x10
	sized _ZN3app4leafEv, 0x10
	.skip 0x10
END
echo 'int puts(const char *); int call(void) { return puts("") + 1; }' > call.c
cc -shared -fPIC -Wl,-z,noexecstack prog.s call.c -o prog 2> stderr || skip "cannot build a library"

# offset NAME: prints the offset in the file of a function, as objdump finds it.
offset() {
	objdump -dF prog | sed -n "s/^[0-9a-f]* <$1> (File Offset: \\(0x.*\\)):/\\1/p"
}

# check WHAT WANTED OFFSET...
check() {
	local samples=() at

	for at in "${@:3}"; do
		samples+=("stack 1 u $(printf %x $((0x100000 + at)))")
	done
	fake_record "map 1 100000 100000 $HOME/prog" "${samples[@]}"
	expect "$1" "$2" "$(names | sed 's/()//')"
}

# shellcheck disable=SC2034 # the offsets use it
main=$(offset main)
check "The choice among aliases" "longer_global+0x1" "main + 0x11"
check "Behind the size of a symbol" "[unknown]" "main + 0x21"
check "A symbol with no size" "unsized+0xf" "main + 0x3f"
check "A function within another" "inner+0x1 outer+0x21 outer+0x1" \
	"main + 0x51" "main + 0x61" "main + 0x41"
check "The same in another order" "outer+0x1 outer+0x21 inner+0x1" \
	"main + 0x41" "main + 0x61" "main + 0x51"
check "A label within a function" "outer+0x31" "main + 0x71"
check "A mangled name" "app::leaf+0x1" "main + 0x81"
check "A PLT entry" "puts@plt+0x1" "$(offset puts@plt) + 1"

finish
