# SPDX-License-Identifier: GPL-2.0
"""Work for real programs. Each needs only the distribution's package."""

NODE = "/usr/bin/node"
PYTHON = "/usr/bin/python3"
RUSTC = "/usr/bin/rustc"

# Runs for the seconds in its argument, and leaves its process id in jit-pid.
JAVASCRIPT = """
const crypto = require('crypto');
require('fs').writeFileSync('jit-pid', String(process.pid));
const grow = (s, depth) => depth ? [0, 1, 2].map(i => grow(s + i, depth - 1)) :
    JSON.parse(JSON.stringify({s, codes: [...s].map(c => c.charCodeAt(0)).sort()}));
const weigh = tree => Array.isArray(tree) ? tree.reduce((sum, t) => sum + weigh(t), 0) :
    tree.s.replace(/[0-9]/g, digit => digit + digit).length + tree.codes.length;
for (let n = 0, end = Date.now() + 1000 * process.argv[1]; Date.now() < end;)
    n += weigh(grow(crypto.createHash('sha1').update(String(n)).digest('hex').slice(30), 5));
"""

PYTHON_WORK = """
import json, re, time
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
end = time.time() + 3
while time.time() < end:
    fib(15), sorted(map(str, range(500)))
    json.loads(json.dumps([{str(i): [i] * 5} for i in range(200)]))
    re.sub("[0-9]+", lambda match: match[0] * 2, "a1 b22 " * 100)
"""

RUST = """
fn main() {
    let mut counts = std::collections::BTreeMap::new();
    for word in std::env::args() { *counts.entry(word).or_insert(0) += 1; }
    println!("{:?}", counts);
}
"""
