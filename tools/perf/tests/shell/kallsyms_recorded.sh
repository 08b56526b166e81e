#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: a recording names its own kernel frames

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

need_kernel_samples
need_hidden
cat /proc/kallsyms > kallsyms

kernel_frames() {
	"${run_as[@]}" perf script -i "$1" --no-inline -F ip,sym,symoff "${@:2}" 2> stderr |
		awk '$1 ~ /^ffff/'
}

# same WHAT FILE: a reader with no cache and no addresses sees what kallsyms gives.
same() {
	local want got

	want=$(kernel_frames "$2" --kallsyms kallsyms)
	rm -rf .debug
	run_as=("${hidden[@]}")
	got=$(kernel_frames "$2")
	run_as=()
	[[ $want == *+0x* ]] || want="some names"
	expect "$1" "$(cksum <<< "$want")" "$(cksum <<< "$got")"
}

for options in -g "-g -m 1" --overwrite --threads --per-thread --aio -z -N; do
	rm -rf perf.data*
	# shellcheck disable=SC2086
	if record_kernel $options 2> stderr; then
		same "record $options" perf.data
	else
		echo "record $options [Skipped]"
	fi
done

rm -rf perf.data*
record_kernel -g --switch-output=20K -m 2 2> stderr
for file in perf.data.*; do
	[ -z "$(kernel_frames "$file" --kallsyms kallsyms)" ] || same "--switch-output" "$file"
done

record_kernel -B
expect "An explicit -B stores none" 0 "$(grep -c __sched_text_start perf.data)"

# A small ring buffer makes many rounds, and the maps come after them all.
record_kernel -g -m 1 --tail-synthesize
rounds=$(perf report -i perf.data --stats 2> stderr | awk '/FINISHED_ROUND/ { print $3 }')
expect "--tail-synthesize ends its rounds" 1 $((rounds > 3))
same "--tail-synthesize" perf.data
expect "Its first samples have names" 0 "$(kernel_frames perf.data | head | grep -c unknown)"
perf inject -i perf.data -o injected.data 2> stderr
expect "So has a copy" "$(kernel_frames perf.data | cksum)" "$(kernel_frames injected.data | cksum)"

record_kernel -g
want=$(kernel_frames perf.data)
printf '\377\376' | dd of=perf.data bs=1 seek=$(($(stat -c %s perf.data) - 40)) conv=notrunc \
	status=none
expect "Damaged, so from kallsyms" "$want" "$(kernel_frames perf.data)"
expect_warning "The message" "Ignoring the kernel names in perf.data"

run_as=("${hidden[@]}")
record_kernel 2> stderr
expect "None if the recorder sees no addresses" 0 "$(grep -c PERFKNAM perf.data)"

finish
