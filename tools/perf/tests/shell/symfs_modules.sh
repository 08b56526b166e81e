#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# --symfs finds the modules of an unpacked debug package

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

id=89abcdef0123456789abcdef0123456789abcdef
debug=package/usr/lib/debug
path=/lib/modules/1.2.3/kernel/mod.ko

mkdir -p "$debug${path%/*}"
cc -x assembler -nostdlib -r -Wl,--build-id=0x$id -o "$debug$path" - 2> stderr <<- END ||
	.text
	.type mod_read, %function
	mod_read: .skip 256
	.size mod_read, . - mod_read
END
	skip "cannot link a module"

# name MODULE BUILD_ID: prints the name of a sample in a module that was recorded so.
name() {
	fake_record "$FAKE_KERNEL" "module $1 ffffffffc0000000 1000 $2" "sample ffffffffc0000010"
	names --symfs package
}

expect "By its path" mod_read+0x10 "$(name $path $id)"
if perf check feature -q lzma; then
	expect "By the path of a compressed module" mod_read+0x10 "$(name $path.xz $id)"
fi
expect "Not that of another build" "[unknown]" "$(name $path "ff${id:2}")"

mkdir -p "$debug/.build-id/${id:0:2}"
ln -s "../..$path" "$debug/.build-id/${id:0:2}/${id:2}.debug"
expect "By its build id" mod_read+0x10 "$(name "[mod]" $id)"

finish
