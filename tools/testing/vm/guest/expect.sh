# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # some variables belong to the other files
# What a scenario can expect. Verdicts go to /results/verdicts. Names are judged
# on the host, which is much faster: a JUDGE line there stands for such a verdict.

VERDICTS=/results/verdicts
# shellcheck disable=SC2034 # for scenarios
EVERYWHERE=core,module,bpf,trampoline,dispatcher
# The same for a recording that does not tell where a trampoline ends, such as upstream's.
# shellcheck disable=SC2034
ALL_BUT_ENDS="right=core,module,bpf,dispatcher start=trampoline"

# expect TITLE COMMAND...: the command succeeds.
expect() {
	check "$@" >>"$VERDICTS"
}

# note_truth NAME: the symbols as they are now are the truth for "workload NAME".
note_truth() {
	mkdir -p /results/truth
	copy-symbols "/results/truth/$1"
	kallsyms_size=$(stat -c %s "/results/truth/$1")
	cat /proc/modules >"/results/truth/$1.modules"
}

# submit TITLE EXPECTATIONS COMMAND...: hands the command's output to the judge,
# in a new folder $claim.
submit() {
	local title=$1 expectations=$2 status=0

	shift 2
	# Only x86 has an XDP dispatcher, ftrace trampolines and optimized kprobes.
	[ "$HOSTTYPE" = x86_64 ] ||
		expectations=$(sed -E 's/,(dispatcher|ftrace|kprobe)//g' <<<"$expectations")
	claim=$(mktemp -d /results/claim.XXXXXX)
	"$@" >/tmp/stdout 2>/tmp/stderr || status=$?
	cp /tmp/stdout /tmp/stderr "$claim"
	printf '%s\n' "$title" "$expectations" "$status" >"$claim/claim"
	echo "JUDGE ${claim##*/}" >>"$VERDICTS"
}

frames() {
	perf script -F comm,ip,sym,symoff,dso -i "$@"
}

# expect_names TITLE EXPECTATIONS FILE [OPTION]...: judges each kernel frame that
# perf script prints. The judge describes the expectations.
expect_names() {
	submit "$1" "$2" frames "${@:3}"
}

# The same, and wherever upstream has a frame right, it is printed the same.
expect_names_like_upstream() {
	expect_names "$@"
	with_upstream frames "${@:3}" >/tmp/upstream
	cp /tmp/upstream "$claim"
}

# expect_names_on_host TITLE EXPECTATIONS FILE: as expect_names, but the host reads
# the recording, on its own kernel and with an empty home.
expect_names_on_host() {
	submit "$1" "$2" true
	cp -r "$3" "$claim/perf.data"
}

# expect_upstream_no_worse FILE [CIRCUMSTANCE]: for a recording that was made with_twin. Upstream
# names each address in it at least as well as in its own recording.
expect_upstream_no_worse() {
	with_upstream submit "upstream reads $1 as well as its own${2:+, $2}" \
		twin=yes frames "$1"
	HOME=$TWIN_HOME with_upstream frames "$1.twin" >/tmp/twin 2>/dev/null
	cp /tmp/twin "$claim"
}

# expect_other_readers TITLE FILE TWIN: the host gives both to hotspot and samply.
expect_other_readers() {
	local folder

	folder=$(mktemp -d /results/readers.XXXXXX)
	echo "$1" >"$folder/title"
	cp "$2" "$folder/ours"
	cp "$3" "$folder/twin"
}

# measure_reads COMMAND...: sets $permille to what the perf in the command reads of the
# size that /proc/kallsyms had at the last note_truth.
measure_reads() {
	local calls=read,readv,pread64,preadv,preadv2,sendfile,splice,copy_file_range
	# A sample in strace's seccomp filter would bring a pass, so it lets the workload go instead.
	# shellcheck disable=SC2034 # for perf.sh
	local tracer=(strace -f -b execve -qq -s 0 -e "trace=$calls" -e signal=none
		-P /proc/kallsyms -A -o /tmp/reads)

	rm -f /tmp/reads
	"$@"
	permille=$(awk -v size="$kallsyms_size" '$(NF - 1) == "=" { bytes += $NF }
		END { print int(1000 * bytes / size) }' /tmp/reads)
}

# expect_reads TITLE LEAST MOST COMMAND...: the perf in the command reads between
# LEAST and MOST percent of /proc/kallsyms, in one of $tries runs.
expect_reads() {
	local title=$1 least=$2 most=$3 verdict=fail permille try

	shift 3
	for ((try = 0; try < ${tries:-1}; try++)); do
		measure_reads "$@"
		if ((permille >= 10 * least && permille < 10 * most)); then
			verdict=pass
			break
		fi
	done
	"$verdict" "$title [read $((permille / 10)).$((permille % 10))%]" >>"$VERDICTS"
}

# These take a TITLE and a COMMAND. Only the first pages are read in "no pass".
expect_no_pass() {
	expect_reads "$1 makes no pass" 0 2 "${@:2}"
}

expect_at_most_one_pass() {
	expect_reads "$1 makes at most one pass" 0 102 "${@:2}"
}

expect_one_pass() {
	expect_reads "$1 makes one pass" 98 102 "${@:2}"
}
