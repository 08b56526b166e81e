#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A frame's name does not outlive its map

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

k=ffffffff81000
m=ffffffffc0000
cat > kallsyms <<END
${k}000 T _text
${k}100 T leaf
${k}200 T _etext
END

# check WHAT WANTED FIELDS FRAMES EVENT...: samples "PID FRAMES" thrice after each
# event, which is enough for any cache. A "-" stands for no event.
check() {
	local want=$2 fields=$3 sample="stack $4" lines=() event

	for event in "${@:5}"; do
		[ "$event" = - ] || lines+=("$event")
		lines+=("$sample" "$sample" "$sample")
	done
	fake_record "arch x86_64" "kernel ${k}000 200" "comm 1 one" "comm 2 two" \
		"map 2 4000 1000 /no/parent" "${lines[@]}"
	expect "$1" "$want" "$(frames "$fields" --kallsyms kallsyms | uniq -c |
		awk '{ print $1, $NF }' | paste -sd ,)"
}

check "BPF programs at one address" \
	"3 [unknown],3 bpf_prog_1_a,3 [unknown],3 bpf_prog_2_b" sym "1 k ${k}110 ${m}010" \
	- "load ${m}000 40 bpf_prog_1_a" "unload ${m}000 40 bpf_prog_1_a" \
	"load ${m}000 40 bpf_prog_2_b"
check "A module that comes later" "3 ([unknown]),3 ([late])" sym,dso "1 k ${k}110 ${m}010" \
	- "module [late] ${m}000 1000"
check "A library over another" "3 ([unknown]),3 (/no/a),3 (/no/b),6 (/no/c)" sym,dso "1 u 4010" \
	- "map 1 4000 1000 /no/a" "map 1 3000 3000 /no/b" "map 1 4000 100 /no/c" \
	"map 2 4000 1000 /no/other"
check "A process id that is used again" "3 (/no/a),3 (/no/parent)" sym,dso "1 u 4010" \
	"map 1 4000 1000 /no/a" "fork 1 2"

fake_record "map 1 4000 1000 /no/a" "map 2 4000 1000 /no/b" \
	"stack "{1,1,1,2,2,2,1}" u 4010"
expect "Two processes at one address" "aaabbba" "$(frames sym,dso | grep -o '[ab])' | tr -d ')\n')"

finish
