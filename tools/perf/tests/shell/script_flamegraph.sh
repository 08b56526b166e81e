#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf script draws a flame graph without a template or a terminal

# shellcheck source=lib/kallsyms.sh
. "$(dirname "$0")/lib/kallsyms.sh"

perf check feature -q libpython || skip "perf is built without Python"
command -v python3 > /dev/null || skip "there is no python3"
export PYTHONDONTWRITEBYTECODE=1 PERF_EXEC_PATH=$libdir/../../..
map=/tmp/perf-$$.map
trap 'rm -rf "$HOME" $map' EXIT

printf '%s\n' "10 1 main" "11 1 work" "12 1 </script>" > $map
python3 "$libdir/fake_kernel.py" record > perf.data << EOF
comm $$ app
map $$ 0 1000 //anon
stack $$ u 11 10
stack $$ u 11 10
stack $$ u 12 10
stack $$ u 10
EOF

perf script report flamegraph -- --template missing > stdout 2> stderr
expect "It ends well" "0 0" "$? $(grep -c Traceback stderr)"
expect "It says what it did" 1 "$(grep -c 'works offline' stderr)"
expect "The page has the stacks" 1 "$(grep -c '"n": "work", "l": "", "v": 2' flamegraph.html)"
expect "The page loads nothing" 0 "$(grep -cE 'https?:|src=' flamegraph.html)"

if command -v node > /dev/null; then
	# Just enough of a browser to list the frames and their widths.
	cat > page.js << 'EOF'
const all = [];
const element = () => all[all.push({ style: {}, appendChild: child => child }) - 1];
const document = { createElement: element, getElementById: element };
process.on("exit", () => all.forEach((frame, i) => {
	if (frame.className == "frame")
		console.log(all[i + 1].textContent.split(" ")[0], frame.style.width);
}));
EOF
	sed -n '/<script>/,/<\/script>/{//!p}' flamegraph.html >> page.js
	expect "The page draws them" "all 100% app 100% main 100% </script> 25% work 50%" \
		"$(node page.js | xargs)"
fi

echo 'mine: /** @flamegraph_json **/' > template
perf script report flamegraph -- --template "$HOME/template" > stdout 2> stderr
expect "A template is used" 1 "$(grep -c '^mine: {"n": "all"' flamegraph.html)"

if perf record -q -o /dev/null true 2> stderr; then
	rm perf.data flamegraph.html
	perf script flamegraph true > stdout 2> stderr
	expect "With a command, it does not look for perf.data" "flamegraph.html 0" \
		"$(ls flamegraph.html) $(grep -c perf.data stderr)"
fi

finish
