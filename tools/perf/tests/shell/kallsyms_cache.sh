#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kallsyms: the cached table of the running kernel

# shellcheck source=lib/kernel_names.sh
. "$(dirname "$0")/lib/kernel_names.sh"

need_kernel_samples
need_strace
entry=$(cache_entry "$live_id")
table=$entry/kallsyms.table

expect "record -N writes none" "" "$(ls -A .debug 2> /dev/null)"

expect "Cold" 1 "$(passes perf kallsyms schedule)"
want=$(cat stdout)
expect "The text is from that pass" "$(head -n 999 /proc/kallsyms | cksum)" \
	"$(head -n 999 "$entry/kallsyms" | cksum)"
expect "For the owner only" "600 600" "$(stat -c %a "$table" "$entry/kallsyms" | paste -sd ' ')"
expect "Warm" "0 $want" "$(passes perf kallsyms schedule) $(cat stdout)"
[ -s "$table" ] || finish
cp "$table" good

# rebuilt WHAT COMMAND...
rebuilt() {
	"${@:2}" 2> /dev/null
	expect "$1" "1 $want" "$(passes perf kallsyms schedule) $(cat stdout stderr)"
	expect "$1, rebuilt" "$(id -u) 600 same" \
		"$(stat -c '%u %a' "$table") $(cmp -s good "$table" && echo same)"
}

rebuilt "Truncated" truncate -s -4096 "$table"
rebuilt "Empty" truncate -s 0 "$table"
rebuilt "Zeroed in part" dd if=/dev/zero of="$table" bs=4096 seek=20 count=1 conv=notrunc
rebuilt "Noise" dd if=/dev/urandom of="$table" bs=4096 seek=1 count=9 conv=notrunc
rebuilt "Another version" dd if=/dev/zero of="$table" bs=4 seek=2 count=1 conv=notrunc
rebuilt "Writable by others" chmod 666 "$table"
rebuilt "A link" ln -sf "$HOME/good" "$table"
rm "$table"
rebuilt "A FIFO" mkfifo "$table"
[ "$(id -u)" -ne 0 ] || rebuilt "Another user's" chown 65534 "$table"

rm -r .debug
for i in 1 2 3 4; do
	perf kallsyms schedule > "out.$i" &
done
wait
expect "Concurrent runs" "$want same" "$(sort -u out.*) $(cmp -s good "$table" && echo same)"
expect "No file left over" "" "$(find "$entry" -name '.*')"

if command -v bzip2 > /dev/null; then
	perf archive > /dev/null 2>&1
	expect "An archive has the text only" kallsyms \
		"$(tar -tf perf.data.tar.bz2 | sed -n "s|.*$live_id/||p" | grep -v ^module-tables/)"
fi

perf buildid-cache --purge-all
expect "Purged with its entry" "" "$(find .debug -type f)"

rm -r .debug
mkdir -p "$entry"
touch -d '-2 minutes' "$entry/.new-killed"
perf kallsyms schedule > /dev/null
expect "What a killed perf left is removed" "" "$(find "$entry" -name '.*')"

rm -r .debug
expect "No room" "$want" "$(ulimit -f 64; perf kallsyms schedule 2>&1)"
expect "No cache" "1 $want" \
	"$(passes perf --buildid-dir /dev/null kallsyms schedule) $(cat stdout stderr)"
expect "No home" "$want" "$(env -u HOME perf kallsyms schedule 2>&1)"
expect "Nothing written" "" "$(ls -A .debug 2> /dev/null)"

hidden=(setpriv --bounding-set -syslog --inh-caps -syslog)
if ! "${hidden[@]}" perf kallsyms schedule > stdout 2>&1 && grep -q "/proc/kallsyms" stdout; then
	expect "Not from hidden addresses" "" "$(ls -A .debug 2> /dev/null)"
fi

finish
