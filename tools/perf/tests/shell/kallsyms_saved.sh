#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: files as people save them, and files that are of no use

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

long=$(printf 'x%.0s' {1..511})
printf '%s\n' "$FAKE_KALLSYMS" \
	$'ffffffffc0000000 t caf\xc3\xa9\t[mod]' \
	$'ffffffffc0000100 t array[0]\t[mod]' \
	"ffffffffc0000200 t $long"$'\t[mod]' > clean
fake_record "$FAKE_KERNEL" "module [mod] ffffffffc0000000 1000" "sample ffffffff81000110" \
	"sample ffffffffc0000010" "sample ffffffffc0000110" "sample ffffffffc0000210"
want=$'alpha+0x10 caf\xc3\xa9+0x10 array[0]+0x10 '"$long+0x10"

while IFS=: read -r what edit; do
	sed "$edit" clean > saved
	expect "$what" "$want" "$(names --kallsyms saved; cat stderr)"
done << 'END'
Clean:
CRLF:s/$/\r/
Trailing spaces:s/$/  /
Byte order mark:1s/^/\xef\xbb\xbf/
Blank lines:G
Indented:s/^/    /
0x:s/^/0x/
Tabs:s/ /\t/g
No tabs:s/\t/    /
Title and prompt:1s/^/# cat kallsyms\n/;$s/$/\n# /
END

expect "A pipe" "$want" "$(names --kallsyms <(cat clean))"
mkfifo fifo
timeout 60 sh -c 'cat clean > fifo' &
run_as=(timeout 60)
expect "A FIFO" "$want" "$(names --kallsyms fifo)"
wait

mkdir directory
touch empty
gzip < clean > packed
iconv -f UTF-8 -t UTF-16 < clean > utf16
echo "no symbols here" > prose
sed 's/^[0-9a-f]*/0000000000000000/' clean > zeros
grep -v text clean > no_anchor
{ cat clean; printf '%040000d\n' 0; } > long_line
truncate -s 2G huge

# refused FILE CAUSE COMMAND...
refused() {
	timeout -s KILL 60 perf "${@:3}" > stdout 2> stderr && echo -n "succeeded "
	grep -F -- "$1" stderr | grep -o -- "$2"
}

while IFS=: read -r file cause; do
	expect "$file" "$cause" "$(refused "$file" "$cause" script -i perf.data --kallsyms "$file")"
done << END
missing:No such file
directory:Is a directory
empty:is empty
packed:not plain text
utf16:not plain text
$(command -v gzip):not plain text
prose:no symbol lines
zeros:addresses are zero
no_anchor:no reference symbol
long_line:longer than
huge:larger than
/dev/zero:not plain text
END

while read -ra command; do
	perf --list-cmds | grep -qw "${command[0]}" || continue
	expect "${command[*]}" "is empty" "$(refused empty "is empty" "${command[@]}")"
done << 'END'
report --stdio -i perf.data --kallsyms empty
diff --kallsyms empty perf.data perf.data
inject -i perf.data -o injected.data --kallsyms empty
top --stdio --kallsyms empty
lock report -i perf.data --kallsyms empty
lock contention -i perf.data --kallsyms empty
sched timehist -i perf.data --kallsyms empty
kwork timehist -i perf.data --kallsyms empty
script -i perf.data --guestkallsyms empty
kvm --guestkallsyms empty report -i perf.data
END

finish
