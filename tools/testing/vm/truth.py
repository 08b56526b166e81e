# SPDX-License-Identifier: GPL-2.0
"""Knows what was really at each kernel address when a guest called note_truth."""

import bisect
from collections import defaultdict
from pathlib import Path

from frames import KERNEL_START, UNKNOWN, Frame

PAGE = 4096
NO_SYMBOL = "nosymbol"
OWNER_AREAS = {"[__builtin__ftrace]": "ftrace", "[__builtin__kprobes]": "kprobe"}
PADDING = ("__pfx_", "__cfi_")
ONE_PAGE_AREAS = ("ftrace", "kprobe", "dispatcher")


def rows(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines()]


def area_of(kind: str, name: str, owner: str) -> str:
    """Returns the area of the code that follows a line of kallsyms."""
    if kind not in "tTwW":
        return NO_SYMBOL
    if not owner:
        return "core"
    if owner != "[bpf]":
        return OWNER_AREAS.get(owner, "module")
    image = name.split("_")[1]
    return image if image in ("trampoline", "dispatcher") else "bpf"


def holder(modules: list[tuple[int, str]], address: int) -> str:
    """Returns the module whose code starts last before the address."""
    above = bisect.bisect_right(modules, address, key=lambda module: module[0])
    return modules[above - 1][1] if above else ""


class Truth:
    """A copy of /proc/kallsyms, with one of /proc/modules and what copy-symbols adds.

    A symbol ends at the next one, or earlier where its end is known. What lies
    between that end and the next symbol, or behind data, is code with no symbol.
    """

    def __init__(self, path: Path) -> None:
        self.names: dict[int, list[str]] = defaultdict(list)
        self.areas: dict[int, str] = {}
        self.addresses: dict[str, int] = {}
        self.ends = {int(a, 16): int(b, 16) for a, b in rows(path.with_suffix(".ends"))}
        self.after_calls = {int(row[0], 16) for row in rows(path.with_suffix(".calls"))}
        last_functions: dict[str, tuple[int, str]] = {}
        listed = rows(path.with_suffix(".modules"))
        modules = sorted((int(row[5], 16), f"[{row[0]}]") for row in listed)
        for text, kind, name, *rest in rows(path):
            address, owner = int(text, 16), "".join(rest)
            area = area_of(kind, name, owner)
            # ftrace goes on listing a freed init function, whose place may be taken.
            if area == "module" and holder(modules, address) != owner:
                continue
            self.names[address].append(name)
            self.addresses[name] = address
            if area != NO_SYMBOL or address not in self.areas:
                self.areas[address] = area
            if area in ONE_PAGE_AREAS:
                self.ends[address] = address + PAGE
            elif area == "module":
                last_functions[owner] = max(last_functions.get(owner, (0, "")), (address, name))

        functions = rows(path.parents[1] / "sizes")
        sizes = {(f"[{module}]", name): size for module, name, size in functions}
        for owner, (address, name) in last_functions.items():
            if (owner, name) in sizes:
                self.ends[address] = address + int(sizes[owner, name], 16)
        # On arm64 a module starts with branch stubs.
        for start, _ in modules:
            self.areas.setdefault(start, NO_SYMBOL)
        self.starts = sorted(self.areas)

    def locate(self, address: int) -> tuple[str, int]:
        """Returns the area of an address, and the start of the nearest symbol."""
        start = self.starts[bisect.bisect_right(self.starts, address) - 1]
        inside = start <= address < self.ends.get(start, address + 1)
        return self.areas[start] if inside else NO_SYMBOL, start

    def describe(self, address: int) -> str:
        area, start = self.locate(address)
        place = f"{(self.names[start] or ['a module'])[0]}+{address - start:#x}"
        return f"which has no symbol (at {place})" if area == NO_SYMBOL else f"which is {place}"

    def has_name(self, frame: Frame, address: int) -> bool:
        area, start = self.locate(address)
        named = area != NO_SYMBOL and frame.name in self.names[start]
        return named and frame.offset in (None, frame.address - start)

    def is_padding(self, address: int) -> bool:
        return any(name.startswith(PADDING) for name in self.names[self.locate(address)[1]])

    def may_follow_call(self, address: int) -> bool:
        """Tells whether a call can end just before the address."""
        area, start = self.locate(address)
        if self.is_padding(address - 1):
            return False
        if start != address or area == NO_SYMBOL or self.is_padding(address):
            return True
        # The code was not read at the start of a page, and that of the boot has been freed.
        freed = range(self.addresses["_sinittext"], self.addresses["_einittext"])
        return address in self.after_calls or address % PAGE == 0 or address in freed

    def judge(self, frame: Frame) -> tuple[str, str]:
        """Returns the frame's area, and "right", "wrong" or "unresolved"."""
        if frame.address < KERNEL_START:
            # A table may give an offset or nothing. Then the name only has to exist.
            if frame.name in self.addresses:
                return self.areas[self.addresses[frame.name]], "right"
            return "core", "unresolved" if frame.name == UNKNOWN else "wrong"
        # After a call that never returns, the return address is past the function.
        returns = frame.is_caller and self.may_follow_call(frame.address)
        if returns and self.has_name(frame, frame.address - 1):
            return self.locate(frame.address - 1)[0], "right"
        area = self.locate(frame.address)[0]
        if frame.name == UNKNOWN:
            return area, "unresolved"
        if returns and frame.name.startswith("__pfx_") and frame.offset == 0:
            return area, "wrong"
        return area, "right" if self.has_name(frame, frame.address) else "wrong"
