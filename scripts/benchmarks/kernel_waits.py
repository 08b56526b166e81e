# SPDX-License-Identifier: GPL-2.0
"""Times the kernel's waits for RCU with bare system calls, without perf."""

import ctypes
import os
import platform
import socket
import statistics
import struct
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import IDLE

PERF_EVENT_OPEN = {"x86_64": 298, "aarch64": 241, "riscv64": 241, "ppc64le": 319, "s390x": 331}
TYPE_SOFTWARE = 1
TYPE_TRACEPOINT = 2
ATTR_SIZE = 64
RUNS = 5


def kernel_waits() -> dict[str, float]:
    """The median seconds of each experiment. Raises OSError if this user may not run them."""
    experiments: dict[str, Callable[[], float]] = {
        "close a tracepoint event that is not the last": _close_shared,
        "close the last event of a tracepoint": lambda: _close_all(["sys_enter"], 1),
        "the same for two tracepoints": lambda: _close_all(["sys_enter", "sys_exit"], 1),
        "the same, from two threads at once": lambda: _close_all(["sys_enter", "sys_exit"], 2),
        "open a tracepoint after leaving two for the kernel to close": _open_after_handing_over,
        "open a task event, back to back": lambda: _open_task_event(0),
        f"open a task event after {IDLE} s without one": lambda: _open_task_event(IDLE),
    }
    return {
        name: statistics.median(run() for _ in range(RUNS)) for name, run in experiments.items()
    }


def _open(kind: int, config: int, pid: int, cpu: int) -> int:
    if platform.machine() not in PERF_EVENT_OPEN:
        raise OSError(f"the number of perf_event_open() on {platform.machine()} is not known")
    attr = ctypes.create_string_buffer(struct.pack("=IIQ", kind, ATTR_SIZE, config), ATTR_SIZE)
    fd: int = ctypes.CDLL(None, use_errno=True).syscall(
        PERF_EVENT_OPEN[platform.machine()], attr, pid, cpu, -1, ctypes.c_ulong(0)
    )
    if fd < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return fd


def _tracepoint(name: str) -> int:
    config = int(Path(f"/sys/kernel/tracing/events/raw_syscalls/{name}/id").read_bytes())
    return _open(TYPE_TRACEPOINT, config, -1, 0)


def _close_shared() -> float:
    first, last = _tracepoint("sys_enter"), _tracepoint("sys_enter")
    start = time.perf_counter()
    os.close(first)
    seconds = time.perf_counter() - start
    os.close(last)
    return seconds


def _close_all(names: list[str], threads: int) -> float:
    events = [_tracepoint(name) for name in names]
    start = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        pool.map(os.close, events)
    return time.perf_counter() - start


def _open_after_handing_over() -> float:
    """Leaves the events in a socket that holds itself, for the kernel's garbage collector."""
    events = [_tracepoint("sys_enter"), _tracepoint("sys_exit")]
    sender, receiver = socket.socketpair()
    with sender, receiver:
        socket.send_fds(sender, [b"x"], [*events, receiver.fileno()])
        for event in events:
            os.close(event)
        receiver.close()
    time.sleep(0.01)

    start = time.perf_counter()
    event = _tracepoint("sys_enter")
    seconds = time.perf_counter() - start
    os.close(event)
    time.sleep(0.2)
    return seconds


def _open_task_event(idle: float) -> float:
    time.sleep(idle)
    start = time.perf_counter()
    os.close(_open(TYPE_SOFTWARE, 0, 0, -1))
    return time.perf_counter() - start
