#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# An off-CPU sample from the ring buffer is in user code

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

command -v python3 > /dev/null || skip "there is no python3"
map=/tmp/perf-$$.map
trap 'rm -rf "$HOME" $map' EXIT
echo "1000 100 waiter" > $map

# A pipe with an off-CPU event and one sample, marked as the kernel marks it.
# The short waits are written last, so the process has exited.
python3 - $$ > perf.data << 'EOF'
import struct
import sys

pid = int(sys.argv[1])
KERNEL, USER = 1, 2


def event(kind, misc, body):
    sys.stdout.buffer.write(struct.pack("IHH", kind, misc, 8 + len(body)) + body)


sys.stdout.buffer.write(struct.pack("QQ", int.from_bytes(b"PERFILE2", "little"), 16))
# HEADER_ATTR: bpf-output, with IP, TID, PERIOD and RAW, and the id 1
event(64, 0, struct.pack("IIQQQ32xQ", 1, 64, 10, 1, 0x503, 1))
# EVENT_UPDATE: its name
event(78, 0, struct.pack("QQ16s", 2, 1, b"offcpu-time"))
# MMAP
event(1, USER, struct.pack("iiQQQ8s", pid, pid, 0x1000, 0x1000, 0, b"//anon"))
# EXIT
event(4, 0, struct.pack("4iQ", pid, 1, pid, 1, 0))
# SAMPLE: the payload is the task, the time, the call chain and the cgroup
raw = struct.pack("=ii5Q4x", pid, pid, 600, 2, 2**64 - 512, 0x1008, 0)
event(9, KERNEL, struct.pack("QiiQI", 0, 0, 0, 1, len(raw)) + raw)
EOF

expect "The sample has its name" "[.] waiter" \
	"$(perf report -i perf.data -q --stdio -g none --no-children -F sym 2> stderr | xargs)"
expect "Also in perf script" "1008 waiter" "$(perf script -i perf.data -F ip,sym 2> stderr | xargs)"

finish
