"""Several reports with one row for each reader: for a terminal, and for a spreadsheet."""

import csv
import io
from collections.abc import Sequence

from ..diagnostics import printable
from ..diagnostics.escaping import columns
from .report import Report

_FIGURES = ("passed", "failed", "points", "max_points")


def table(reports: Sequence[Report]) -> str:
    """Lay the reports out for a terminal."""
    rows = [["reader", *_FIGURES, "findings"]]
    for report in reports:
        figures = [str(getattr(report, name)) for name in _FIGURES]
        rules = ", ".join(finding.rule for finding in report.findings)
        rows.append([printable(report.reader), *figures, rules])
    width = max(columns(row[0]) for row in rows)
    lines = []
    for reader, *figures, rules in rows:
        padded = reader + " " * (width - columns(reader))
        aligned = [figure.rjust(len(name)) for figure, name in zip(figures, _FIGURES, strict=True)]
        lines.append("  ".join([padded, *aligned, rules]).rstrip())
    return "\n".join(lines)


def as_csv(reports: Sequence[Report]) -> str:
    """Write CSV with a column for each rule. A rule that a reader was not asked is left empty."""
    rules = dict.fromkeys(share.rule for report in reports for share in report.rules)
    output = io.StringIO()
    # With quotes around all text, a spreadsheet that splits at semicolons leaves a name whole too.
    writer = csv.DictWriter(
        output, ["reader", *_FIGURES, *rules], quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n"
    )
    writer.writeheader()
    for report in reports:
        figures = {name: getattr(report, name) for name in _FIGURES}
        points = {share.rule: share.points for share in report.rules}
        writer.writerow({"reader": _as_text(report.reader), **figures, **points})
    return output.getvalue().removesuffix("\n")


def _as_text(name: str) -> str:
    """Keep a spreadsheet from taking a name for a formula, as it would one that starts with =."""
    name = printable(name)
    is_harmless = name[:1].isalnum() or name.startswith((".", "/", "_"))
    return name if is_harmless else f"'{name}"
