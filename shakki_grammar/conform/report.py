"""The result of judging a reader, and how it is shown."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..diagnostics import printable
from ..diagnostics.escaping import columns, counted
from .rules import RULES

_LONGEST_LINE = 200


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong with a reader, and the smallest `text` that shows it.

    `hint` names the likely mistake, and `cases` is how many cases failed for this reason.
    """

    rule: str
    text: str
    expected: str
    got: str
    hint: str | None
    cases: int


@dataclass(frozen=True)
class Report:
    """How many cases a reader passed and failed, and the findings, the most basic first.

    ``str()`` gives the report for a terminal.
    """

    reader: str
    passed: int
    failed: int
    findings: tuple[Finding, ...]

    def __str__(self) -> str:
        total = self.passed + self.failed
        lines = [f"{printable(self.reader)}: {self.passed} of {counted(total, 'case')} pass"]
        for number, finding in enumerate(self.findings, 1):
            lines += ["", f"{number}. [{finding.rule}] {RULES[finding.rule].sentence}."]
            lines.append(f"   input:    {_shown(finding.text) or '(empty)'}")
            lines.append(f"   expected: {_shown(finding.expected)}")
            lines.append(f"   got:      {_shown(finding.got)}")
            if finding.hint:
                lines.append(f"   hint:     {_shown(finding.hint)}")
        return "\n".join(lines)


def _shown(text: str) -> str:
    safe = printable(text)
    return safe if len(safe) <= _LONGEST_LINE else safe[:_LONGEST_LINE] + "..."


def table(reports: Sequence[Report]) -> str:
    """Lay several reports out with one row for each reader."""
    rows = [("reader", "passed", "failed", "findings")]
    for report in reports:
        rules = ", ".join(finding.rule for finding in report.findings)
        rows.append((printable(report.reader), str(report.passed), str(report.failed), rules))
    width = max(columns(row[0]) for row in rows)
    lines = []
    for reader, passed, failed, rules in rows:
        padding = " " * (width - columns(reader))
        lines.append(f"{reader}{padding}  {passed:>6}  {failed:>6}  {rules}".rstrip())
    return "\n".join(lines)
