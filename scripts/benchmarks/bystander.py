# SPDX-License-Identifier: GPL-2.0
"""A process for perf to look at: as a program, it idles with a given number of threads."""

import select
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def bystander(threads: int) -> Iterator[int]:
    """Keeps such a process running, and gives its pid."""
    with subprocess.Popen(
        [sys.executable, __file__, str(threads)], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        assert process.stdout
        process.stdout.readline()
        yield process.pid


def idle(threads: int) -> None:
    """Sleeps until standard input is closed."""
    threading.stack_size(256 * 1024)
    never = threading.Event()
    for _ in range(threads - 1):
        threading.Thread(target=never.wait, daemon=True).start()
    print("ready", flush=True)

    # A system call every 2 ms, or "perf trace -a" would wait for one on a quiet machine.
    while not select.select([sys.stdin], [], [], 0.002)[0]:
        pass


if __name__ == "__main__":
    idle(int(sys.argv[1]))
