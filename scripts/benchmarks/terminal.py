# SPDX-License-Identifier: GPL-2.0
"""Times what a person at a terminal waits for: the first output, or the exit after a key."""

import os
import re
import select
import signal
import subprocess
import termios
import time

from sandbox import CommandFailed, Sandbox

TIMEOUT = 30
SETTLE = 0.25  # seconds between the first output and the key


def time_on_terminal(sandbox: Sandbox, argv: list[str], until: str, key: str) -> float:
    """Seconds until the output matches or, given a key, from pressing it to the exit."""
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (40, 120))
    start = time.perf_counter()
    with subprocess.Popen(
        ["setsid", "--ctty", *argv], stdin=theirs, stdout=theirs, stderr=theirs, **sandbox.options()
    ) as process:
        os.close(theirs)
        try:
            if not _read(ours, TIMEOUT, until):
                raise CommandFailed(f"no {until!r} in the output")
            if not key:
                return time.perf_counter() - start

            _read(ours, SETTLE)
            start = time.perf_counter()
            os.write(ours, key.encode())
            _read(ours, TIMEOUT)
            process.wait(1)
            return time.perf_counter() - start
        except subprocess.TimeoutExpired as error:
            raise CommandFailed(f"no exit after {key!r}") from error
        finally:
            process.send_signal(signal.SIGKILL)
            os.close(ours)


def _read(terminal: int, seconds: float, pattern: str = "") -> bool:
    """Reads until the pattern shows (True), the time is up or the command has exited."""
    output = b""
    deadline = time.monotonic() + seconds
    while select.select([terminal], [], [], max(0, deadline - time.monotonic()))[0]:
        try:
            output += os.read(terminal, 65536)
        except OSError:
            break
        if pattern and re.search(pattern.encode(), output):
            return True
        if time.monotonic() > deadline:
            break
    return False
