# SPDX-License-Identifier: GPL-2.0
"""Makes kallsyms files and profiles of kernels that are larger than the running one."""

import random
import struct
from collections.abc import Iterator

# From include/uapi/linux/perf_event.h
RECORD_MMAP = 1
RECORD_SAMPLE = 9
RECORD_KSYMBOL = 17
MISC_KERNEL = 1
KSYMBOL_TYPE_BPF = 1

HEADER = struct.Struct("=IHH")
PIPE_HEADER_SIZE = 16
SAMPLE_ID = bytes(16)  # the pid, tid and time that end each record

SYMBOL_SIZE = 256
SYMBOLS_PER_MODULE = 64
MODULE_SIZE = SYMBOL_SIZE * SYMBOLS_PER_MODULE


def core_lines(kallsyms: str) -> list[str]:
    """The lines that belong to no module or BPF program."""
    return [line for line in kallsyms.splitlines(keepends=True) if "\t" not in line]


def free_address(kallsyms: str) -> int:
    """An address well above the core kernel."""
    return (int(core_lines(kallsyms)[-1].split()[0], 16) | 0xFFFFFF) + 0x1000001


def multiplied(kallsyms: str, factor: int) -> Iterator[str]:
    """The core symbols, each followed by new ones at the next addresses."""
    for line in core_lines(kallsyms):
        address, kind, name = line.split()
        yield line
        for n in range(1, factor):
            yield f"{int(address, 16) + n:016x} {kind} {name}_{n}\n"


def with_modules(kallsyms: str, modules: int) -> Iterator[str]:
    """The core symbols, and those of the modules that module_profile() maps."""
    yield from core_lines(kallsyms)
    base = free_address(kallsyms)
    for n in range(modules * SYMBOLS_PER_MODULE):
        yield f"{base + n * SYMBOL_SIZE:016x} t function_{n}\t[module{n // SYMBOLS_PER_MODULE}]\n"


def module_profile(profile: bytes, base: int, modules: int) -> bytes:
    """Adds modules to a profile, and moves samples into them."""
    records = [
        _record(
            RECORD_MMAP,
            struct.pack("=iIQQQ", -1, 0, base + n * MODULE_SIZE, MODULE_SIZE, 0),
            f"/lib/modules/bench/module{n}.ko",
        )
        for n in range(modules)
    ]
    return _splice(profile, records, base, modules * SYMBOLS_PER_MODULE)


def bpf_profile(profile: bytes, base: int, programs: int) -> bytes:
    """Adds BPF programs to a profile, and moves samples into them."""
    records = [
        _record(
            RECORD_KSYMBOL,
            struct.pack("=QIHH", base + n * SYMBOL_SIZE, SYMBOL_SIZE, KSYMBOL_TYPE_BPF, 0),
            f"bpf_prog_{n:016x}_bench",
        )
        for n in range(programs)
    ]
    return _splice(profile, records, base, programs)


def text_symbols(kallsyms: str) -> list[tuple[int, str, str]]:
    """The address, type and name of each symbol in the core kernel's text."""
    lines = map(str.split, core_lines(kallsyms))
    symbols = [(int(address, 16), kind, name) for address, kind, name in lines if kind in "tTwW"]
    end = next((address for address, _, name in symbols if name == "_etext"), symbols[-1][0])
    return [symbol for symbol in symbols if symbol[0] <= end]


def scrambled(profile: bytes, kallsyms: str) -> bytes:
    """Moves each kernel address in the samples of a piped profile, so that no stack repeats."""
    symbols = text_symbols(kallsyms)
    text = range(symbols[0][0], symbols[-1][0])
    chance = random.Random(0)
    out = bytearray(profile)
    offset = PIPE_HEADER_SIZE
    while offset < len(out):
        kind, _, size = HEADER.unpack_from(out, offset)
        for at in range(offset + HEADER.size, offset + size, 8) if kind == RECORD_SAMPLE else ():
            if struct.unpack_from("=Q", out, at)[0] in text:
                struct.pack_into("=Q", out, at, chance.choice(text))
        offset += size
    return bytes(out)


def _record(kind: int, fields: bytes, name: str) -> bytes:
    body = fields + name.encode() + bytes(8 - len(name) % 8) + SAMPLE_ID
    return HEADER.pack(kind, MISC_KERNEL, HEADER.size + len(body)) + body


def _splice(profile: bytes, records: list[bytes], base: int, symbols: int) -> bytes:
    """Puts the records before the first sample, and every other sample at a new symbol.

    The profile is in pipe format, and its samples begin with their address.
    """
    out = bytearray(profile[:PIPE_HEADER_SIZE])
    offset, samples = PIPE_HEADER_SIZE, 0
    while offset < len(profile):
        kind, _, size = HEADER.unpack_from(profile, offset)
        record = bytearray(profile[offset : offset + size])
        offset += size
        if kind == RECORD_SAMPLE:
            if samples == 0:
                out += b"".join(records)
            if samples % 2:
                symbol = samples * 7919 % symbols
                struct.pack_into("=Q", record, HEADER.size, base + symbol * SYMBOL_SIZE)
            samples += 1
        out += record
    return bytes(out)
