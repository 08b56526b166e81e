# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Paths and helpers that every script sources.

set -euo pipefail

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=$TOP/build
BASE=$BUILD/base	# perf's part of the unpatched source
TREE=$BUILD/linux	# the same as a git tree, with one commit a patch on top
STEP_SOURCE=$BUILD/obj/step-source	# where scripts/build-commit checks a commit out

# shellcheck source=scripts/versions
. "$TOP/scripts/versions"

# The Makefile passes on what it means to as arguments.
unset MAKEFLAGS MAKELEVEL MFLAGS

say() {
	printf '  %-8s%s\n' "$1" "$2" >&2
}

die() {
	printf 'error: %s\n' "$1" >&2
	shift
	[ $# -eq 0 ] || printf '  %s\n' "$@" >&2
	exit 1
}

# Sets $tmp to a folder inside build/ that is removed at exit.
make_tmp() {
	mkdir -p "$BUILD"
	tmp=$(mktemp -d "$BUILD/tmp.XXXXXX")
	trap 'rm -rf "$tmp"' EXIT
}

# quietly LOG COMMAND...: runs a long command with its output in LOG, showing
# a dot for every 25 lines, and the errors if it fails.
quietly() {
	local log=$1 line n=0

	shift
	if "$@" 2>&1 | tee "$log" | {
		while read -r line; do
			n=$((n + 1))
			[ "$n" -ne 25 ] || printf '%10s' '' >&2
			[ $((n % 25)) -ne 0 ] || printf . >&2
		done
		[ "$n" -lt 25 ] || echo >&2
	}; then
		return 0
	fi
	grep -m 20 -E -A 3 'error|Error|\*\*\*|^E:' "$log" >&2 || tail -n 20 "$log" >&2
	echo "The whole log is $log" >&2
	return 1
}

# Prints the folders of patches/, such as 01-one-pass, in order.
topic_folders() {
	find "$TOP/patches" -mindepth 1 -maxdepth 1 -type d -printf '%f\n' | LC_ALL=C sort
}

# topic_series FOLDER: prints the patches of a topic, relative to patches/.
topic_series() {
	sed -e 's/[[:space:]]*#.*//' -e '/^$/d' -e "s|^|$1/|" "$TOP/patches/$1/series"
}

# Prints the patches of all topics in the same way.
series() {
	local folder

	for folder in $(topic_folders); do
		topic_series "$folder"
	done
}

# Prints a line for each topic of build/linux: its name, its folder, its cover
# commit and its last commit.
topics() {
	git -C "$TREE" log --reverse --format='%H %s' base..HEAD | awk '
		$2 == "cover:" {
			if (topic) print topic, last
			sub(/:$/, "", $3)
			topic = sprintf("%s %02d-%s %s", $3, ++count, $3, $1)
		}
		{ last = $1 }
		END { if (topic) print topic, last }'
}

# Like topics(), but only those that $ONLY names, if it is set.
picked_topics() {
	local only=${ONLY:-} all name

	all=$(topics)
	for name in ${only//,/ }; do
		grep -q "^$name " <<<"$all" || die "there is no topic '$name'" \
			"The topics are: $(cut -d ' ' -f 1 <<<"$all" | paste -sd ' ')"
	done
	awk -v only=" ${only//,/ } " 'NF && (only == "  " || index(only, " " $1 " "))' <<<"$all"
}

# needs COVER: prints the topics that the last line of a cover commit names.
needs() {
	git -C "$TREE" log -1 --format=%B "$1" | git stripspace | tail -n 1 |
		sed -e 's/^Needs: //' -e 's/^nothing$//' -e 's/,/ /g'
}

# Prints the files of ours that belong to a patch, relative to $TOP.
added_files() {
	(cd "$TOP" && find tools -type f \( -path 'tools/perf/*' -o -path 'tools/lib/*' \) \
		! -name '*.pyc' | LC_ALL=C sort)
}

# Prints a digest of everything that the patched tree is made from.
inputs_digest() {
	(
		cd "$TOP"
		cat "$BASE/.origin"
		{ added_files; find patches -type f | LC_ALL=C sort; } | xargs sha256sum
		find tools -type f -perm -u+x ! -path 'tools/testing/*' | LC_ALL=C sort
	) | sha256sum
}

# Notes that the patched tree and patches/ now say the same.
mark_in_step() {
	inputs_digest >"$TREE/.git/series-inputs"
	git -C "$TREE" update-ref refs/series/saved HEAD
}

# Sets $prefix and $DESTDIR from make's arguments, and $manifest, the list of an
# installation's files.
install_variables() {
	local argument

	prefix=/usr/local DESTDIR=${DESTDIR:-}
	for argument; do
		case $argument in
		prefix=*) prefix=${argument#*=} ;;
		DESTDIR=*) DESTDIR=${argument#*=} ;;
		esac
	done
	[[ $prefix == /* ]] || die "prefix=$prefix is not an absolute path"
	prefix=${prefix%/}
	[ -z "$DESTDIR" ] || DESTDIR=$(realpath -m "$DESTDIR")
	manifest=$prefix/share/perf-kallsyms/manifest
}

# Succeeds if /proc/kallsyms shows this user its addresses.
sees_addresses() {
	! [[ $(head -n 64 /proc/kallsyms | cut -d ' ' -f 1 | sort -u) =~ ^0*$ ]]
}
