# SPDX-License-Identifier: GPL-2.0
"""usage: publish.py RESULTS DOCUMENTATION: puts the last tables and chart into the manual."""

import shutil
import sys
from pathlib import Path

BEGIN = "<!-- scripts/bench --publish writes from here ... -->\n"
END = "<!-- ... to here. -->\n"


def publish(results: Path, documentation: Path) -> None:
    """Replaces what is between the page's two marks."""
    page = documentation / "performance.md"
    head, rest = page.read_text("utf-8").split(BEGIN)
    tail = rest.split(END)[1]
    tables = (results / "results.md").read_text("utf-8")
    page.write_text(f"{head}{BEGIN}\n{tables}\n{END}{tail}", "utf-8")
    shutil.copy(results / "speedup.svg", documentation)


if __name__ == "__main__":
    publish(Path(sys.argv[1]), Path(sys.argv[2]))
