# SPDX-License-Identifier: GPL-2.0
"""usage: publish.py RESULTS PROJECT: puts the last tables and chart into the manual."""

import shutil
import sys
from pathlib import Path

BEGIN = "<!-- scripts/bench --publish writes from here ... -->\n"
END = "<!-- ... to here. -->\n"


def fill(page: Path, tables: Path) -> None:
    """Replaces what is between the page's two marks."""
    head, rest = page.read_text("utf-8").split(BEGIN)
    tail = rest.split(END)[1]
    page.write_text(f"{head}{BEGIN}\n{tables.read_text('utf-8')}\n{END}{tail}", "utf-8")


def publish(results: Path, project: Path) -> None:
    fill(project / "Documentation/performance.md", results / "results.md")
    fill(project / "README.md", results / "headline.md")
    shutil.copy(results / "speedup.svg", project / "Documentation")


if __name__ == "__main__":
    publish(Path(sys.argv[1]), Path(sys.argv[2]))
