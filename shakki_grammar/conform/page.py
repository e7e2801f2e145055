"""A page of feedback, which stands alone and can also be shown inside the A+ platform's page."""

from collections.abc import Iterator, Sequence

from ..diagnostics.escaping import escape
from .report import Finding, Report, cases_passed, parts_of, sentence_of

# Every rule of style names our class, so that none of them changes the platform's page around us.
_START = """\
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
.shakki table { width: 100%; border-collapse: collapse; }
.shakki th, .shakki td { padding: .2em .5em; border-bottom: 1px solid #ddd; text-align: left; }
.shakki td:first-child, .shakki td:last-child { white-space: nowrap; }
.shakki th:last-child, .shakki td:last-child { text-align: right; white-space: nowrap; }
.shakki .lost { color: #b3261e; background: #fdf0ef; }
</style>
</head>
<body>"""


def page(reports: Sequence[Report]) -> str:
    """Write the page, and after it the two lines from which A+ takes the points.

    A+ looks for them at the start of any line. A student's text never gets there, since we write
    each line break in it as an escape.
    """
    lines = [_START]
    for report in reports:
        lines += _section(report)
    lines += ["</body>", "</html>"]
    lines.append(f"TotalPoints: {sum(report.points for report in reports)}")
    lines.append(f"MaxPoints: {sum(report.max_points for report in reports)}")
    # The platform's page has its own encoding, and ASCII is the same in all of them.
    return "\n".join(lines).encode("ascii", "xmlcharrefreplace").decode()


def _section(report: Report) -> Iterator[str]:
    yield '<section class="shakki">'
    yield f"<h2>{report.points} of {report.max_points} points</h2>"
    yield f"<p><code>{escape(report.reader)}</code>: {cases_passed(report)}.</p>"
    if report.note:
        yield f"<p>{escape(report.note)}</p>"
    if report.failed:
        yield "<p>Fix the first finding and try again, since one mistake can hide another.</p>"
    for number, finding in enumerate(report.findings, 1):
        yield from _finding(number, finding, report)

    yield "<h3>Points by rule</h3>"
    yield "<table>"
    yield "<tr><th>Rule</th><th>What it asks</th><th>Points</th></tr>"
    for share in report.rules:
        start = "<tr>" if share.points else '<tr class="lost">'
        sentence = escape(sentence_of(share.rule, report))
        points = f"{share.points} / {share.max_points}"
        yield f"{start}<td>{share.rule}</td><td>{sentence}</td><td>{points}</td></tr>"
    yield "</table>"
    yield "</section>"


def _finding(number: int, finding: Finding, report: Report) -> Iterator[str]:
    yield f"<h3>{number}. {escape(sentence_of(finding.rule, report))} [{finding.rule}]</h3>"
    yield "<dl>"
    for label, lines in parts_of(finding, report).items():
        text = "<br>".join(map(escape, lines))
        shown = text if label == "hint" else f"<code>{text}</code>"
        yield f"<dt>{label.capitalize()}</dt><dd>{shown}</dd>"
    yield "</dl>"
