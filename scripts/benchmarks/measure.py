# SPDX-License-Identifier: GPL-2.0
"""Takes the figures of one row for one binary."""

import json
import re
import shlex
import statistics
import time

from inputs import kallsyms
from row import Figures, Row
from sandbox import Sandbox
from terminal import time_on_terminal

SECONDS_PER_ROW = 0.4
MIN_RUNS = 3
SLOW = 0.5  # a command that takes longer is timed only once after its warm-up
MAX_RUNS = 40
IDLE = 1.2  # the kernel turns perf's scheduler hooks off a second after the last event
READS = "read,pread64,readv,preadv,preadv2,sendfile,splice,copy_file_range"


def measure(sandbox: Sandbox, row: Row, argv: list[str]) -> Figures:
    """Runs the command once to warm up, then as often as its time allows."""
    # A command on a terminal is killed, which can be before it has written the cache.
    if row.until or row.keeps_no_cache:
        sandbox.run(["perf", "kallsyms", "schedule"])

    if row.until:
        walls = [time_on_terminal(sandbox, argv, row.until, row.key) for _ in range(2)]
        while walls[-1] < SLOW and (
            len(walls) <= MIN_RUNS or (not row.key and sum(walls) < SECONDS_PER_ROW)
        ):
            walls.append(time_on_terminal(sandbox, argv, row.until, row.key))
        return Figures(min(walls) if row.long else statistics.median(walls[1:]))
    if row.long:
        return best_of_two(sandbox, argv)

    prepare = None
    if row.cold:
        prepare = ["rm", "-rf", str(sandbox.cache)]
    elif row.spaced:
        prepare = ["sleep", str(IDLE)]

    sandbox.run(argv)
    if row.cold and prepare:
        sandbox.run(prepare)
    start = time.perf_counter()
    memory, passes = _footprint(sandbox, argv)
    took = time.perf_counter() - start

    estimate = took + (IDLE if row.spaced else 0)
    runs = 1 if took > SLOW else max(MIN_RUNS, min(MAX_RUNS, int(SECONDS_PER_ROW / estimate)))
    wall, cpu = _hyperfine(sandbox, argv, runs, prepare)
    return Figures(wall, cpu, memory, passes)


def best_of_two(sandbox: Sandbox, argv: list[str]) -> Figures:
    """For a command that takes seconds, so that a warm-up is worth timing too."""
    runs = []
    for _ in range(2):
        start = time.perf_counter()
        sandbox.run(["time", "-f%U %S %M", "-ousage", *argv])
        wall = time.perf_counter() - start
        user, system, kib = map(float, (sandbox.cwd / "usage").read_bytes().split())
        runs.append(Figures(wall, user + system, kib * 1024))
    return min(runs, key=lambda run: run.wall)


def _hyperfine(
    sandbox: Sandbox, argv: list[str], runs: int, prepare: list[str] | None
) -> tuple[float, float]:
    """The median wall time and the mean CPU time."""
    options = ["--shell=none", f"--runs={runs}", "--export-json=times.json"]
    if prepare:
        options.append(f"--prepare={shlex.join(prepare)}")
    sandbox.run(["hyperfine", *options, shlex.join(argv)])
    times = json.loads((sandbox.cwd / "times.json").read_bytes())["results"][0]
    return times["median"], times["user"] + times["system"]


def _footprint(sandbox: Sandbox, argv: list[str]) -> tuple[float, float]:
    """The peak memory, and the bytes read from /proc/kallsyms over its size."""
    strace = ["strace", "-f", "--seccomp-bpf", "-s0", "-P/proc/kallsyms", f"-etrace={READS}"]
    sandbox.run([*strace, "-oreads", "time", "-f%M", "-omemory", *argv])
    kib = int((sandbox.cwd / "memory").read_bytes())
    reads = re.findall(rb"= (\d+)$", (sandbox.cwd / "reads").read_bytes(), re.MULTILINE)
    return kib * 1024, sum(map(int, reads)) / len(kallsyms())
