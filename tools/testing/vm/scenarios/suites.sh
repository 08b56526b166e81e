# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# perf's own kallsyms suites, on a kernel with modules, BPF images and kcore.

suites_pass() {
	perf test -v kallsyms 2>&1 | tee /tmp/suites
	grep -q ': Ok' /tmp/suites
	! grep FAILED /tmp/suites
}

run() {
	load_everything
	expect "perf test kallsyms" suites_pass
}
