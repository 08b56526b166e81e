# SPDX-License-Identifier: GPL-2.0
# The front door: each target calls a script. "make help" lists them.

# Variables of the command line, other than these, go to perf's own make.
OURS := LINUX KERNEL_ORG FORCE KERNEL SCENARIO ONLY
quote = '$(subst ','\'',$1)'
PERF_VARS := $(foreach v,$(sort $(filter-out $(OURS),$(.VARIABLES))),$(if \
	$(findstring command line,$(origin $v)),$(call quote,$v=$(value $v))))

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

refresh: ## write the commits of build/linux back to patches/ and tools/
	scripts/refresh

clean: ## remove what was compiled; keep the source and build/linux
	rm -rf build/obj build/perf build/perf-*

help: ## list the targets
	sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 16
