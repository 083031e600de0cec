"""Rewrites the table and the plots of docs/validation.md from the measured curves."""

import json
import re
import sys
from pathlib import Path

from . import plots
from .cases import CASES
from .measure import RESULTS, Result

DOCS = Path(__file__).parent.parent / "docs"


def main() -> int:
    results: dict[str, Result] = json.loads(RESULTS.read_text())
    lines = ["| Problem | Figure | Measured | Limit | Device |", "| --- | --- | --- | --- | --- |"]
    missed = False
    for name, case in CASES.items():
        title, device = case.title, results[name]["device"]
        for figure in case.judge(results[name]["curves"]):
            lines.append(f"| {title} | {figure.name} | {figure.measured} | {figure.allowed} | {device} |")
            title = device = ""
            missed = missed or not figure.met
    page = DOCS / "validation.md"
    page.write_text(re.sub(r"(?m)^\| Problem .*\n(\|.*\n)*", "\n".join(lines) + "\n", page.read_text()))
    plots.draw_all({name: result["curves"] for name, result in results.items()}, DOCS / "validation")
    print(f"Wrote {page}" + (", in which a limit is missed" if missed else ""))
    return missed


if __name__ == "__main__":
    sys.exit(main())
