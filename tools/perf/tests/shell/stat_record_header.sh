#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf stat report reads what perf stat record wrote

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

command -v python3 > /dev/null || skip "there is no python3"
perf stat -e task-clock:u record -o perf.data true 2> recorded || skip "not allowed to count"

expect "The count" "$(grep -o '[0-9.]* msec' recorded)" \
	"$(perf stat report -i perf.data 2>&1 | tee stderr | grep -o '[0-9.]* msec')"

# Bit 27 of the features at offset 72 is HEADER_COMPRESSED.
expect "It is not marked as compressed" 0 $(($(od -An -t u8 -j 72 -N 8 perf.data) >> 27 & 1))

# Leave it only that section, all zeros, as older versions wrote it.
python3 << 'EOF'
import struct

with open("perf.data", "r+b") as file:
    end = sum(struct.unpack_from("QQ", file.read(56), 40))
    file.seek(72)
    file.write(struct.pack("4Q", 1 << 27, 0, 0, 0))
    file.seek(end)
    file.write(struct.pack("QQ20x", end + 16, 20))
EOF
expect "An older file" task-clock "$(perf evlist -i perf.data 2> stderr | grep -o task-clock)"

finish
