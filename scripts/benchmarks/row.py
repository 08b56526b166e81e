# SPDX-License-Identifier: GPL-2.0
"""What a row of the benchmark is, and how its figures are judged."""

from dataclasses import dataclass, replace
from operator import attrgetter

# A row is slower than upstream only beyond the noise of a quiet machine.
NOISE_RATIO = 1.1
NOISE_SECONDS = 0.001
NOISE_BYTES = 1e6

VERSION = "perf version"  # what it costs to start perf at all


@dataclass(frozen=True)
class Row:
    """A command, the conditions that it runs under, and its targets."""

    # A word that names one of inputs.py's files brings that file in. {pid} is a
    # sleeping process, and {scripts} the folder of perf's Python scripts.
    command: str

    cold: bool = False  # start each run with no build-id cache
    keeps_no_cache: bool = False  # the command does not write one, so another must
    spaced: bool = False  # let the machine idle before each run
    user: bool = False  # run without privileges
    threads: bool = False  # {pid} has 2,000 threads
    vmlinux: bool = False  # the working directory has the running kernel's
    # Takes seconds, so gets few runs. Its target is also no more memory than upstream.
    long: bool = False
    needs: str = ""  # the program that is profiled; without it, the row is left out
    samply: bool = False  # time "samply import" of the last word too

    # Run on a terminal, and time until the output matches this pattern ...
    until: str = ""
    # ... or then press this key, and time from there to the exit.
    key: str = ""
    note: str = ""  # says in the table what is timed

    faster: float = 0  # target: upstream's wall time over ours
    less_cpu: float = 0
    within: float = 0  # target: most MB above the memory of our VERSION
    passes: float | None = None  # target: most of /proc/kallsyms that may be read
    at_most: float = 0  # target: our wall time over that of the row before
    tenfold: bool = False  # target: at most ten times the cost of the row before

    headline: bool = False  # goes into the README and its chart

    @property
    def conditions(self) -> str:
        """The words that tell this row from others with the same command."""
        words = {
            "cold": self.cold,
            "after a pause": self.spaced,
            "ordinary user": self.user,
            "2,000 threads": self.threads,
            "vmlinux at hand": self.vmlinux,
            self.note: bool(self.note),
        }
        return ", ".join(word for word, applies in words.items() if applies)

    @property
    def name(self) -> str:
        """The command with its conditions."""
        return f"{self.command} ({self.conditions})" if self.conditions else self.command


@dataclass(frozen=True)
class Figures:
    """What one binary cost. A row that runs on a terminal has only a wall time."""

    wall: float  # seconds
    cpu: float | None = None  # seconds
    memory: float | None = None  # bytes
    passes: float | None = None


@dataclass(frozen=True)
class Result:
    """A row with the figures of both binaries, or why one has none."""

    section: str
    row: Row
    upstream: Figures | str
    patched: Figures | str
    before: "Result | None" = None
    version: "Result | None" = None
    samply: Figures | None = None
    spread: tuple[float, float] | None = None  # the least and the most speed-up of all runs

    @property
    def speed_up(self) -> float:
        """Upstream's wall time over ours, or 0 if either failed."""
        old, new = self.upstream, self.patched
        return old.wall / new.wall if isinstance(old, Figures) and isinstance(new, Figures) else 0

    def targets(self) -> dict[str, bool]:
        """Whether each target that could be checked is met."""
        row, old, new = self.row, self.upstream, self.patched
        if isinstance(new, str):
            return {} if isinstance(old, str) else {"runs": False}

        met: dict[str, bool] = {}
        if isinstance(old, Figures):
            if row.faster:
                met[f"{row.faster:g}x"] = old.wall >= row.faster * new.wall
            else:
                met["no slower"] = new.wall <= old.wall * NOISE_RATIO + NOISE_SECONDS
            if row.less_cpu and old.cpu and new.cpu:
                met[f"CPU {row.less_cpu:g}x"] = old.cpu >= row.less_cpu * new.cpu
            if row.long and old.memory and new.memory:
                met["no more memory"] = new.memory <= old.memory + NOISE_BYTES
        floor = self.version.patched if self.version else None
        if row.within and isinstance(floor, Figures) and floor.memory and new.memory:
            met[f"within {row.within:g} MB"] = new.memory <= floor.memory + row.within * 1e6
        if row.passes is not None and new.passes is not None:
            met[f"passes ≤ {row.passes:g}"] = round(new.passes, 2) <= row.passes
        small = self.before.patched if self.before else None
        if row.at_most and isinstance(small, Figures):
            met[f"{row.at_most:g} times the row above"] = new.wall <= row.at_most * small.wall
        if row.tenfold and isinstance(small, Figures):
            met["linear"] = new.wall <= 10 * small.wall and (
                (new.memory or 0) <= 10 * (small.memory or 0)
            )
        return met


def medians(runs: list[list[Result]]) -> list[Result]:
    """For each row, the run with the median speed-up, or else one that failed."""
    chosen: list[Result] = []
    for results in zip(*runs, strict=True):
        ranked = sorted(results, key=attrgetter("speed_up"))
        middle = ranked[(len(ranked) - 1) // 2 if ranked[0].speed_up else 0]
        spread = (ranked[0].speed_up, ranked[-1].speed_up) if len(ranked) > 1 else None
        # A target that refers to the row above goes by the figures that are shown for it.
        before = chosen[-1] if middle.before else None
        chosen.append(replace(middle, spread=spread, before=before))
    return chosen
