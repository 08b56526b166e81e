# SPDX-License-Identifier: GPL-2.0
"""A folder with one perf binary, its own HOME and its own working directory."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

NOBODY = 65534
TIMEOUT = 120


class CommandFailed(Exception):
    """A command failed or took too long."""


class Sandbox:
    """Runs commands so that "perf" is the given binary, also when perf calls itself."""

    def __init__(self, root: Path, perf: Path, *, unprivileged: bool = False) -> None:
        self.root = root
        self.home = root / "home"
        self.cache = self.home / ".debug"
        self.cwd = root / "cwd"
        self.uid = NOBODY if unprivileged and os.geteuid() == 0 else None

        (root / "bin").mkdir(parents=True)
        for program in (perf, perf.parent / "perf-archive"):
            if program.exists():
                shutil.copy(program, root / "bin" / ("perf" if program == perf else program.name))

    def reset(self, files: list[Path], cache: Path | None = None) -> None:
        """Starts afresh, with copies of the files and of a build-id cache."""
        for folder in (self.home, self.cwd):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
        for file in files:
            shutil.copy(file, self.cwd)
        if cache and cache.exists():
            shutil.copytree(cache, self.cache, symlinks=True)
        if self.uid is not None:
            subprocess.run(["chown", "-hR", str(self.uid), self.root], check=True)

    def options(self) -> dict[str, Any]:
        """The arguments for subprocess that put a command in the sandbox."""
        env = {
            "HOME": str(self.home),
            "PATH": f"{self.root / 'bin'}:{os.environ['PATH']}",
            "TERM": "xterm",
            "LC_ALL": "C",
            "PERF_CONFIG": "/dev/null",
        }
        options: dict[str, Any] = {"cwd": self.cwd, "env": env}
        if self.uid is not None:
            options.update(user=self.uid, group=self.uid, extra_groups=[])
        return options

    def run(self, argv: list[str]) -> None:
        """Runs a command to its end, and discards its output."""
        try:
            done = subprocess.run(
                ["timeout", str(TIMEOUT), *argv],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                check=False,
                **self.options(),
            )
        except OSError as error:
            raise CommandFailed(str(error)) from error
        if done.returncode:
            lines = done.stderr.decode(errors="replace").strip().splitlines()
            raise CommandFailed(f"status {done.returncode}: {lines[0] if lines else 'no message'}")
