#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: a name needs proof that its source describes the recording

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

need_live_kernel
read -r _ text length _ <<< "$live_kernel"
sample="sample $(printf %x $((0x$(live_address schedule) + 1)))"
fake_record "$live_kernel" "$sample"
right=$(names)

fake_record "kernel $text $length" "$sample" "release $(uname -r)" "arch $(uname -m)"
expect "No build id, but the running kernel's size and release" "$right" "$(names)"
fake_record "kernel $text $length" "$sample" "release 3.4.0"
expect "Another release" "[unknown]" "$(names)"
fake_record "kernel $text $length" "$sample" "arch sparc64"
expect "Another architecture" "[unknown]" "$(names)"
fake_record "kernel $text 300000" "sample $text"
expect "Another size" "[unknown]" "$(names)"
fake_record "kernel ffffffff81000000 1f000000" "module [m] ffffffffa0000000 1000" \
	"sample ffffffff81000110"
expect "A map that runs up to the first module" "[unknown]" "$(names)"

# Without KASLR the kernel is at its recorded address in every boot.
copy=$(cache_entry "$live_id")/kallsyms
printf '%s\n' $'ffffffffc0000000 t m_read\t[m]' | grep -hv '\[[^m]' /proc/kallsyms - > "$copy"
fake_record "$live_kernel" "module [m] ffffffffc0000000 3000 $FAKE_ID" "sample ffffffffc0000010"
expect "A copy of kallsyms from this boot" "m_read+0x10" "$(names)"
touch -d 2001-01-01 "$copy"
expect "One from an earlier boot with the same _text" "[unknown]" "$(names)"
touch -d 2002-01-01 perf.data
expect "The same for a recording from some earlier boot" "[unknown]" "$(names)"

# The cached text has the module's name, but not its build id.
copy=$(cache_entry "$FAKE_ID")/kallsyms
mkdir -p "$(dirname "$copy")"
module="module [m] ffffffffc0000000 3000"
samples=("sample ffffffff81000110" "sample ffffffffc0000010")
printf '%s\n' "$FAKE_KALLSYMS" $'ffffffffc0000000 t m_read\t[m]' > "$copy"

fake_record "$FAKE_KERNEL" "$module ${FAKE_ID//0/f}" "${samples[@]}"
expect "The recorded boot and place" "alpha+0x10 m_read+0x10" "$(names)"
sed -i s/ffffffffc0000/ffffffffc0100/ "$copy"
expect "Another place" "alpha+0x10 [unknown]" "$(names)"
sed -i -e s/ffffffffc0100/ffffffffc0000/ -e s/ffffffff81/ffffffff9a/ "$copy"
expect "Another boot" "alpha+0x10 [unknown]" "$(names)"
sed -i s/ffffffff9a/ffffffff81/ "$copy"
fake_record "$FAKE_KERNEL" "$module" "${samples[@]}"
expect "No build id for the module" "alpha+0x10 [unknown]" "$(names)"

# x86 leaves no guard page after a module since Linux 6.13.
last=("$FAKE_KERNEL" "$module" "sample ffffffffc0000ff0" "sample ffffffffc0001010" "arch x86_64")
fake_record "${last[@]}" "release 7.3.0"
expect "The page after the last function" "m_read+0xff0 [unknown]" "$(names --kallsyms "$copy")"
fake_record "${last[@]}" "release 6.1.0"
expect "The same with a guard page" "m_read+0xff0 m_read+0x1010" "$(names --kallsyms "$copy")"

sed -i 's/0300 T _etext/0400 T _etext/' "$copy"
fake_record "$FAKE_KERNEL" "${samples[0]}"
expect "Another kernel's text in the cache" "[unknown]" "$(names)"

finish
