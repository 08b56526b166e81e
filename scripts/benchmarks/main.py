# SPDX-License-Identifier: GPL-2.0
"""Runs the rows with both binaries. scripts/bench is the way in."""

import argparse
import os
import re
import shlex
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import table
from bystander import bystander
from chart import chart, headline_table
from inputs import Inputs
from kernel_waits import kernel_waits
from measure import best_of_two, measure
from row import VERSION, Figures, Result, Row, medians
from rows import SECTIONS
from sandbox import CommandFailed, Sandbox

WAITS = "The kernel's waits"
THREADS = 2000


def run_row(row: Row, sandbox: Sandbox, inputs: Inputs, argv: list[str]) -> Figures | str:
    """The row's figures for one binary, or why there are none."""
    try:
        files = inputs.named_in([*argv, "vmlinux"] if row.vmlinux else argv)
        sandbox.reset(files, inputs.sandbox.cache if files else None)
        return measure(sandbox, row, argv)
    except CommandFailed as error:
        return str(error)


def run_samply(row: Row, sandbox: Sandbox) -> Figures | None:
    """What samply takes for the file that the row has just read, if it is installed."""
    if not row.samply or not shutil.which("samply"):
        return None
    argv = ["samply", "import", "--save-only", "-o", "profile.json", row.command.split()[-1]]
    try:
        return best_of_two(sandbox, argv)
    except CommandFailed as error:
        print(f"samply: {error}", file=sys.stderr)
        return None


def run_rows(
    rows: list[tuple[str, Row]], binaries: list[Path], scripts: Path, out: Path
) -> list[Result]:
    """Runs each row with upstream's binary, then ours, and prints it."""
    results: list[Result] = []
    # An ordinary user may be unable to reach the checkout.
    with TemporaryDirectory(dir=out) as work, TemporaryDirectory() as public:
        Path(public).chmod(0o755)
        inputs = Inputs(Sandbox(Path(work, "inputs"), binaries[0]), binaries[1])
        sandboxes = {
            user: [
                Sandbox(Path(folder, name), perf, unprivileged=user)
                for name, perf in zip(("upstream", "patched"), binaries, strict=True)
            ]
            for user, folder in ((False, work), (True, public))
        }
        for section, row in rows:
            with bystander(THREADS if row.threads else 1) as pid:
                argv = shlex.split(row.command.format(pid=pid, scripts=shlex.quote(str(scripts))))
                old, new = (run_row(row, box, inputs, argv) for box in sandboxes[row.user])
            # ONLY may have left out the row that this one is ten times the size of.
            listed = SECTIONS[section]
            follows = results and results[-1].row == listed[listed.index(row) - 1]
            before = results[-1] if follows else None
            version = next((done for done in results if done.row.command == VERSION), None)
            samply = run_samply(row, sandboxes[row.user][1])
            results.append(Result(section, row, old, new, before, version, samply))
            print(table.line(results[-1]), flush=True)
    return results


def main() -> int:
    """Returns 1 if our binary fails a row that upstream's runs."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="")
    parser.add_argument("--runs", type=int, default=1, choices=range(1, 100), metavar="RUNS")
    for name in ("upstream", "patched", "scripts", "out"):
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    args = parser.parse_args()
    try:
        only = re.compile(args.only, re.IGNORECASE)
    except re.error as error:
        sys.exit(f"error: ONLY is not a regular expression: {error}")

    rows = [
        (section, row)
        for section, section_rows in SECTIONS.items()
        for row in section_rows
        if only.search(f"{section}: {row.name}")
    ]
    for program in {row.needs for _, row in rows if row.needs and not shutil.which(row.needs)}:
        print(f"There is no {program}: leaving its rows out.", file=sys.stderr)
        rows = [(section, row) for section, row in rows if row.needs != program]
    with_waits = bool(only.search(WAITS))
    if os.geteuid() != 0:
        print("Not root: running only the rows of an ordinary user.", file=sys.stderr)
        rows, with_waits = [(section, row) for section, row in rows if row.user], False
    if not rows and not with_waits:
        sys.exit(f"error: no row matches ONLY={args.only}")

    args.out.mkdir(parents=True, exist_ok=True)
    text = table.machine(args.upstream, args.patched, args.runs)
    print(text, table.COLUMNS, table.RULE, sep="\n", flush=True)
    binaries = [args.upstream, args.patched]
    results = medians([run_rows(rows, binaries, args.scripts, args.out) for _ in range(args.runs)])
    text += table.sections(results)
    if with_waits:
        try:
            waits = table.waits(WAITS, kernel_waits())
            print(waits)
            text += waits
        except OSError as error:
            print(f"{WAITS}: not measured: {error}", file=sys.stderr)

    (args.out / "results.md").write_text(text, "utf-8")
    (args.out / "headline.md").write_text(headline_table(results), "utf-8")
    (args.out / "speedup.svg").unlink(missing_ok=True)
    if picture := chart(results):
        (args.out / "speedup.svg").write_text(picture, "utf-8")

    verdicts = [met for result in results for met in result.targets().values()]
    print(f"\n{sum(verdicts)} targets met, {verdicts.count(False)} missed. See {args.out}")
    return int(any("runs" in result.targets() for result in results))


if __name__ == "__main__":
    sys.exit(main())
