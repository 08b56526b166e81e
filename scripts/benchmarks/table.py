# SPDX-License-Identifier: GPL-2.0
"""Writes results as Markdown."""

import os
import platform
import re
import subprocess
from itertools import groupby
from pathlib import Path

from inputs import kallsyms
from row import Figures, Result

SAMPLY = "samply, which names no user symbols"
COLUMNS = "| command | wall, ms | speed-up | CPU, ms | memory, MB | passes | targets |"
RULE = "| --- | ---: | ---: | ---: | ---: | ---: | --- |"


def number(value: float) -> str:
    """Rounds to what a timing can tell."""
    return f"{value:,.0f}" if value >= 20 else f"{value:.1f}"


def machine(upstream: Path, patched: Path, runs: int) -> str:
    """A paragraph on what was compared, and where."""
    old, new = (
        subprocess.check_output([perf, "version"], text=True).split()[-1]
        for perf in (upstream, patched)
    )
    model = re.search(
        r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text("utf-8"), re.MULTILINE
    )
    return (
        f"perf {old} → perf {new}, on {os.cpu_count()} CPUs "
        f"({model[1] if model else platform.machine()}) with Linux {platform.release()}.\n"
        f"/proc/kallsyms has {len(kallsyms().splitlines()):,} lines "
        f"({len(kallsyms()) / 1e6:.1f} MB), and /proc/kcore is "
        f"{'present' if Path('/proc/kcore').exists() else 'absent'}.\n"
        f"Runs of the whole benchmark: {runs}.\n"
    )


def line(result: Result) -> str:
    """One row: each cell has upstream's figure, then ours."""
    row, old, new = result.row, result.upstream, result.patched
    name = f"`{row.command}`" + (f" ({row.conditions})" if row.conditions else "")
    targets = ", ".join(
        f"{target}: {'met' if met else '**missed**'}" for target, met in result.targets().items()
    )
    if not isinstance(old, Figures) or not isinstance(new, Figures):
        reason = f"upstream failed, {old}" if isinstance(new, Figures) else f"failed, {new}"
        return f"| {name} | {reason.replace('|', ' ')} | | | | | {targets} |"

    cells = [
        name,
        _pair(old.wall, new.wall, 1e3)
        + (f" ({SAMPLY}: {number(result.samply.wall * 1e3)})" if result.samply else ""),
        f"{number(result.speed_up)}x"
        + (f" ({' to '.join(map(number, result.spread))})" if result.spread else ""),
        _pair(old.cpu, new.cpu, 1e3),
        _pair(old.memory, new.memory, 1e-6),
        "" if new.passes is None else f"{old.passes:.2f} → {new.passes:.2f}",
        targets,
    ]
    return f"| {' | '.join(cells)} |"


def sections(results: list[Result]) -> str:
    """A heading and a table for each section."""
    return "".join(
        "\n".join(["", f"### {section}", "", COLUMNS, RULE, *map(line, rows), ""])
        for section, rows in groupby(results, lambda each: each.section)
    )


def waits(title: str, seconds: dict[str, float]) -> str:
    """The table of the kernel's waits."""
    rows = [f"| {name} | {number(value * 1e3)} |" for name, value in seconds.items()]
    return "\n".join(
        ["", f"### {title}", "", "| system calls | wall, ms |", "| --- | ---: |", *rows, ""]
    )


def _pair(old: float | None, new: float | None, scale: float) -> str:
    return "" if old is None or new is None else f"{number(old * scale)} → {number(new * scale)}"
