# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# perf record --off-cpu, whose long waits take another way than its short ones.

# Prints "COMM DSO" for each wait of at least a fifth of a second.
waits() {
	perf script -i off.data -G -F comm,period,event,ip,dso | tee /dev/stderr |
		awk '$3 == "offcpu-time:" && $2 > 2e8 { print $1, $5 }'
}

sleeps_in_libc() {
	perf record --off-cpu -g -e dummy -o off.data -- sh -c 'sleep .3; sleep .6'
	[ "$(waits | grep -c '^sleep .*/libc\.so')" -eq 2 ]
}

thread_has_its_wait() {
	perf record --off-cpu -g -e dummy -o off.data -- python3 -c '
import os, threading, time
thread = threading.Thread(target=time.sleep, args=[1])
thread.start()
with open("ids", "w") as file:
    print(f"{os.getpid()}/{thread.native_id}", file=file)
thread.join()'
	perf script -i off.data -G -F pid,tid,period | tee /dev/stderr |
		awk '$2 > 9e8 { print $1 }' | grep -x -f ids
}

run() {
	expect "short and long waits are in user code" sleeps_in_libc
	expect "a thread's long wait is its own" thread_has_its_wait
}
