# SPDX-License-Identifier: GPL-2.0
"""Reads kernel frames out of what perf script and perf top print."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

KERNEL_START = 1 << 63
UNKNOWN = "[unknown]"
SCRIPT_LINE = re.compile(
    r"(?:\s*(?P<comm>[^\t]+?)\s+|\t\s*)(?P<address>[0-9a-f]+) "
    r"(?P<name>\S+?)(?:\+0x(?P<offset>[0-9a-f]+))? \((?P<dso>.*)\)"
)
TABLE_ROW = re.compile(r".*% +(?:(?P<address>0x[0-9a-f]+|0) +. )?\[k\] (?P<name>\S+) *")


class Frame(NamedTuple):
    """A kernel address as perf printed it. A table has no offset and no dso."""

    comm: str
    address: int
    name: str
    offset: int | None = None
    dso: str | None = None
    is_caller: bool = False

    def __str__(self) -> str:
        offset = "" if self.offset is None else f"+{self.offset:#x}"
        return f"{self.address:x} {self.name}{offset} {self.dso or ''}".rstrip()


def script_frames(path: Path) -> Iterator[Frame]:
    """Yields the kernel frames of perf script, with call chains or without."""
    comm, depth = "", 0
    for line in path.read_text(errors="replace").splitlines():
        match = SCRIPT_LINE.fullmatch(line)
        if not match:
            comm, depth = line.strip(), 0
            continue
        if match["comm"]:
            comm, depth = match["comm"], 0
        address, offset = int(match["address"], 16), int(match["offset"] or "0", 16)
        if address >= KERNEL_START:
            yield Frame(comm, address, match["name"], offset, match["dso"], depth > 0)
        depth += 1


def table_frames(path: Path, comm: str) -> Iterator[Frame]:
    """Yields the rows of perf top, where an unresolved name is an address."""
    for line in path.read_text(errors="replace").splitlines():
        if match := TABLE_ROW.fullmatch(line):
            if match["name"].startswith("0x"):
                yield Frame(comm, int(match["address"] or match["name"], 16), UNKNOWN)
            else:
                yield Frame(comm, int(match["address"] or "0", 16), match["name"])
