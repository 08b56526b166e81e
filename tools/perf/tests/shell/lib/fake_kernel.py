# SPDX-License-Identifier: GPL-2.0
"""Write the files of a made-up kernel to stdout. All numbers but pids are hex.

fake_kernel.py record: a perf.data, from lines on stdin:
    kernel START LENGTH [BUILD_ID]
    module NAME START LENGTH [BUILD_ID]
    load ADDRESS LENGTH NAME      PERF_RECORD_KSYMBOL
    unload ADDRESS LENGTH NAME    the same, unregistering
    mmap NAME START LENGTH [BUILD_ID]   any other MMAP2 event of the kernel
    sample IP [CALLER]...         a sample in the kernel
    stack PID FRAME...            a sample of a process, the innermost frame first;
                                  "k" and "u" start those of the kernel and of user space
    comm|exec PID NAME
    fork PID PARENT
    map PID START LENGTH FILE     a process maps a file
    change KIND NAME START LENGTH [BUILD_ID]   an entry of the history, as a pipe has it;
                                  KIND is as in kernel-names.txt, and "-" is no name
    round                         PERF_RECORD_FINISHED_ROUND
    time TIME                     goes on from that time, which each line advances
    untimed                       the history goes by rounds
    release|arch|cpuid TEXT       a feature section of the header
  Events before the first sample have no time, as synthesized ones.

fake_kernel.py core START LENGTH [START LENGTH]...: an x86-64 kcore. Each
  segment starts with 16 nops and a ret, and is padded with int3.
"""
import struct
import sys

MISC_KERNEL, MISC_USER = 1, 2
MISC_COMM_EXEC, MISC_MMAP_BUILD_ID = 1 << 13, 1 << 14
HEADER_NRCPUS = 7
HEADER_STRINGS = {"release": 4, "arch": 6, "cpuid": 9}
KSYMBOL_BPF, KSYMBOL_OOL = 1, 2
CONTEXTS = {"k": 2**64 - 128, "u": 2**64 - 512}
RECORD_MMAP, RECORD_COMM, RECORD_FORK = 1, 3, 7
RECORD_SAMPLE, RECORD_MMAP2, RECORD_KSYMBOL = 9, 10, 17
RECORD_FINISHED_ROUND, RECORD_EVENT_UPDATE = 68, 78
CHANGES = ["forget", "load", "unload", "bpf-info", "loss-begins", "loss-ends"]


def string(text):
    raw = text.encode()
    return raw + bytes(8 - len(raw) % 8)


def event(kind, misc, body):
    return struct.pack("IHH", kind, misc, 8 + len(body)) + body


def mmap2(name, start, length, pgoff, build_id, ident):
    raw = bytes.fromhex(build_id)
    body = struct.pack("iiQQQB3x20sII", -1, 0, start, length, pgoff, len(raw), raw, 0, 0)
    misc = MISC_KERNEL | (MISC_MMAP_BUILD_ID if raw else 0)
    return event(RECORD_MMAP2, misc, body + string(name) + ident)


def sample(pid, frames, time):
    ips = [CONTEXTS.get(word) or int(word, 16) for word in frames]
    body = struct.pack(f"QiiQQ{len(ips)}Q", ips[1], pid, pid, time, len(ips), *ips)
    return event(RECORD_SAMPLE, MISC_KERNEL if frames[0] == "k" else MISC_USER, body)


def process_event(what, pid, args, time):
    ident = struct.pack("iiQ", pid, pid, time)
    if what == "fork":
        parent = int(args[0])
        return event(RECORD_FORK, 0, struct.pack("4iQ", pid, parent, pid, parent, time) + ident)
    if what == "map":
        body = struct.pack("iiQQQ", pid, pid, int(args[0], 16), int(args[1], 16), 0)
        return event(RECORD_MMAP, MISC_USER, body + string(args[2]) + ident)
    misc = MISC_COMM_EXEC if what == "exec" else 0
    return event(RECORD_COMM, misc, struct.pack("ii", pid, pid) + string(args[0]) + ident)


def change(args, by_rounds, time):
    kind, name, start, length, *build_id = args
    raw = bytes.fromhex("".join(build_id))
    body = struct.pack("<BBBQQII", by_rounds, CHANGES.index(kind) + 1, len(raw), time,
                       int(start, 16), int(length, 16), 0)
    body += raw + name.strip("-").encode() + bytes(2)
    head = struct.pack("QQ", 0x5349484B, 0)
    return event(RECORD_EVENT_UPDATE, 0, head + body + bytes(-len(body) % 8))


def events(lines):
    by_rounds = ["untimed"] in lines
    time, rounds = 0, 1
    for what, *args in lines:
        if time or what in ("sample", "stack"):
            time += 1000
        ident = struct.pack("iiQ", 1, 1, time)
        if what == "time":
            time = int(args[0], 16)
        elif what == "round":
            rounds += 1
            yield event(RECORD_FINISHED_ROUND, 0, b"")
        elif what == "change":
            yield change(args, by_rounds, rounds if by_rounds else time)
        elif what == "kernel":
            start, length = int(args[0], 16), int(args[1], 16)
            yield mmap2("[kernel.kallsyms]_text", start, length, start, "".join(args[2:]), ident)
        elif what in ("module", "mmap"):
            yield mmap2(args[0], int(args[1], 16), int(args[2], 16), 0, "".join(args[3:]), ident)
        elif what == "sample":
            yield sample(1, ["k", *args], 0 if by_rounds else time)
        elif what == "stack":
            yield sample(int(args[0]), args[1:], time)
        elif what in ("comm", "exec", "fork", "map"):
            yield process_event(what, int(args[0]), args[1:], time)
        elif what not in (*HEADER_STRINGS, "untimed"):
            flags = ["load", "unload"].index(what)
            kind = KSYMBOL_BPF if args[2].startswith("bpf_") else KSYMBOL_OOL
            body = struct.pack("QIHH", int(args[0], 16), int(args[1], 16), kind, flags)
            yield event(RECORD_KSYMBOL, 0, body + string(args[2]) + ident)


def record(text):
    lines = [line.split() for line in text if line.strip()]
    data = b"".join(events(lines))
    features = {HEADER_NRCPUS: struct.pack("II", 1, 1)}
    for what, *args in lines:
        if what in HEADER_STRINGS:
            value = string(args[0])
            features[HEADER_STRINGS[what]] = struct.pack("I", len(value)) + value
    # cpu-clock, with IP, TID, TIME and CALLCHAIN, and sample_id_all
    attr = struct.pack("IIQQQQQ", 1, 64, 0, 1, 0x27, 0, 1 << 18).ljust(80, b"\0")
    magic = int.from_bytes(b"PERFILE2", "little")
    header = struct.pack("7Q16xQ24x", magic, 104, len(attr), 104, len(attr), 184, len(data),
                         sum(1 << bit for bit in features))
    index = sections = b""
    for _, section in sorted(features.items()):
        offset = 184 + len(data) + 16 * len(features) + len(sections)
        index += struct.pack("QQ", offset, len(section))
        sections += section
    return header + attr + data + index + sections


def kcore(numbers):
    segments = list(zip(numbers[::2], numbers[1::2]))
    head = struct.pack("<16sHHIQQQIHHH6x", b"\x7fELF\2\1\1", 4, 62, 1, 0, 64, 0, 0, 64, 56,
                       len(segments))
    code = b""
    for start, length in segments:
        head += struct.pack("<II6Q", 1, 7, 4096 + len(code), start, 0, length, length, 4096)
        code += (b"\x90" * 16 + b"\xc3").ljust(length, b"\xcc")
    return head.ljust(4096, b"\0") + code


if sys.argv[1] == "record":
    sys.stdout.buffer.write(record(sys.stdin))
else:
    sys.stdout.buffer.write(kcore([int(arg, 16) for arg in sys.argv[2:]]))
