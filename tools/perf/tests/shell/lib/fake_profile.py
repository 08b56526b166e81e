# SPDX-License-Identifier: GPL-2.0
"""Write a made-up perf.data to stdout, from one event a line on stdin.

Addresses and lengths are hex.

    arch NAME                     what the header says, as from uname -m
    kernel START LENGTH
    module NAME START LENGTH
    load START LENGTH NAME        a BPF program
    unload START LENGTH NAME
    comm PID NAME
    exec PID NAME
    fork PID PARENT
    mmap PID START LENGTH FILE
    sample PID FRAME...           the innermost first; "k" and "u" start the
                                  frames of the kernel and of user space
"""
import struct
import sys

MMAP, COMM, FORK, SAMPLE, KSYMBOL = 1, 3, 7, 9, 17
MISC_KERNEL, MISC_USER, MISC_COMM_EXEC = 1, 2, 1 << 13
HEADER_ARCH, HEADER_NRCPUS = 6, 7
CONTEXTS = {"k": 2**64 - 128, "u": 2**64 - 512}


def string(text):
    raw = text.encode()
    return raw + bytes(8 - len(raw) % 8)


def mmap(pid, start, length, pgoff, name):
    numbers = (int(word, 16) for word in (start, length, pgoff))
    return struct.pack("iiQQQ", pid, max(pid, 0), *numbers) + string(name)


def side_band(what, args, time):
    """Return the type, the misc field and the body of an event."""
    if what == "kernel":
        return MMAP, MISC_KERNEL, mmap(-1, *args, args[0], "[kernel.kallsyms]_text")
    if what == "module":
        return MMAP, MISC_KERNEL, mmap(-1, *args[1:], "0", args[0])
    if what in ("load", "unload"):
        body = struct.pack("QIHH", int(args[0], 16), int(args[1], 16), 1, what == "unload")
        return KSYMBOL, 0, body + string(args[2])
    pid = int(args[0])
    if what in ("comm", "exec"):
        misc = MISC_COMM_EXEC if what == "exec" else 0
        return COMM, misc, struct.pack("ii", pid, pid) + string(args[1])
    if what == "fork":
        return FORK, 0, struct.pack("4iQ", pid, int(args[1]), pid, int(args[1]), time)
    if what == "mmap":
        return MMAP, MISC_USER, mmap(pid, args[1], args[2], "0", args[3])
    raise ValueError(f"no such event: {what}")


def event(what, args, time):
    if what == "sample":
        ips = [CONTEXTS.get(word) or int(word, 16) for word in args[1:]]
        kind, misc = SAMPLE, MISC_KERNEL if args[1] == "k" else MISC_USER
        body = struct.pack(f"QiiQQ{len(ips)}Q", ips[1], int(args[0]), int(args[0]), time,
                           len(ips), *ips)
    else:
        kind, misc, body = side_band(what, args, time)
        body += struct.pack("iiQ", 0, 0, time)
    return struct.pack("IHH", kind, misc, 8 + len(body)) + body


def profile(lines):
    features = {HEADER_NRCPUS: struct.pack("II", 1, 1)}
    events = []
    for what, *args in filter(None, map(str.split, lines)):
        if what == "arch":
            features[HEADER_ARCH] = struct.pack("I64s", 64, args[0].encode())
        else:
            events.append(event(what, args, 1000 * (len(events) + 1)))
    data = b"".join(events)

    # cpu-clock, with IP, TID, TIME and CALLCHAIN, and sample_id_all
    attr = struct.pack("IIQQQQQ", 1, 64, 0, 1, 0x27, 0, 1 << 18).ljust(80, b"\0")
    header = struct.pack("7Q16xQ24x", int.from_bytes(b"PERFILE2", "little"), 104, len(attr), 104,
                         len(attr), 184, len(data), sum(1 << bit for bit in features))
    index = sections = b""
    for _, section in sorted(features.items()):
        offset = 184 + len(data) + 16 * len(features) + len(sections)
        index += struct.pack("QQ", offset, len(section))
        sections += section
    return header + attr + data + index + sections


sys.stdout.buffer.write(profile(sys.stdin))
