# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The names do not depend on which sample comes first.

from_each_module() {
	local time module

	while read -r module time; do
		expect_names "the first sample is in $module, $1" right=module \
			perf.data --time "$time,"
	done <starts
}

# Prints each module with the time of its sample that has the lowest address.
lowest_samples() {
	perf script -i perf.data --comms work --ns -F time,ip,dso | tr -d ':[]()' | sort -k 2,2 |
		awk '$3 ~ /^v?fat$|^nls_/ && !seen[$3]++ { print $3, $1 }'
}

run() {
	mount_module vfat
	note_truth work
	# With -B a recording holds no names, so the reader has to find them.
	with_twin record perf.data -B workload work files files
	expect_upstream_no_worse perf.data
	without_kcore lowest_samples >starts
	expect "there are samples in fat" grep -q '^fat ' starts

	from_each_module "with kcore"
	without_kcore from_each_module "without kcore"
	with_empty_cache without_kcore from_each_module "no cache"
}
