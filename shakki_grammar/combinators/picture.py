"""Draws a trace as SVG: its text, with groups bracketed above it and fields below.

Each thing that has a color also has a label or a number. The picture brings its own background, so
it reads the same on a light page and on a dark one. Sizes are in pixels.
"""

from __future__ import annotations

import textwrap
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, cycle, groupby, pairwise
from typing import NamedTuple, Protocol

from ..diagnostics import (
    MAX_DIAGNOSTICS,
    Diagnostic,
    Span,
    columns,
    counted,
    escape,
    printable,
    shortened,
)

_MOST_CHARACTERS = 20_000

_LINE_WIDTH = 800
_COLUMN = 9.6
_LABEL_COLUMN = 6.6

_PADDING = 3
_GAP = 3
_LABEL_WIDTH = 16
_ROOM_FOR_TEXT: float = _LINE_WIDTH - 2 * _PADDING

# A piece is at this depth under its record. Its letter and its square would crowd the picture.
_DEPTH_OF_FIELDS = 3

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


class Step(Protocol):
    """What we draw of a `Trace`."""

    @property
    def rule(self) -> str: ...
    @property
    def span(self) -> Span: ...
    @property
    def text(self) -> str: ...
    @property
    def matched(self) -> bool: ...
    @property
    def children(self) -> Sequence[Step]: ...


class _Box(NamedTuple):
    """The characters of one field in one line. Text that no field took has no `rule`."""

    span: Span
    rule: str | None
    line: int
    left: float
    width: float
    # Each character has its left edge here, and the last one its right edge too.
    edges: tuple[float, ...]


class _Piece(NamedTuple):
    """A box that has no place yet, with the width of each of its characters."""

    start: int
    widths: list[float]
    rule: str | None


def picture_of(root: Step, after: str, errors: Iterable[Diagnostic]) -> str:
    """Draw a trace and the text `after` it. Each error is marked, and explained at the bottom."""
    whole_text = root.text + after
    text = whole_text[:_MOST_CHARACTERS]
    offset = root.span.start
    top = _top_of(root)
    boxes = _boxes_of(top, text, offset)
    shown_errors = list(dict.fromkeys(errors))[: MAX_DIAGNOSTICS + 1]

    shapes = [*_line_numbers(boxes), *_fields(boxes, text, offset)]
    for group in _groups_of(top):
        shapes += _group(group, boxes)
    for number, error in enumerate(shown_errors, start=1):
        shapes += _mark(number, error.span, boxes)

    y = _top_of_line(boxes[-1].line + 1 if boxes else 0)
    for badge, words in _legend(shown_errors, len(whole_text) - len(text)):
        if badge:
            shapes += _badge(badge, _LEFT - 16, y + 6)
        shapes.append(_words(_LEFT, y + 10, words, 'font-size="12"'))
        y += _LEGEND_HEIGHT

    right = max([box.left + box.width for box in boxes], default=0)
    has_a_legend = shown_errors or text != whole_text
    width = _LEFT + (_LINE_WIDTH if has_a_legend else round(right)) + _MARGIN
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


def _line_numbers(boxes: Sequence[_Box]) -> Iterator[str]:
    for box in boxes:
        if box.left == 0:
            y = _top_of_line(box.line) + _BASELINE - 1
            style = f'text-anchor="end" font-size="9" fill="{_GREY}"'
            yield _words(_LEFT - 8, y, str(box.span.start), style)


def _fields(boxes: Sequence[_Box], text: str, offset: int) -> Iterator[str]:
    rules = dict.fromkeys(box.rule for box in boxes if box.rule)
    tint_of = dict(zip(rules, cycle(_TINTS)))
    for box in boxes:
        top = _top_of_line(box.line)
        left = _LEFT + box.left
        middle = left + box.width / 2
        if box.rule:
            yield _frame(left, box.width, top, f'fill="{tint_of[box.rule]}"')
            yield _bracket(left, box.width, top + _FIELD_BRACKET, -_TICK)
            yield _words(middle, top + _FIELD_LABEL, _label_of(box.rule), 'text-anchor="middle"')
        shown = printable(text[box.span.start - offset : box.span.end - offset])
        style = 'text-anchor="middle" font-size="16"'
        if shown.isascii():
            # This keeps a mark on its character in any font, but it would distort other scripts.
            style += f' textLength="{box.edges[-1] - box.edges[0]:.1f}"'
        yield _words(middle, top + _BASELINE, shown, style)


def _group(group: Step, boxes: Sequence[_Box]) -> Iterator[str]:
    label = _label_of(group.rule) + ("" if group.matched else " (failed)")
    for line, first, last in _lines_in(group.span, boxes):
        top = _top_of_line(line)
        left = _LEFT + first.left
        width = last.left + last.width - first.left
        yield _bracket(left, width, top + _GROUP_BRACKET, _TICK)
        goes_on = first.span.start > group.span.start
        words = f"...{label}" if goes_on else label
        # A label that is wider than its bracket starts with it, so that it covers no earlier one.
        middle = left + max(width, _LABEL_COLUMN * columns(words)) / 2
        yield _words(middle, top + _GROUP_LABEL, words, 'text-anchor="middle" font-weight="bold"')


def _lines_in(span: Span, boxes: Sequence[_Box]) -> Iterator[tuple[int, _Box, _Box]]:
    """Yield each line that has some of a span, with the first and the last box that have."""
    first = bisect_right(boxes, span.start, key=lambda box: box.span.end)
    stop = bisect_left(boxes, span.end, key=lambda box: box.span.start)
    for line, group in groupby(boxes[first:stop], key=lambda box: box.line):
        in_line = list(group)
        yield line, in_line[0], in_line[-1]


def _mark(number: int, span: Span, boxes: Sequence[_Box]) -> Iterator[str]:
    """Frame the text of an error. One that has no text gets a bar at its place."""
    if not boxes or span.start > boxes[-1].span.end:
        return
    # An error at the very end has no character of its own, so the last one shows it the line.
    start = min(span.start, boxes[-1].span.end - 1)
    touched = Span(start, max(span.end, start + 1))
    for line, first, last in _lines_in(touched, boxes):
        left = _LEFT + _edge(first, span.start)
        width = max(_LEFT + _edge(last, span.end) - left, 1)
        top = _top_of_line(line)
        yield _frame(left, width, top, f'fill="none" stroke="{_RED}" stroke-width="2"')
        yield from _badge(number, left, top + _BOX_TOP - 4)


def _edge(box: _Box, offset: int) -> float:
    inside = min(max(offset, box.span.start), box.span.end)
    return box.edges[inside - box.span.start]


def _legend(errors: Sequence[Diagnostic], left_out: int) -> Iterator[tuple[int | None, str]]:
    """Yield the lines under the text. The first line of an error has its number."""
    for number, error in enumerate(errors, start=1):
        words = f"{error.severity}[{error.code}] at offset {error.span.start}: {error.message}"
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


# Laying the text out in lines, with a box for each field.


def _label_of(rule: str) -> str:
    """Return the words under a field or over a group."""
    return shortened(rule, _LABEL_WIDTH)


def _top_of(root: Step) -> Step:
    """Return the step whose children are drawn. A rule that has one step inside it adds nothing."""
    inside = [child for child in root.children if child.text]
    has_one_group = len(inside) == 1 and inside[0].children
    return _top_of(inside[0]) if has_one_group else root


def _groups_of(top: Step) -> list[Step]:
    """List the steps that get a bracket above the text, such as the chunks of a record."""
    return _apart([child for child in top.children if child.children])


def _boxes_of(top: Step, text: str, offset: int) -> list[_Box]:
    """Cut a text that starts at `offset` into boxes, and give each its place."""
    boxes: list[_Box] = []
    line, left = 0, 0.0
    for together in _kept_together(top, text, offset):
        width = sum(_box_width(piece) + _GAP for piece in together) - _GAP
        # A group moves to the next line if it is whole there. A longer one is wrapped anyway.
        if _LINE_WIDTH - left < width <= _LINE_WIDTH:
            line, left = line + 1, 0.0
        for piece in together:
            if left + _box_width(piece) > _LINE_WIDTH:
                line, left = line + 1, 0.0
            boxes.append(_box(piece, line, left))
            left += boxes[-1].width + _GAP
    return boxes


def _kept_together(top: Step, text: str, offset: int) -> Iterator[list[_Piece]]:
    """Yield the pieces of each group, and each piece that is in no group by itself."""
    end_of_group_at = {group.span.start: group.span.end for group in _groups_of(top)}
    together: list[_Piece] = []
    group_end = offset
    for piece in _pieces(top, text, offset):
        if piece.start >= group_end:
            yield together
            together = []
            group_end = end_of_group_at.get(piece.start, piece.start)
        together.append(piece)
    yield together


def _pieces(top: Step, text: str, offset: int) -> Iterator[_Piece]:
    """Cut the text wherever a field or a group starts or ends, and where a line is full."""
    fields = _apart(list(_fields_in(top, depth=0)))
    rule_at = {field.span.start: field.rule for field in fields}
    end = offset + len(text)
    cuts = {offset, end}
    for step in [*fields, *_groups_of(top)]:
        cuts |= {step.span.start, step.span.end}

    for start, stop in pairwise(sorted(cut for cut in cuts if cut <= end)):
        piece = _Piece(start, [], rule_at.get(start))
        room = _ROOM_FOR_TEXT
        for at in range(start, stop):
            width = _COLUMN * columns(printable(text[at - offset]))
            if width > room:
                yield piece
                piece = _Piece(at, [], piece.rule)
                room = _ROOM_FOR_TEXT
            piece.widths.append(width)
            room -= width
        yield piece


def _fields_in(step: Step, depth: int) -> Iterator[Step]:
    if step.matched and (depth >= _DEPTH_OF_FIELDS or not step.children):
        yield step
    else:
        for child in step.children:
            yield from _fields_in(child, depth + 1)


def _apart(steps: list[Step]) -> list[Step]:
    """Keep the steps that have text. Of several attempts on the same text, keep the first."""
    kept: list[Step] = []
    for step in steps:
        overlaps = kept and step.span.start < kept[-1].span.end
        if step.text and not overlaps:
            kept.append(step)
    return kept


def _box_width(piece: _Piece) -> float:
    label = _LABEL_COLUMN * columns(_label_of(piece.rule or ""))
    return max(sum(piece.widths) + 2 * _PADDING, label + _PADDING)


def _box(piece: _Piece, line: int, left: float) -> _Box:
    width = _box_width(piece)
    first_edge = left + (width - sum(piece.widths)) / 2
    edges = tuple(accumulate(piece.widths, initial=first_edge))
    span = Span(piece.start, piece.start + len(piece.widths))
    return _Box(span, piece.rule, line, left, width, edges)
