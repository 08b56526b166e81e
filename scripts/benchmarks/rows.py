# SPDX-License-Identifier: GPL-2.0
"""The rows of the benchmark, by section. row.py explains the fields."""

from row import Row

NONE = 0.02  # a command that makes no pass still reads the first page
TRACE = "perf trace -a --max-events 1"
TOP = "perf top --stdio"
REPORT = "perf report --stdio -i small.data"

SECTIONS: dict[str, list[Row]] = {
    "Kernel symbols, warm cache": [
        Row("perf version"),
        Row("perf record true", faster=80, passes=NONE, headline=True),
        Row("perf record --no-bpf-event true", faster=14, passes=NONE, headline=True),
        Row(REPORT, faster=4, less_memory=2, passes=NONE, headline=True),
        Row("perf script -i small.data", faster=4, less_memory=2, passes=NONE, headline=True),
        Row("perf buildid-list -i small.data", faster=8, passes=NONE, headline=True),
        Row("perf kallsyms schedule", faster=40, passes=NONE, headline=True),
    ],
    "Kernel symbols, cold cache": [
        Row("perf record true", cold=True, passes=1),
        Row("perf record --no-bpf-event true", cold=True, faster=2.5, passes=1),
        Row(REPORT, cold=True, passes=1),
        Row("perf script -i small.data", cold=True, passes=1),
        Row("perf buildid-list -i small.data", cold=True, passes=1),
        Row("perf kallsyms schedule", cold=True, passes=1),
        Row(TRACE, cold=True, passes=1),
    ],
    "Scaling": [
        Row("perf report --stdio -i million.data"),
        Row("perf report --stdio -i small.data --kallsyms 1x.syms"),
        Row("perf report --stdio -i small.data --kallsyms 10x.syms", tenfold=True),
        Row("perf report --stdio -i 300-modules.data --kallsyms 300-modules.syms"),
        Row("perf report --stdio -i 3000-modules.data --kallsyms 3000-modules.syms", tenfold=True),
        Row("perf report --stdio -i 5000-bpf.data"),
        Row("perf report --stdio -i 50000-bpf.data", tenfold=True),
    ],
    "Trace": [
        Row(TRACE, faster=1.6, less_cpu=6, passes=NONE, headline=True),
        Row(TRACE, until="\n", note="to the first line", faster=5, headline=True),
        Row(TRACE + " --kernel-syscall-graph --call-graph fp", passes=1),
        Row("perf trace true"),
        Row("perf trace -s true"),
        Row("perf trace -i syscalls.data"),
    ],
    "Record, stat and top": [
        Row("perf record -a true", passes=1),
        Row("perf record -g true", passes=1),
        Row("perf record -p {pid} true", passes=1),
        Row("perf record -o - true", passes=1),
        Row("perf record --switch-output true", passes=1),
        Row("perf stat true"),
        Row("sh -c 'sleep 0.1 & perf stat -p $!'"),
        Row(TOP, until="PerfTop", note="to the first screen"),
        Row(TOP, until="PerfTop", key="q", note="from q to exit"),
        Row(TOP, until="PerfTop", key="\x03", note="from Ctrl-C to exit"),
        Row("perf top --tui", until="Samples", key="\x03", note="from Ctrl-C to exit"),
    ],
    "Reading a profile": [
        Row("perf script -i large.data"),
        Row("perf report --stdio -i large.data"),
        Row("perf annotate --stdio -i small.data"),
        Row("perf annotate --stdio -i large.data"),
        Row("perf diff small.data small.data"),
        Row("perf diff large.data large.data"),
        Row("perf inject -b -i small.data -o injected"),
        Row("perf inject -b -i large.data -o injected"),
        Row("perf archive small.data"),
    ],
    "Other commands": [
        Row("perf list"),
        Row("perf list sw", headline=True),
        Row("perf probe -F", passes=1),
        Row("perf probe -l"),
        Row("perf lock record true"),
        Row("perf lock contention -i lock.data"),
        Row("perf kmem record true"),
        Row("perf kmem -i kmem.data --caller stat"),
        Row("perf kwork record true"),
        Row("perf kwork report -i kwork.data"),
        Row("perf sched record true"),
        Row("perf sched latency -i sched.data"),
        Row("perf sched timehist -i sched.data"),
    ],
    "Other conditions": [
        Row("perf record true", spaced=True),
        Row("perf stat true", spaced=True),
        Row(TRACE, spaced=True),
        Row("perf record true", user=True),
        Row("perf report --stdio -i user.data", user=True),
        Row("perf stat true", user=True),
        Row("perf list sw", user=True),
        Row("perf record true", threads=True),
        Row("perf record -a true", threads=True),
        Row("perf record -p {pid} true", threads=True),
        Row(TRACE, threads=True),
        Row(TOP, until="PerfTop", note="to the first screen", threads=True),
    ],
}
