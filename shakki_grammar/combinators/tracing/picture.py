"""Draws a trace as SVG: its text, with groups bracketed above it and fields below.

Each thing that has a color also has a label or a number. The picture brings its own background, so
it reads the same on a light page and on a dark one.
"""

from __future__ import annotations

import textwrap
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, groupby

from ...diagnostics import Diagnostic, Span
from ...diagnostics.escaping import columns, counted, escape, printable
from ...diagnostics.model import MAX_FAULTS
from .layout import LABEL_COLUMN, LINE_WIDTH, Box, boxes_of, groups_of, label_of, top_of
from .recording import MAX_TRACED
from .steps import Trace

_PAPER = "#faf6ee"
_INK = "#1f2328"
_GREY = "#57606a"
_RED = "#b3261e"
_TINTS = ["#cfe3fa", "#fde3b8", "#cdebd3", "#e6d8f7", "#f7f0a8", "#c7ecec", "#f9d6e4", "#dfe0d4"]

# The margin on the left has room for the offset of each line.
_LEFT = 56
_MARGIN = 14

# These say how far from the top of its line each thing is.
_GROUP_LABEL = 12
_GROUP_BRACKET = 18
_BOX_TOP = 32
_BASELINE = 50
_BOX_BOTTOM = 58
_FIELD_BRACKET = 66
_FIELD_LABEL = 79
_LINE_HEIGHT = 94

_TICK = 5
_LEGEND_HEIGHT = 18
_LEGEND_COLUMNS = 104


def picture_of(root: Trace, after: str, faults: Iterable[Diagnostic]) -> str:
    """Draw a trace and the text `after` it. Each fault is marked, and explained at the bottom."""
    whole_text = root.text + after
    text = whole_text[:MAX_TRACED]
    offset = root.span.start
    top = top_of(root)
    boxes = boxes_of(top, text, offset)
    shown_faults = list(dict.fromkeys(faults))[: MAX_FAULTS + 1]

    shapes = [*_line_numbers(boxes), *_fields(boxes, text, offset)]
    for group in groups_of(top):
        shapes += _group(group, boxes)
    for number, fault in enumerate(shown_faults, start=1):
        shapes += _mark(number, fault.span, boxes)

    y = _top_of_line(boxes[-1].line + 1 if boxes else 0)
    for badge, words in _legend(shown_faults, len(whole_text) - len(text)):
        if badge:
            shapes += _badge(badge, _LEFT - 16, y + 6)
        shapes.append(_words(_LEFT, y + 10, words, 'font-size="12"'))
        y += _LEGEND_HEIGHT

    right = max([box.left + box.width for box in boxes], default=0)
    has_a_legend = shown_faults or text != whole_text
    width = _LEFT + (LINE_WIDTH if has_a_legend else round(right)) + _MARGIN
    return _document(f"The fields of {root.rule}", width, y + _MARGIN // 2, shapes)


def _document(title: str, width: int, height: int, shapes: list[str]) -> str:
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" fill="{_INK}" font-size="11" '
        "font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\">"
    )
    paper = f'<rect width="{width}" height="{height}" rx="8" fill="{_PAPER}"/>'
    return "\n".join([opening, f"<title>{escape(title)}</title>", paper, *shapes, "</svg>"])


def _top_of_line(line: int) -> int:
    return _MARGIN + line * _LINE_HEIGHT


def _line_numbers(boxes: Sequence[Box]) -> Iterator[str]:
    for box in boxes:
        if box.left == 0:
            y = _top_of_line(box.line) + _BASELINE - 1
            style = f'text-anchor="end" font-size="9" fill="{_GREY}"'
            yield _words(_LEFT - 8, y, str(box.span.start), style)


def _fields(boxes: Sequence[Box], text: str, offset: int) -> Iterator[str]:
    rules = dict.fromkeys(box.rule for box in boxes if box.rule)
    tint_of = dict(zip(rules, cycle(_TINTS)))
    for box in boxes:
        top = _top_of_line(box.line)
        left = _LEFT + box.left
        middle = left + box.width / 2
        if box.rule:
            yield _frame(left, box.width, top, f'fill="{tint_of[box.rule]}"')
            yield _bracket(left, box.width, top + _FIELD_BRACKET, -_TICK)
            yield _words(middle, top + _FIELD_LABEL, label_of(box.rule), 'text-anchor="middle"')
        shown = printable(text[box.span.start - offset : box.span.end - offset])
        style = 'text-anchor="middle" font-size="16"'
        if shown.isascii():
            # This keeps a mark on its character in any font, but it would distort other scripts.
            style += f' textLength="{box.edges[-1] - box.edges[0]:.1f}"'
        yield _words(middle, top + _BASELINE, shown, style)


def _group(group: Trace, boxes: Sequence[Box]) -> Iterator[str]:
    label = label_of(group.rule) + ("" if group.matched else " (failed)")
    for line, first, last in _lines_in(group.span, boxes):
        top = _top_of_line(line)
        left = _LEFT + first.left
        width = last.left + last.width - first.left
        yield _bracket(left, width, top + _GROUP_BRACKET, _TICK)
        goes_on = first.span.start > group.span.start
        words = f"...{label}" if goes_on else label
        # A label that is wider than its bracket starts with it, so that it covers no earlier one.
        middle = left + max(width, LABEL_COLUMN * columns(words)) / 2
        yield _words(middle, top + _GROUP_LABEL, words, 'text-anchor="middle" font-weight="bold"')


def _lines_in(span: Span, boxes: Sequence[Box]) -> Iterator[tuple[int, Box, Box]]:
    """Yield each line that has some of a span, with the first and the last box that have."""
    first = bisect_right(boxes, span.start, key=lambda box: box.span.end)
    stop = bisect_left(boxes, span.end, key=lambda box: box.span.start)
    for line, group in groupby(boxes[first:stop], key=lambda box: box.line):
        in_line = list(group)
        yield line, in_line[0], in_line[-1]


def _mark(number: int, span: Span, boxes: Sequence[Box]) -> Iterator[str]:
    """Frame the text of a fault. One that has no text gets a bar at its place."""
    if not boxes or span.start > boxes[-1].span.end:
        return
    # A fault at the very end has no character of its own, so the last one shows it the line.
    start = min(span.start, boxes[-1].span.end - 1)
    touched = Span(start, max(span.end, start + 1))
    for line, first, last in _lines_in(touched, boxes):
        left = _LEFT + _edge(first, span.start)
        width = max(_LEFT + _edge(last, span.end) - left, 1)
        top = _top_of_line(line)
        yield _frame(left, width, top, f'fill="none" stroke="{_RED}" stroke-width="2"')
        yield from _badge(number, left, top + _BOX_TOP - 4)


def _edge(box: Box, offset: int) -> float:
    inside = min(max(offset, box.span.start), box.span.end)
    return box.edges[inside - box.span.start]


def _legend(faults: Sequence[Diagnostic], left_out: int) -> Iterator[tuple[int | None, str]]:
    """Yield the lines under the text. The first line of a fault has its number."""
    for number, fault in enumerate(faults, start=1):
        words = f"{fault.severity}[{fault.code}] at offset {fault.span.start}: {fault.message}"
        words = printable(words)
        # Wide characters take two columns, so a line holds fewer of them.
        width = _LEGEND_COLUMNS * len(words) // max(columns(words), len(words))
        first, *others = textwrap.wrap(words, width)
        yield number, first
        yield from ((None, line) for line in others)
    if left_out:
        yield None, f"The picture is cut short: it leaves out {counted(left_out, 'character')}."


def _badge(number: int, x: float, y: int) -> Iterator[str]:
    yield f'<circle cx="{x:.1f}" cy="{y}" r="7" fill="{_RED}"/>'
    style = 'text-anchor="middle" font-size="9" font-weight="bold" fill="#fff"'
    yield _words(x, y + 3, str(number), style)


def _frame(left: float, width: float, line_top: int, style: str) -> str:
    place = f'x="{left:.1f}" y="{line_top + _BOX_TOP}"'
    return f'<rect {place} width="{width:.1f}" height="{_BOX_BOTTOM - _BOX_TOP}" rx="3" {style}/>'


def _bracket(left: float, width: float, y: int, tick: int) -> str:
    """Draw a bracket that lies on its side. Its ends point down if `tick` is positive."""
    path = f"M{left + 1:.1f} {y + tick}V{y}h{width - 2:.1f}v{tick}"
    return f'<path d="{path}" fill="none" stroke="{_GREY}"/>'


def _words(x: float, y: int, words: str, style: str) -> str:
    return f'<text x="{x:.1f}" y="{y}" {style} xml:space="preserve">{escape(words)}</text>'
