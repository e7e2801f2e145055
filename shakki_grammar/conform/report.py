"""The result of grading a reader, and its formats: text, a table, CSV and HTML."""

import csv
import io
import os
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from ..diagnostics import columns, escape, printable
from .exercises import EXERCISES

_LONGEST_LINE = 200
_MAX_LINES = 40
_RULES_IN_A_SUMMARY = 10
_ADVICE = (
    "Fix the first finding and then run the check again, because one mistake can hide another."
)
_SUMMARY = "The rules that the class failed most often"
_PASTE = "Paste this inside class Test in your test.py:"


@dataclass(frozen=True)
class Finding:
    """One mistake in a reader, and the smallest `text` that shows it.

    `hint` explains the mistake, and `cases` is the number of cases that failed because of it.
    `calls` lists the student's functions that an exception passed through. `costs` lists the rules
    that lose their points because of the mistake. `test` is a `unittest` method that fails until
    the mistake is fixed.
    """

    rule: str
    text: str
    expected: str
    got: str
    hint: str | None
    cases: int
    calls: tuple[str, ...] = ()
    costs: tuple[str, ...] = ()
    test: str | None = None


@dataclass(frozen=True)
class Share:
    """The points that a reader earned for one rule, and the maximum for that rule."""

    rule: str
    points: int
    max_points: int


@dataclass(frozen=True)
class Report:
    """The result of grading one reader: its passed and failed cases, findings and points.

    The most basic finding comes first. `rules` contains the points of each rule. `note` explains
    why a rule earned no points although its cases were not seen to fail, or which of several files
    was graded. ``str()`` formats the report for a terminal.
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
        lines = [f"{printable(self.reader)}: {self.points} of {self.max_points} points"]
        if self.failed:
            lines.append(_ADVICE)
        for number, finding in enumerate(self.findings, 1):
            lines += ["", f"{number}. [{finding.rule}] {_rule_sentence(finding.rule, self)}."]
            for label, (first, *more) in _finding_lines(finding, self).items():
                lines.append(f"   {label + ':':<10}{first}")
                lines += [f"   {'':<10}{line}" for line in more]
            if finding.test:
                lines += [f"   {'test:':<10}{_PASTE}", "", finding.test]
        lost = [f"{rule}={points}" for rule, points in _lost_points(self).items()]
        if lost and self.points:
            # The temporary = keeps a rule and its points on the same line during wrapping.
            text = textwrap.fill(f"Points lost: {', '.join(lost)}.", 100, break_on_hyphens=False)
            lines += ["", text.replace("=", " ")]
        if self.note:
            lines += ["", textwrap.fill(printable(self.note), 100)]
        return "\n".join(lines)


class Grade(NamedTuple):
    """The grading results from which a `Report` is built."""

    passed: int
    failed: int
    findings: Sequence[Finding]
    shares: Sequence[Share]
    note: str = ""


def _lost_points(report: Report) -> dict[str, int]:
    lost = {share.rule: share.max_points - share.points for share in report.rules}
    return {rule: points for rule, points in lost.items() if points}


def _rule_sentence(rule: str, report: Report) -> str:
    """Return the description of a rule in the report's exercise."""
    return EXERCISES[report.exercise].rules[rule].sentence


def _finding_lines(finding: Finding, report: Report) -> dict[str, list[str]]:
    """Return the lines of each part of a finding, safe to show and not too long."""
    # Each line break is kept and shown as \n, because the white space before it may matter.
    has_lines = EXERCISES[report.exercise].has_lines
    input_lines = finding.text.splitlines(keepends=True) if has_lines else [finding.text]
    if len(input_lines) > _MAX_LINES:
        input_lines[_MAX_LINES:] = ["..."]
    parts = {}
    if finding.expected:
        parts["input"] = input_lines if finding.text else ["(empty)"]
        parts["expected"] = [finding.expected]
    parts["got"] = [finding.got]
    if finding.calls:
        parts["calls"] = [" > ".join(finding.calls)]
    if finding.hint:
        parts["hint"] = [finding.hint]
    return {label: list(map(_shorten, lines)) for label, lines in parts.items()}


def _shorten(text: str) -> str:
    safe = printable(text)
    return safe if len(safe) <= _LONGEST_LINE else safe[:_LONGEST_LINE] + "..."


# Several reports, with one row for each reader.


def format_table(reports: Sequence[Report]) -> str:
    """Format the reports as a table for a terminal, followed by a summary."""
    rows = [["reader", "points", "max_points", "findings"]]
    for report in reports:
        rules = ", ".join(_found_rules(report))
        rows.append([printable(report.reader), str(report.points), str(report.max_points), rules])
    width = max(columns(row[0]) for row in rows)
    lines = []
    for reader, points, max_points, rules in rows:
        padded = reader + " " * (width - columns(reader))
        lines.append(f"{padded}  {points:>6}  {max_points:>10}  {rules}".rstrip())
    summary = _summarize(reports)
    if summary:
        lines += ["", f"{_SUMMARY}:", *(f"  {line}" for line in summary)]
    return "\n".join(lines)


def _found_rules(report: Report) -> list[str]:
    return list(dict.fromkeys(finding.rule for finding in report.findings))


def _summarize(reports: Sequence[Report]) -> list[str]:
    """List the most common findings in a class.

    We count findings instead of lost points, so that each mistake counts once, under its cause.
    """
    counts = Counter(
        f"[{rule}] {_rule_sentence(rule, report)}."
        for report in reports
        for rule in _found_rules(report)
        if rule != "prints"
    )
    most_common = counts.most_common(_RULES_IN_A_SUMMARY)
    return [f"{count:>3} of {len(reports)}: {rule}" for rule, count in most_common]


def format_csv(reports: Sequence[Report]) -> str:
    """Write CSV with a column for each rule. The cell is empty if the rule was not tested."""
    figures = "passed", "failed", "points", "max_points"
    rules = dict.fromkeys(share.rule for report in reports for share in report.rules)
    output = io.StringIO()
    # All text is quoted, so a name stays whole even in a spreadsheet that splits at semicolons.
    names = ["reader", *figures, "main_reason", *rules]
    writer = csv.DictWriter(output, names, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writeheader()
    for report in reports:
        row = {"reader": _escape_formula(report.reader), "main_reason": _main_reason(report)}
        row |= {name: getattr(report, name) for name in figures}
        writer.writerow(row | {share.rule: share.points for share in report.rules})
    return output.getvalue().removesuffix("\n")


def _main_reason(report: Report) -> str:
    """Describe the finding that costs the most points, or the first one if there is a tie."""
    lost = _lost_points(report)
    if not lost:
        return ""
    main = max(report.findings, key=lambda each: sum(lost.get(rule, 0) for rule in each.costs))
    # With 0 points, the rule's description is too vague, so we show what happened instead.
    reason = _rule_sentence(main.rule, report) if report.points else main.got
    return _shorten(f"{main.rule}: {reason}")


def _escape_formula(name: str) -> str:
    """Prevent a spreadsheet from treating a name as a formula, such as one that starts with =."""
    name = printable(name)
    is_harmless = name[:1].isalnum() or name.startswith((".", "/", "_"))
    return name if is_harmless else f"'{name}"


# An HTML feedback page. It is self-contained, and can also be embedded in the A+ platform's page.

# Every CSS selector includes our class, so that no rule affects the platform's surrounding page.
_PAGE_START = """\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Feedback on a reader of chess files</title>
<style>
.shakki { max-width: 52rem; margin: 1rem auto; padding: .5rem 1rem; font: 16px/1.4 sans-serif;
  color: #222; background: #fff; overflow-wrap: anywhere; }
.shakki h2 { margin: .5em 0 0; font-size: 1.5em; }
.shakki h3 { margin: 1.5em 0 .5em; font-size: 1.05em; }
.shakki dl { display: grid; grid-template-columns: 5em minmax(0, 1fr); gap: .25em .5em; margin: 0;
  padding-left: .75em; border-left: 4px solid #b3261e; }
.shakki dt { font-weight: normal; color: #555; }
.shakki dd { margin: 0; }
.shakki code { padding: 0; color: inherit; background: none; white-space: pre-wrap; }
.shakki pre { margin: .25em 0; overflow-x: auto; }
.shakki table { width: 100%; border-collapse: collapse; }
.shakki th, .shakki td { padding: .2em .5em; border-bottom: 1px solid #ddd; text-align: left; }
.shakki td:first-child, .shakki td:last-child { white-space: nowrap; }
.shakki th:last-child, .shakki td:last-child { text-align: right; white-space: nowrap; }
.shakki .lost { color: #b3261e; background: #fdf0ef; }
</style>
</head>
<body>"""


def format_points(reports: Sequence[Report]) -> str:
    """Write the two lines that follow the page, from which A+ reads the points.

    A+ looks for them at the start of any line. A student's text can never start a line, because we
    escape every line break in it.
    """
    points = sum(report.points for report in reports)
    return f"TotalPoints: {points}\nMaxPoints: {sum(report.max_points for report in reports)}"


def format_html(reports: Sequence[Report]) -> str:
    """Write the HTML page. A page with several reports starts with a summary."""
    lines = [_PAGE_START]
    summary = "".join(f"<li>{escape(line)}</li>" for line in _summarize(reports))
    if summary and len(reports) > 1:
        lines.append(f'<section class="shakki"><h2>{_SUMMARY}</h2><ul>{summary}</ul></section>')
    for report in reports:
        lines += _report_html(report)
    lines += ["</body>", "</html>"]
    # We do not know the encoding of the platform's page, and ASCII works with any encoding.
    return "\n".join(lines).encode("ascii", "xmlcharrefreplace").decode()


def _report_html(report: Report) -> Iterator[str]:
    yield '<section class="shakki">'
    yield f"<h2>{report.points} of {report.max_points} points</h2>"
    yield f"<p><code>{escape(report.reader)}</code></p>"
    if report.note:
        yield f"<p>{escape(report.note)}</p>"
    if report.failed:
        yield f"<p>{_ADVICE}</p>"
    for number, finding in enumerate(report.findings, 1):
        yield from _finding_html(number, finding, report)

    yield "<h3>Points by rule</h3>"
    yield "<table>"
    yield "<tr><th>Rule</th><th>Requirement</th><th>Points</th></tr>"
    for share in report.rules:
        start = "<tr>" if share.points == share.max_points else '<tr class="lost">'
        sentence = escape(_rule_sentence(share.rule, report))
        points = f"{share.points} / {share.max_points}"
        yield f"{start}<td>{share.rule}</td><td>{sentence}</td><td>{points}</td></tr>"
    yield "</table>"
    yield "</section>"


def _finding_html(number: int, finding: Finding, report: Report) -> Iterator[str]:
    yield f"<h3>{number}. {escape(_rule_sentence(finding.rule, report))} [{finding.rule}]</h3>"
    yield "<dl>"
    for label, lines in _finding_lines(finding, report).items():
        text = "<br>".join(map(escape, lines))
        shown = text if label == "hint" else f"<code>{text}</code>"
        yield f"<dt>{label.capitalize()}</dt><dd>{shown}</dd>"
    if finding.test:
        code = "<br>".join(map(escape, finding.test.split("\n")))
        yield f"<dt>Test</dt><dd>{_PASTE}<pre>{code}</pre></dd>"
    yield "</dl>"


# Recognizing an earlier report, which -o is allowed to replace.

_REPORT_STARTS = (
    rb".*: \d+ of \d+ points\s*(Fix the first|1\. \[|.* was graded|$)",  # text, of a reader
    rb".*: \d+ of \d+ cases? pass, \d+ of \d+ points",  # the same, as version 0.1 writes it
    rb"reader +(passed +failed +)?points +max_points",  # text, of a class
    rb'"reader","passed","failed"',  # CSV
    rb'\[\s*\{\s*"reader": ',  # JSON
    rb"(?s)<!DOCTYPE html>.*<title>Feedback on a reader",  # HTML
)
_SAMPLE_LENGTH = 4_096


def is_earlier_report(file: str) -> bool:
    """Return whether a file is empty or starts like a report of `shakki conform`."""
    # Opening a pipe to read it would wait for a writer.
    if not os.path.isfile(file):
        return False
    with suppress(OSError), open(file, "rb") as stream:
        start = stream.read(_SAMPLE_LENGTH)
        return not start or any(re.match(pattern, start) for pattern in _REPORT_STARTS)
    return False
