#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf report marks callers as kernel or user code

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

cat > kallsyms <<END
ffffffff81000000 T _text
ffffffff81000100 T callee
ffffffff81000200 T caller
ffffffff81000300 T _etext
END

# ffffffffc0000010 and 7000 are in no map.
fake_record "kernel ffffffff81000000 300" "comm 1 app" "map 1 4000 1000 /no/such/app" \
	"stack 1 k ffffffff81000110 ffffffffc0000010 ffffffff81000210 u 7000 4010"
want="[.] 0x0000000000004010,[.] 0x0000000000007000,[k] 0xffffffffc0000010,[k] callee,[k] caller"

for order in caller callee; do
	expect "In $order order" "$want" \
		"$(rows --kallsyms kallsyms --children -g none,$order -s sym |
			grep -o '\[.\] [^ ,]*' | LC_ALL=C sort | paste -sd ,)"
done

finish
