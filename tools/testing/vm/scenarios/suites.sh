# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# perf's own kallsyms suites in C, on a kernel with modules, BPF images and kcore.

suites_pass() {
	perf test -v kallsyms 2>&1 | tee /tmp/suites
	grep -q ': Ok' /tmp/suites
	! grep FAILED /tmp/suites
}

run() {
	load_everything
	# Hide the shell tests: they bring their own kernels, and take minutes when emulated.
	mount -t tmpfs none /opt/patched/source
	expect "perf test kallsyms" suites_pass
}
