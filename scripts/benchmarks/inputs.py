# SPDX-License-Identifier: GPL-2.0
"""The files that rows read. Each is made once, for both binaries."""

import atexit
import shlex
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import synthetic
from programs import JAVASCRIPT, NODE, PYTHON, PYTHON_WORK, RUST, RUSTC
from sandbox import Sandbox
from vmlinux import stand_in_vmlinux

RECORD = "perf record --no-bpf-event"
KERNEL = f"{RECORD} -e cpu-clock:k"
STACKS = f"{KERNEL} -g --kernel-callchains"


def busy(seconds: float) -> str:
    """A workload that spends its time in many kernel functions."""
    loop = "while :; do find /sys/devices /proc/sys -ls; done >/dev/null 2>&1"
    return f"sh -c \"timeout {seconds} sh -c '{loop}'; true\""


def writes(seconds: float) -> str:
    """A workload with deep stacks in the file system."""
    loop = "while :; do dd if=/dev/zero of=scratch bs=4k count=20000; rm scratch; done"
    return f"timeout {seconds} sh -c '{loop}'"


def system_wide(name: str, seconds: int, workload: Callable[[float], str]) -> str:
    """Records a workload beside a busy pipe, with all their call chains."""
    pipe = f"timeout {seconds} dd if=/dev/zero bs=512 | cat >/dev/null"
    load = shlex.quote(f"{pipe} & {workload(seconds)}; wait")
    return f"{RECORD} -a -g -F 20000 --max-size {seconds * 8}M -o {name} sh -c {load}"


# Many short processes: the compiler's driver, the compiler and the assembler.
BUILD = (
    "{ printf '#include <%s.h>\\n' stdio stdlib string unistd; seq 20 | sed '"
    "s/.*/int f&(char *s) { int n = 0; while (*s) n += printf(s + &, *s % &); return n; }/'; "
    "} >unit.c; yes unit.c | timeout 4 xargs -n 1 -P 2 cc -w -O2 -c -o /dev/null"
)

# "perf" is upstream's, and $OURS is ours.
RECORDED = {
    "ours.data": f"$OURS record -e cpu-clock:k -g --kernel-callchains -o ours.data {busy(0.2)}",
    "ours-flat.data": f"$OURS record -e cpu-clock:k -o ours-flat.data {busy(0.2)}",
    "long.data": system_wide("long.data", 10, writes),
    "tenth.data": system_wide("tenth.data", 1, writes),
    # Without frame pointers, find has junk for callers, and a third of the stacks are unique.
    "junk.data": system_wide("junk.data", 2, busy),
    "build.data": f"{RECORD} -a -g -F 12000 --max-size 32M -o build.data "
    f"sh -c {shlex.quote(BUILD)}",
    "node.data": f"{RECORD} -g -F 20000 -o node.data "
    f"{NODE} --perf-basic-prof -e {shlex.quote(JAVASCRIPT)} 4",
    "node-short.data": f"{RECORD} -o node-short.data {NODE} -e {shlex.quote(JAVASCRIPT)} 0.1",
    "rustc.data": f"echo {shlex.quote(RUST)} >main.rs; "
    f"{RECORD} -F 1000 -o rustc.data {RUSTC} -O main.rs",
    "python.data": f"{RECORD} --call-graph dwarf -m 16M -o python.data "
    f"{PYTHON} -c {shlex.quote(PYTHON_WORK)}",
    "events.data": f"{RECORD} -e 'sched:sched_switch,raw_syscalls:*' -m 32M -o events.data "
    "perf bench sched messaging -g 2",
    "dwarf.data": f"{RECORD} --call-graph dwarf -o dwarf.data {busy(1)}",
    "stacks.data": f"{STACKS} -F 20000 -o - {busy(0.4)} >stacks.data",
    "small.data": f"{STACKS} -o small.data {busy(0.2)}",
    "large.data": f"{STACKS} -F 20000 -o large.data {busy(2)}",
    # A sample takes 32 bytes, and record stops at the size limit.
    "million.data": f"{KERNEL} -c 12000 --max-size 31M -o million.data "
    "timeout 100 dd if=/dev/zero of=/dev/null bs=1",
    "pipe.data": f"sh -c {shlex.quote(f'{KERNEL} -c 250000 -o - {busy(0.2)} >pipe.data')}",
    "user.data": f"{RECORD} -e cpu-clock:u -o user.data {busy(0.2)}",
    "syscalls.data": "perf trace record --no-bpf-event -o syscalls.data true",
    "lock.data": f"perf lock record --no-bpf-event -a -o lock.data {busy(0.2)}",
    "kmem.data": "perf kmem record --no-bpf-event -o kmem.data true",
    "kwork.data": "perf kwork record --no-bpf-event -o kwork.data sleep 0.1",
    "sched.data": "perf sched record --no-bpf-event -o sched.data sleep 0.1",
}


@cache
def kallsyms() -> str:
    """The running kernel's symbols."""
    return Path("/proc/kallsyms").read_text(encoding="utf-8")


class Inputs:
    """Makes each file when a row first names it."""

    def __init__(self, sandbox: Sandbox, ours: Path) -> None:
        self.sandbox = sandbox
        self.ours = ours
        sandbox.reset([])
        self.derived: dict[str, Callable[[], bytes]] = {
            "vmlinux": lambda: stand_in_vmlinux(kallsyms()),
            "unique.data": lambda: synthetic.scrambled(
                self._file("stacks.data").read_bytes(), kallsyms()
            ),
            "1x.syms": lambda: _text(synthetic.multiplied(kallsyms(), 1)),
            "10x.syms": lambda: _text(synthetic.multiplied(kallsyms(), 10)),
            "300-modules.syms": lambda: _text(synthetic.with_modules(kallsyms(), 300)),
            "3000-modules.syms": lambda: _text(synthetic.with_modules(kallsyms(), 3000)),
            "300-modules.data": lambda: self._profile(synthetic.module_profile, 300),
            "3000-modules.data": lambda: self._profile(synthetic.module_profile, 3000),
            "5000-bpf.data": lambda: self._profile(synthetic.bpf_profile, 5000),
            "50000-bpf.data": lambda: self._profile(synthetic.bpf_profile, 50000),
        }

    def named_in(self, argv: list[str]) -> list[Path]:
        """The input files among a command's words."""
        return [self._file(word) for word in argv if word in RECORDED or word in self.derived]

    def _file(self, name: str) -> Path:
        # A recording must not come across the vmlinux.
        path = (self.sandbox.cwd if name in RECORDED else self.sandbox.root) / name
        if not path.exists():
            if name in RECORDED:
                # The status says nothing: at a size limit it is that of the killed workload.
                command = f"{RECORDED[name]}; test -s {name}"
                self.sandbox.run(["env", f"OURS={self.ours}", "sh", "-c", command])
                if name == "node.data":
                    pid = (self.sandbox.cwd / "jit-pid").read_text(encoding="utf-8")
                    atexit.register(Path(f"/tmp/perf-{pid}.map").unlink)
            else:
                path.write_bytes(self.derived[name]())
        return path

    def _profile(self, grow: Callable[[bytes, int, int], bytes], count: int) -> bytes:
        return grow(self._file("pipe.data").read_bytes(), synthetic.free_address(kallsyms()), count)


def _text(lines: Iterable[str]) -> bytes:
    return "".join(lines).encode()
