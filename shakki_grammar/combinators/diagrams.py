"""Draws rules as railroad diagrams, with the package railroad-diagrams, in one SVG picture."""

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
    remarks_on,
    text_of,
    without,
    words_of,
)

try:
    # We ask for a name in it, since a student's own railroad.py would pass for the package.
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

# Each selector starts with our class, so that the style does not reach a page around the picture.
_STYLE = """<style>
.shakki-rules text { font: 14px 'DejaVu Sans Mono', Menlo, Consolas, monospace; fill: #1f2328 }
.shakki-rules g text { text-anchor: middle; white-space: pre }
.shakki-rules .name { font-weight: bold }
.shakki-rules .comment, .shakki-rules .remark { font-size: 11.5px; font-style: italic }
.shakki-rules path { fill: none; stroke: #57606a; stroke-width: 1.5 }
.shakki-rules g rect { fill: #cfe3fa; stroke: #57606a }
.shakki-rules .terminal rect { fill: #fde3b8 }
</style>"""


def diagrams_of(rules: Sequence[Rule]) -> str:
    """Draw each rule under its name, in rows from left to right."""
    shapes = []
    x = y = right = bottom = _MARGIN
    for rule in rules:
        drawing, width, height = _drawn(rule)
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


def _drawn(rule: Rule) -> tuple[str, int, int]:
    """Return the SVG of one rule with its name and its remarks, and its width and height."""
    diagram = railroad.Diagram(_item(rule.body))
    diagram.format(paddingTop=10, paddingRight=14, paddingBottom=10, paddingLeft=10)
    diagram.attrs["y"] = _TITLE_HEIGHT
    svg = StringIO()
    svg.write(f'<text class="name" x="10" y="{_TITLE_HEIGHT}">{rule.name}</text>')
    diagram.writeSvg(svg.write)

    width = max(float(diagram.attrs["width"]), 2 * _MARGIN + _TITLE_COLUMN * len(rule.name))
    height = _TITLE_HEIGHT + round(float(diagram.attrs["height"]))
    for remark in remarks_on(rule):
        svg.write(f'<text class="remark" x="10" y="{height + 6}">{escape(remark)}</text>')
        width = max(width, 2 * _MARGIN + _REMARK_COLUMN * len(remark))
        height += _REMARK_HEIGHT
    return svg.getvalue(), round(width), height + _MARGIN


def _item(expression: Expression) -> DiagramItem:
    match expression:
        case _ if expression == EMPTY:
            return railroad.Skip()
        case Text(text, ignores_case):
            return _terminal(_visible(text) + (" (any case)" if ignores_case else ""))
        case Characters(ranges):
            return _terminal(_set_in_words(ranges))
        case Rule(name):
            return railroad.NonTerminal(name)
        case Row(items):
            return railroad.Sequence(*map(_item, items))
        case Choice(options) if expression != NO_TEXT:
            return railroad.Choice(0, *map(_item, options))
        case Repeat():
            return _repeated(expression)
        case Remarked(item):
            return _item(item)
        case Condition():
            return _comment(words_of(expression))
        case Prose(words):
            return _comment(words)
    return _comment(text_of(expression))


def _repeated(repeat: Repeat) -> DiagramItem:
    item = _item(repeat.item)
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


def _visible(text: str) -> str:
    return printable(text).replace(" ", "\N{OPEN BOX}")


def _set_in_words(ranges: Ranges) -> str:
    left_out = without(ANY_CHARACTER, ranges)
    if not left_out:
        return "any character"
    if sum(map(len, left_out)) < sum(map(len, ranges)):
        return "any but " + " or ".join(_runs(left_out))
    return " or ".join(_runs(ranges))


def _runs(ranges: Ranges) -> Iterator[str]:
    for run in ranges:
        if len(run) <= 2:
            yield from (_visible(chr(point)) for point in run)
        else:
            yield f"{_visible(chr(run[0]))}-{_visible(chr(run[-1]))}"
