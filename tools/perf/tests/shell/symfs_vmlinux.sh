#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# --symfs finds the vmlinux of an unpacked debug package

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

need_kernel_samples
# Leave nothing but the vmlinux to name the samples.
record_kernel -B
read -r _ text length _ <<< "$live_kernel"

# vmlinux BUILD_ID: writes a vmlinux in which one function covers the kernel.
vmlinux() {
	mkdir -p package/usr/lib/debug/boot
	cat > kernel.s <<- END
		.text
		.globl _text, _stext
		.type from_package, %function
		_text: _stext: .skip 16
		from_package: nop
		.skip 0x$length - 16
		.size from_package, . - from_package
	END
	cc -g -nostdlib -static "-Wl,-Ttext=0x$text,-e_text,--build-id=0x$1" \
		-o "package/usr/lib/debug/boot/vmlinux-$(uname -r)" kernel.s
}

# found SYMFS
found() {
	perf script -i perf.data -F ip,sym --symfs "$1" 2> stderr | grep -q from_package &&
		echo yes || echo no
}

vmlinux "$live_id" 2> stderr || skip "cannot link a vmlinux"
expect "With a relative path" yes "$(found package)"
expect "With an absolute path" yes "$(found "$HOME/package")"
expect "Source lines" kernel.s:5 "$(perf script -i perf.data -F ip,srcline --symfs package \
	2> stderr | grep -o kernel.s:5 | sort -u)"

vmlinux 0123456789abcdef0123456789abcdef01234567
expect "Not that of another build" no "$(found package)"

finish
