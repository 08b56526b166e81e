# SPDX-License-Identifier: GPL-2.0
"""Shows the headline speed-ups, as an SVG bar chart and as a short table."""

import math
import re
from html import escape

from row import Figures, Result
from table import number

WIDTH = 860
LEFT = 360  # where the bars start
LONGEST = 290
TOP = 56
STEP = 28


def _headlines(results: list[Result]) -> list[tuple[str, float, float]]:
    """The name and both wall times of each headline row that ran, the best first."""
    bars = [
        (re.sub(r" -i \S+", "", result.row.name), old.wall, new.wall)
        for result in results
        if result.row.headline
        and isinstance(old := result.upstream, Figures)
        and isinstance(new := result.patched, Figures)
    ]
    return sorted(bars, key=lambda bar: bar[2] / bar[1])


def headline_table(results: list[Result]) -> str:
    """Markdown that also reads well as the plain text of the cover letter."""
    rows = [("command", "upstream", "patched", "speed-up"), ("---", "---:", "---:", "---:")]
    rows += [
        (name, f"{number(old * 1e3)} ms", f"{number(new * 1e3)} ms", f"{number(old / new)}x")
        for name, old, new in _headlines(results)
    ]
    width = max(len(row[0]) for row in rows)
    return "".join(f"| {a:{width}} | {b:>8} | {c:>8} | {d:>8} |\n" for a, b, c, d in rows)


def chart(results: list[Result]) -> str:
    """One bar for each headline row that ran, on a logarithmic scale. Empty if none did."""
    bars = _headlines(results)
    if not bars:
        return ""
    decades = max(1, math.log10(bars[0][1] / bars[0][2]))
    bottom = TOP + STEP * len(bars)

    def length(ratio: float) -> float:
        return max(1, LONGEST * math.log10(ratio) / decades)

    shapes = [
        '<rect width="100%" height="100%" fill="#fff"/>',
        _text(
            16, 28, "Times faster than upstream perf, in wall time (log scale)", 'font-size="16"'
        ),
    ]
    for ratio in (10**n for n in range(int(decades) + 1)):
        x = LEFT + length(ratio) - 1
        shapes.append(f'<path d="M{x:.0f} {TOP - 6}V{bottom}" stroke="#d0d7de"/>')
        shapes.append(_text(x, bottom + 16, f"{ratio}x", 'text-anchor="middle" fill="#57606a"'))
    for n, (name, before, after) in enumerate(bars):
        y, width = TOP + STEP * n, length(before / after)
        times = f"{number(before * 1e3)} → {number(after * 1e3)} ms"
        shapes += [
            _text(LEFT - 10, y + 14, name, 'text-anchor="end"'),
            f'<rect x="{LEFT}" y="{y}" width="{width:.0f}" height="19" fill="#2f6fb5"/>',
            _text(LEFT + width + 6, y + 14, f"{number(before / after)}x", 'font-weight="bold"'),
            _text(WIDTH - 16, y + 14, times, 'text-anchor="end" fill="#57606a"'),
        ]
    size = f'width="{WIDTH}" height="{bottom + 30}"'
    style = 'font-family="sans-serif" font-size="13" fill="#1f2328"'
    root = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>'
    return "\n".join([root, *shapes, "</svg>\n"])


def _text(x: float, y: float, text: str, attributes: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(text)}</text>'
