# SPDX-License-Identifier: GPL-2.0
"""What a row of the benchmark is, and how its figures are judged."""

from dataclasses import dataclass

# A row is slower than upstream only beyond the noise of a quiet machine.
NOISE_RATIO = 1.1
NOISE_SECONDS = 0.001


@dataclass(frozen=True)
class Row:
    """A command, the conditions that it runs under, and its targets."""

    # A word that names one of inputs.py's files brings that file in. {pid} is a
    # sleeping process.
    command: str

    cold: bool = False  # start each run with no build-id cache
    spaced: bool = False  # let the machine idle before each run
    user: bool = False  # run without privileges
    threads: bool = False  # {pid} has 2,000 threads

    # Run on a terminal, and time until the output matches this pattern ...
    until: str = ""
    # ... or then press this key, and time from there to the exit.
    key: str = ""
    note: str = ""  # says in the table what until and key time

    faster: float = 0  # target: upstream's wall time over ours
    less_cpu: float = 0
    less_memory: float = 0
    passes: float | None = None  # target: most of /proc/kallsyms that may be read
    tenfold: bool = False  # target: at most ten times the cost of the row before

    headline: bool = False  # goes into the chart

    @property
    def conditions(self) -> str:
        """The words that tell this row from others with the same command."""
        words = {
            "cold": self.cold,
            "spaced": self.spaced,
            "ordinary user": self.user,
            "2,000 threads": self.threads,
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
            if row.less_memory and old.memory and new.memory:
                met[f"memory {row.less_memory:g}x"] = old.memory >= row.less_memory * new.memory
        if row.passes is not None and new.passes is not None:
            met[f"passes ≤ {row.passes:g}"] = round(new.passes, 2) <= row.passes
        if row.tenfold and self.before and isinstance(small := self.before.patched, Figures):
            met["linear"] = new.wall <= 10 * small.wall and (
                (new.memory or 0) <= 10 * (small.memory or 0)
            )
        return met
