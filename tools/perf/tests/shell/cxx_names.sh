#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A C++ function is found without its signature

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

command -v python3 > /dev/null || skip "there is no python3"
map=/tmp/perf-$$.map
trap 'rm -rf "$HOME" $map' EXIT

# A JIT map can hold any name. Each of these has one sample, at 10 to 19.
cat > $map << 'EOF'
10 1 app::leaf(int)
11 1 app::leaf(void (*)(int), char) const &
12 1 app::leaf(int) [clone .cold]
13 1 app::leafy()
14 1 std::pair<int, int> app::sum<unsigned int>(unsigned int)
15 1 (anonymous namespace)::hidden()
16 1 app::leaf(int)::{lambda(int)#1}::operator()(int) const
17 1 bool app::operator< <int>(int)
18 1 app::leaf(int)::counter
19 1 non-virtual thunk to app::leaf(int)
EOF
{
	echo "map $$ 0 1000 //anon"
	printf "stack $$ u 1%d 13 15\n" {0..9}
} | python3 "$libdir/fake_kernel.py" record > perf.data

# finds NAME SAMPLES
finds() {
	expect "$1" "$2" "$(perf script -G -F ip -S "$1" 2> stderr | xargs)"
}

finds app::leaf "10 11 12"
finds "app::leaf(int)" 10
finds leaf ""
finds "app::sum<unsigned int>" 14
finds "(anonymous namespace)::hidden" 15
finds "app::leaf(int)::{lambda(int)#1}::operator()" 16
finds "app::operator< <int>" 17

expect "perf report" 3 \
	"$(perf report --stdio -q -g none --no-children -S app::leaf -F sample,dso 2> stderr |
		awk 'NF { print $1 }')"
expect "--stop-bt" "10 13" "$(perf script -F ip -S 'app::leaf(int)' --stop-bt app::leafy | xargs)"

cat > spin.cc << EOF
namespace app {
int leaf(volatile int count)
{
	while (count)
		count = count - 1;
	return 0;
}
}

int main()
{
	return app::leaf(30000000);
}
EOF
if c++ spin.cc -o spin && perf record -q -e cpu-clock:u -o perf.data ./spin; then
	expect "perf annotate" 1 "$(perf annotate --stdio app::leaf 2> stderr | grep -c Percent)"
else
	echo "perf annotate [Skipped: cannot compile and record a C++ program]"
fi

finish
