#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf report counts repeated call chains as it counts new ones

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

k=ffffffff81000
m=ffffffffc0000
for i in 1 2 3 4 5 6 7 8; do
	echo "$k${i}00 T func$i"
done | cat <(echo "${k}000 T _text") - <(echo "${k}900 T _etext") > kallsyms

# Stacks that recur, share tails, recurse and end in junk, while processes are
# renamed and BPF programs replace each other.
$PYTHON - > events <<END
import random
random.seed(1)
kernel = ["$k%d%d0" % (f, at) for f in range(1, 9) for at in (1, 2)] + ["${m}010"]
junk = ["%x" % random.getrandbits(63 + n % 2) for n in range(40)] + ["4010", "4020"]
stacks = [random.choices(kernel, k=random.randint(1, 6)) for _ in range(60)]
for n in range(6000):
    if n % 2000 == 0:
        print("unload ${m}000 40 bpf_prog_%d" % (n - 2000) if n else "")
        print("load ${m}000 40 bpf_prog_%d" % n)
    if n % 1100 == 1000:
        print("exec", 1 + n % 3, "name%d" % (n % 4))
        print("map", 1 + n % 3, "4000 1000 /no/lib%d" % n)
    stack = random.choice(stacks[:2 + n // 50])
    print("stack", random.randint(1, 3), "k", *stack, "u", random.choice(junk))
END
fake_record "arch x86_64" "kernel ${k}000 900" "$(cat events)"

# With --samples, each sample is added by itself, as it may have to be stored.
report() {
	perf report -i perf.data --kallsyms kallsyms --stdio --children -n "$@"
}

for options in "-g graph,0" "-g graph,0,callee,count" "-g fractal,0 -s sym" \
	"-g folded,0 -s pid,dso" "-g flat,0 -s comm,sym --hide-unresolved" \
	"-g graph,0 --symbols func3,func5" "-g none -s dso,sym"; do
	# shellcheck disable=SC2086
	report $options > cached && report $options --samples 1 > searched
	expect "$options" "yes 0" \
		"$(grep -q '%' cached && echo yes) $(diff cached searched | wc -l)"
done

fake_record "kernel ${k}000 900" "load ${m}000 40 bpf_prog_a" \
	"stack 1 k "{${k}110,${k}110,${k}120,${k}110}" ${m}010" \
	"unload ${m}000 40 bpf_prog_a" "load ${m}000 40 bpf_prog_b" "stack 1 k ${k}110 ${m}010"
expect "A caller that is replaced" "100.00% [k] func1,80.00% [k] bpf_prog_a,20.00% [k] bpf_prog_b" \
	"$(rows --kallsyms kallsyms --children -g none -F overhead_children,sym)"

finish
