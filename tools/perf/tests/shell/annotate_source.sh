#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf annotate shows the source by default

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

perf check feature -q libelf || skip "perf is built without libelf"
for tool in cc objcopy objdump; do
	command -v $tool > /dev/null || skip "there is no $tool"
done

cat > spin.c << EOF
volatile int count;

int main(void)
{
	while (count < 30000000)
		count++;
}
EOF
cc -g spin.c -o spin || skip "cannot compile"
record() {
	perf record -q -e cpu-clock:u -o perf.data "$@" ./spin 2> stderr
}
record || skip "not allowed to record"

# shown OPTION...: prints whether there is source, and whether there is code.
shown() {
	perf annotate "$@" main > stdout 2> stderr
	echo "$(grep -c -m 1 'count++' stdout) $(grep -c -m 1 -E '^ +[0-9]+\.[0-9]+ ' stdout)"
}

expect "--stdio" "1 1" "$(shown --stdio)"
expect "--stdio2" "1 1" "$(shown --stdio2)"
expect "--source" "1 1" "$(shown --stdio --source)"
expect "--no-source" "0 1" "$(shown --stdio --no-source)"

if perf check feature -q libcapstone && perf script -F disasm 2>&1 > /dev/null | cmp -s /dev/null
then
	mkdir broken
	ln -s /bin/false broken/objdump
	expect "Without objdump" "0 1" "$(PATH=$HOME/broken:$PATH shown --stdio)"
	expect "Without objdump, no complaint" "" "$(cat stderr)"

	perf config annotate.disassemblers=capstone
	expect "A chosen disassembler is used" "0 1" "$(shown --stdio)"
	perf config annotate.hide_src_code=false
	expect "Unless source is asked for" "1 1" "$(shown --stdio)"
	rm .perfconfig
fi

objcopy --only-keep-debug spin lines.debug
objcopy --strip-all --add-gnu-debuglink=lines.debug spin
rm -r .debug
record -N
expect "With a separate debug file" "1 1" "$(shown --stdio)"

finish
