#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Debug files are fetched from debuginfod, and only on request

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

perf check feature -q debuginfod || skip "perf is built without debuginfod"
perf check feature -q libelf || skip "perf is built without libelf"
for tool in cc objcopy python3; do
	command -v $tool > /dev/null || skip "there is no $tool"
done

id=0123456789abcdef0123456789abcdef01234567
cat > spin.c << EOF
volatile int count;

static void spin(void)
{
	while (count < 30000000)
		count++;
}

int main(void)
{
	spin();
}
EOF
cc -g -Wl,--build-id=0x$id spin.c -o spin || skip "cannot compile"
served=server/buildid/$id
mkdir -p "$served/source$HOME"
objcopy --only-keep-debug spin $served/debuginfo
objcopy --strip-all spin
mv spin.c "$served/source$HOME"

# The protocol is plain HTTP, so a folder will do for a server.
mkfifo banner
python3 -u -m http.server -b 127.0.0.1 -d server 0 > banner 2> requests &
trap 'kill $!; rm -rf "$HOME"' EXIT
exec 3< banner
read -r _ _ _ _ _ port _ <&3
[ -n "$port" ] || skip "cannot listen on the loopback address"
export DEBUGINFOD_URLS=http://127.0.0.1:$port DEBUGINFOD_CACHE_PATH=$HOME/cache no_proxy=127.0.0.1

# record [OPTION]: prints the hottest symbol.
record() {
	rm -rf .debug
	perf record -q -e cpu-clock:u -o perf.data "$@" -- ./spin 2> stderr || return
	DEBUGINFOD_URLS='' perf report -q --stdio -F overhead,sym | awk '{ print $NF; exit }'
}

name=$(LD_DEBUG=files LD_DEBUG_OUTPUT=loaded record) || skip "not allowed to record"
expect "By default the symbol is unknown" 0x "${name:0:2}"
expect "By default nothing is asked for" 0 "$(wc -l < requests)"
if ! ldd "$(command -v perf)" | grep -q libdebuginfod; then
	expect "By default the library is not loaded" 0 "$(cat loaded.* | grep -c libdebuginfod)"
fi

expect "perf record --debuginfod" spin "$(record --debuginfod)"

rm -rf .debug cache
perf buildid-cache --debuginfod="$DEBUGINFOD_URLS" -a spin 2> stderr
expect "perf buildid-cache --debuginfod" "$(cksum < $served/debuginfo)" \
	"$(cksum < ".debug/.build-id/${id:0:2}/${id:2}/debug")"

if perf check feature -q dwarf; then
	rm -rf cache
	expect "perf probe fetches the source" 1 \
		"$(perf probe -x ./spin -L spin:1+4 2> stderr | grep -c 'count++')"
fi

if ! ldd "$(command -v perf)" | grep -q libdebuginfod; then
	# An empty file at the front of the search path makes dlopen() fail.
	rm -rf .debug
	touch libdebuginfod.so.1
	LD_LIBRARY_PATH=$HOME perf buildid-cache --debuginfod -a spin 2> stderr
	expect "A missing library is reported" "0 1" "$? $(grep -c 'Cannot use debuginfod' stderr)"
fi

finish
