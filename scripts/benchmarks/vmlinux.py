# SPDX-License-Identifier: GPL-2.0
"""Makes a stand-in for the running kernel's vmlinux: its symbols and build id, but no code."""

import struct
import sys
from itertools import pairwise
from pathlib import Path

from sandbox import CommandFailed
from synthetic import text_symbols

PAGE = 4096
ET_EXEC, PT_LOAD, PF_RX, SHF_ALLOC_EXEC = 2, 1, 5, 6
SHT_PROGBITS, SHT_SYMTAB, SHT_STRTAB, SHT_NOTE = 1, 2, 3, 7
STT_FUNC, STB_GLOBAL = 2, 1
TEXT, STRINGS = 1, 4  # the numbers of these sections
ELF = struct.Struct("=16sHHIQQQIHHHHHH")
SEGMENT = struct.Struct("=II6Q")
SECTION = struct.Struct("=IIQQQQIIQQ")
SYMBOL = struct.Struct("=IBBHQQ")


def stand_in_vmlinux(kallsyms: str) -> bytes:
    """An ELF file that perf takes for the kernel's."""
    ident, _, machine, *_ = ELF.unpack_from(Path(sys.executable).read_bytes())
    notes = Path("/sys/kernel/notes")
    if ident[4] != 2 or not notes.exists():
        raise CommandFailed("a stand-in vmlinux needs a 64-bit kernel with /sys/kernel/notes")

    strings = bytearray(1)

    def string(text: str) -> int:
        strings.extend(text.encode() + b"\0")
        return len(strings) - len(text) - 1

    symbols = text_symbols(kallsyms)
    start, size = symbols[0][0], symbols[-1][0] - symbols[0][0]
    table = bytes(SYMBOL.size) + b"".join(
        SYMBOL.pack(string(name), STB_GLOBAL << 4 | STT_FUNC, 0, TEXT, address, end - address)
        for (address, _, name), (end, _, _) in pairwise(symbols)
    )
    # name, type, flags, address, content, link, info, size of an entry
    sections = [
        (string(".text"), SHT_PROGBITS, SHF_ALLOC_EXEC, start, bytes(size), 0, 0, 0),
        (string(".notes"), SHT_NOTE, 0, 0, notes.read_bytes(), 0, 0, 0),
        (string(".symtab"), SHT_SYMTAB, 0, 0, table, STRINGS, 1, SYMBOL.size),
        (string(".strtab"), SHT_STRTAB, 0, 0, bytes(strings), 0, 0, 0),
    ]

    out, headers = bytearray(PAGE), bytes(SECTION.size)
    for name, kind, flags, address, content, link, info, entry in sections:
        headers += SECTION.pack(
            name, kind, flags, address, len(out), len(content), link, info, 4, entry
        )
        out += content + bytes(-len(content) % 8)
    sizes = (ELF.size, SEGMENT.size, 1, SECTION.size, len(sections) + 1)
    ELF.pack_into(out, 0, ident, ET_EXEC, machine, 1, start, ELF.size, len(out), 0, *sizes, STRINGS)
    SEGMENT.pack_into(out, ELF.size, PT_LOAD, PF_RX, PAGE, start, start, size, size, PAGE)
    return bytes(out + headers)
