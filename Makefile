# SPDX-License-Identifier: GPL-2.0
# The front door: each target calls a script. "make help" lists them.

# Variables of the command line, other than these, go to perf's own make.
OURS := LINUX KERNEL_ORG FORCE KERNEL SCENARIO ONLY RUNS ALL WRITE NEW NO_BUILD PERF PERF_UPSTREAM
quote = '$(subst ','\'',$1)'
PERF_VARS := $(foreach v,$(sort $(filter-out $(OURS),$(.VARIABLES))),$(if \
	$(findstring command line,$(origin $v)),$(call quote,$v=$(value $v))))

HOST_TESTS := scripts/lint tools/testing/layers tools/testing/series-tests \
	tools/testing/same-output tools/testing/same-profile tools/testing/stored/run \
	tools/testing/build-system

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.SILENT:
.PHONY: $(shell sed -n 's/^\([a-z-]*\):.*/\1/p' Makefile)

all: tree ## build build/perf
	scripts/build perf $(PERF_VARS)

upstream: base ## build build/perf-upstream: the base, configured the same
	scripts/build upstream $(PERF_VARS)

base:
	scripts/deps build
	scripts/fetch

tree: base ## make build/linux, the patched git tree
	scripts/apply

run: all ## record a short workload and print the report
	scripts/run

install: tree ## install under prefix (/usr/local) and DESTDIR
	scripts/install $(PERF_VARS)

uninstall: ## undo that
	scripts/uninstall $(PERF_VARS)

deb: tree ## build a Debian package in build/
	scripts/package $(PERF_VARS)

test: all upstream ## lint, and all tests that run on this machine
	scripts/deps test
	scripts/tally $(HOST_TESTS)

debtest: deb ## install the package into a scratch root, try it and remove it
	scripts/deps test
	scripts/tally tools/testing/package

vmtest: all upstream ## tests in QEMU guests; KERNEL= and SCENARIO= pick some
	scripts/tally tools/testing/vm/run

ci: all upstream ## make test, and the guests on one kernel
	scripts/deps test
	scripts/tally $(HOST_TESTS) 'KERNEL=6.12 tools/testing/vm/run'

perftest: all upstream ## upstream's perf test, patched beside unpatched; ALL=1 for all
	scripts/tally tools/testing/perf-test/run

sanitize: tree upstream ## the series' tests under ASan, UBSan, reference counting and TSan
	scripts/deps test
	scripts/tally tools/testing/sanitize

configs: tree ## build without libelf, without libbpf and with clang
	scripts/tally tools/testing/configs

fuzz: tree ## run the kallsyms parser and the reader of recorded names under libFuzzer
	scripts/deps fuzz
	scripts/tally tools/testing/fuzz/run

each-patch: tree ## build the series after each patch; ONLY= picks topics
	scripts/tally tools/testing/each-patch

each-topic: tree ## apply and build each topic on just the topics that it needs
	scripts/tally tools/testing/each-topic

measure: tree ## time each patch that claims a figure against its parent; ONLY=, WRITE=1
	scripts/measure

bench: all upstream ## time both binaries; ONLY= picks rows, RUNS= takes medians
	scripts/bench

series: tree ## write each topic for mailing to build/series
	scripts/export

refresh: ## write the commits of build/linux back to patches/ and tools/
	scripts/refresh

clean: ## remove what was compiled; keep the source and build/linux
	rm -rf build/obj build/perf build/perf-* build/series

help: ## list the targets
	sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 16
