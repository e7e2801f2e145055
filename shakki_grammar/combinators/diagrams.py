"""Draws rules as railroad diagrams in one SVG picture, using the package railroad-diagrams."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from io import StringIO

from ..diagnostics import columns, escape, printable
from .expressions import (
    ANY_CHARACTER,
    EMPTY,
    NO_TEXT,
    Characters,
    Choice,
    Condition,
    Expression,
    Prose,
    Ranges,
    Remarked,
    Repeat,
    Row,
    Rule,
    Text,
    collect_remarks,
    describe_condition,
    format_expression,
    without,
)

try:
    # Importing a name makes sure that we do not mistake a student's railroad.py for the package.
    from railroad import DiagramItem  # isort: skip
    import railroad
except ImportError:
    raise ImportError(
        "this needs railroad-diagrams, the extra shakki-grammar[diagrams]: run `pip install "
        'railroad-diagrams`, or `pip install ".[diagrams]"` in a clone of shakki_grammar'
    ) from None

_WIDTH = 880
_MARGIN = 14
_TITLE_HEIGHT = 12
_REMARK_HEIGHT = 15
_REMARK_COLUMN = 7.3
_TITLE_COLUMN = 8.5

# Each selector starts with this class, so the style does not affect a page that embeds the picture.
_STYLE = """<style>
.shakki-rules text { font: 14px 'DejaVu Sans Mono', Menlo, Consolas, monospace; fill: #1f2328 }
.shakki-rules g text { text-anchor: middle; white-space: pre }
.shakki-rules .name { font-weight: bold }
.shakki-rules .comment, .shakki-rules .remark { font-size: 11.5px; font-style: italic }
.shakki-rules path { fill: none; stroke: #57606a; stroke-width: 1.5 }
.shakki-rules g rect { fill: #cfe3fa; stroke: #57606a }
.shakki-rules .terminal rect { fill: #fde3b8 }
</style>"""


def draw_diagrams(rules: Sequence[Rule]) -> str:
    """Draw each rule under its name, in rows from left to right."""
    shapes = []
    x = y = right = bottom = _MARGIN
    for rule in rules:
        drawing, width, height = _draw_rule(rule)
        if x > _MARGIN and x + width > _WIDTH - _MARGIN:
            x, y = _MARGIN, bottom
        shapes.append(f'<svg x="{x}" y="{y}" overflow="visible">{drawing}</svg>')
        x += width
        right = max(right, x)
        bottom = max(bottom, y + height)

    width, height = right + _MARGIN, bottom
    opening = (
        '<svg xmlns="http://www.w3.org/2000/svg" class="shakki-rules" role="img" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}">'
    )
    title = "<title>Railroad diagrams of the grammar</title>"
    paper = f'<rect width="{width}" height="{height}" rx="8" fill="#faf6ee"/>'
    return "\n".join([opening, title, _STYLE, paper, *shapes, "</svg>"])


def _draw_rule(rule: Rule) -> tuple[str, int, int]:
    """Return the SVG, the width and the height of one rule with its name and its comments."""
    diagram = railroad.Diagram(_build_item(rule.body))
    diagram.format(paddingTop=10, paddingRight=14, paddingBottom=10, paddingLeft=10)
    diagram.attrs["y"] = _TITLE_HEIGHT
    svg = StringIO()
    svg.write(f'<text class="name" x="10" y="{_TITLE_HEIGHT}">{rule.name}</text>')
    diagram.writeSvg(svg.write)

    width = max(float(diagram.attrs["width"]), 2 * _MARGIN + _TITLE_COLUMN * len(rule.name))
    height = _TITLE_HEIGHT + round(float(diagram.attrs["height"]))
    for remark in collect_remarks(rule):
        svg.write(f'<text class="remark" x="10" y="{height + 6}">{escape(remark)}</text>')
        width = max(width, 2 * _MARGIN + _REMARK_COLUMN * len(remark))
        height += _REMARK_HEIGHT
    return svg.getvalue(), round(width), height + _MARGIN


def _build_item(expression: Expression) -> DiagramItem:
    match expression:
        case _ if expression == EMPTY:
            return railroad.Skip()
        case Text(text, ignores_case):
            return _terminal(_make_visible(text) + (" (any case)" if ignores_case else ""))
        case Characters(ranges):
            return _terminal(_describe_set(ranges))
        case Rule(name):
            return railroad.NonTerminal(name)
        case Row(items):
            return railroad.Sequence(*map(_build_item, items))
        case Choice(options) if expression != NO_TEXT:
            return railroad.Choice(0, *map(_build_item, options))
        case Repeat():
            return _build_repeat(expression)
        case Remarked(item):
            return _build_item(item)
        case Condition():
            return _comment(describe_condition(expression))
        case Prose(words):
            return _comment(words)
    return _comment(format_expression(expression))


def _build_repeat(repeat: Repeat) -> DiagramItem:
    item = _build_item(repeat.item)
    least = max(repeat.least, 1)
    if repeat.most is None:
        item = railroad.OneOrMore(item, _comment(f"{least} or more") if least > 1 else None)
    elif repeat.most > 1:
        count = str(least) if least == repeat.most else f"{least} to {repeat.most}"
        item = railroad.OneOrMore(item, _comment(f"{count} times"))
    return item if repeat.least else railroad.Choice(1, railroad.Skip(), item)


def _terminal(text: str) -> DiagramItem:
    terminal = railroad.Terminal(text)
    # The package counts characters, but a wide one takes two columns.
    terminal.width += railroad.CHAR_WIDTH * (columns(text) - len(text))
    return terminal


def _comment(words: str) -> DiagramItem:
    return railroad.Comment(printable(words))


def _make_visible(text: str) -> str:
    return printable(text).replace(" ", "\N{OPEN BOX}")


def _describe_set(ranges: Ranges) -> str:
    excluded = without(ANY_CHARACTER, ranges)
    if not excluded:
        return "any character"
    if sum(map(len, excluded)) < sum(map(len, ranges)):
        return "any but " + " or ".join(_describe_ranges(excluded))
    return " or ".join(_describe_ranges(ranges))


def _describe_ranges(ranges: Ranges) -> Iterator[str]:
    for run in ranges:
        if len(run) <= 2:
            yield from (_make_visible(chr(point)) for point in run)
        else:
            yield f"{_make_visible(chr(run[0]))}-{_make_visible(chr(run[-1]))}"
