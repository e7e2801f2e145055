"""The result of judging a reader, and its text for a terminal."""

import textwrap
from dataclasses import dataclass

from ..diagnostics import printable
from ..diagnostics.escaping import counted
from .exercises import EXERCISES

_LONGEST_LINE = 200
_MOST_LINES = 40


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong with a reader, and the smallest `text` that shows it.

    `hint` names the mistake, and `cases` is how many cases failed for this reason.
    """

    rule: str
    text: str
    expected: str
    got: str
    hint: str | None
    cases: int


@dataclass(frozen=True)
class Share:
    """The points that a reader has earned by one rule, and the most that it could have."""

    rule: str
    points: int
    max_points: int


@dataclass(frozen=True)
class Report:
    """A reader's cases, passed and failed, its findings, the most basic first, and its points.

    `rules` has each rule's share of the points. `note` says why a rule has earned nothing although
    its cases have not been shown to fail. ``str()`` gives the report for a terminal.
    """

    reader: str
    passed: int
    failed: int
    findings: tuple[Finding, ...]
    points: int
    max_points: int
    rules: tuple[Share, ...]
    exercise: str
    note: str | None

    def __str__(self) -> str:
        points = f"{self.points} of {self.max_points} points"
        lines = [f"{printable(self.reader)}: {cases_passed(self)}, {points}"]
        for number, finding in enumerate(self.findings, 1):
            lines += ["", f"{number}. [{finding.rule}] {sentence_of(finding.rule, self)}."]
            for label, (first, *more) in parts_of(finding, self).items():
                lines.append(f"   {label + ':':<10}{first}")
                lines += [f"   {'':<10}{line}" for line in more]
        lost = [f"{each.rule}={each.max_points}" for each in self.rules if not each.points]
        if lost and self.points:
            # The = keeps a rule and its points on one line, until the lines have been broken.
            text = textwrap.fill(f"Points lost: {', '.join(lost)}.", 100, break_on_hyphens=False)
            lines += ["", text.replace("=", " ")]
        if self.note:
            lines += ["", self.note]
        return "\n".join(lines)


def cases_passed(report: Report) -> str:
    """Say how many cases of a report pass."""
    return f"{report.passed} of {counted(report.passed + report.failed, 'case')} pass"


def sentence_of(rule: str, report: Report) -> str:
    """Give what a rule asks in the exercise of a report."""
    return EXERCISES[report.exercise].rules[rule].sentence


def parts_of(finding: Finding, report: Report) -> dict[str, list[str]]:
    """Give the lines of each part of a finding, safe to show and not too long."""
    # A line keeps its break, which is shown as \n, since white space before it may be the point.
    has_lines = report.exercise == "readable"
    input_lines = finding.text.splitlines(keepends=True) if has_lines else [finding.text]
    if len(input_lines) > _MOST_LINES:
        input_lines[_MOST_LINES:] = ["..."]
    parts = {
        "input": input_lines if finding.text else ["(empty)"],
        "expected": [finding.expected],
        "got": [finding.got],
    }
    if finding.hint:
        parts["hint"] = [finding.hint]
    return {label: list(map(_shown, lines)) for label, lines in parts.items()}


def _shown(text: str) -> str:
    safe = printable(text)
    return safe if len(safe) <= _LONGEST_LINE else safe[:_LONGEST_LINE] + "..."
