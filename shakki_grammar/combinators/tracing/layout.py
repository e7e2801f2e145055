"""Lays the text of a trace out in lines, with a box for each field. Sizes are in pixels."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from ...diagnostics import Span
from ...diagnostics.escaping import columns, printable, shortened
from .steps import Trace

LINE_WIDTH = 800
COLUMN = 9.6
LABEL_COLUMN = 6.6

_PADDING = 3
_GAP = 3
_LABEL_WIDTH = 16
_ROOM_FOR_TEXT: float = LINE_WIDTH - 2 * _PADDING

# A piece is at this depth under its record. Its letter and its square would crowd the picture.
_DEPTH_OF_FIELDS = 3


class Box(NamedTuple):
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


def label_of(rule: str) -> str:
    """Give the words under a field or over a group."""
    return shortened(rule, _LABEL_WIDTH)


def top_of(root: Trace) -> Trace:
    """Give the step whose children are drawn. A rule that has one step inside it adds nothing."""
    inside = [child for child in root.children if child.text]
    has_one_group = len(inside) == 1 and inside[0].children
    return top_of(inside[0]) if has_one_group else root


def groups_of(top: Trace) -> list[Trace]:
    """List the steps that get a bracket above the text, such as the chunks of a record."""
    return _apart([child for child in top.children if child.children])


def boxes_of(top: Trace, text: str, offset: int) -> list[Box]:
    """Cut a text that starts at `offset` into boxes, and give each its place."""
    boxes: list[Box] = []
    line, left = 0, 0.0
    for together in _kept_together(top, text, offset):
        width = sum(_box_width(piece) + _GAP for piece in together) - _GAP
        # A group moves to the next line if it is whole there. A longer one is wrapped anyway.
        if LINE_WIDTH - left < width <= LINE_WIDTH:
            line, left = line + 1, 0.0
        for piece in together:
            if left + _box_width(piece) > LINE_WIDTH:
                line, left = line + 1, 0.0
            boxes.append(_box(piece, line, left))
            left += boxes[-1].width + _GAP
    return boxes


def _kept_together(top: Trace, text: str, offset: int) -> Iterator[list[_Piece]]:
    """Yield the pieces of each group, and each piece that is in no group by itself."""
    end_of_group_at = {group.span.start: group.span.end for group in groups_of(top)}
    together: list[_Piece] = []
    group_end = offset
    for piece in _pieces(top, text, offset):
        if piece.start >= group_end:
            yield together
            together = []
            group_end = end_of_group_at.get(piece.start, piece.start)
        together.append(piece)
    yield together


def _pieces(top: Trace, text: str, offset: int) -> Iterator[_Piece]:
    """Cut the text wherever a field or a group starts or ends, and where a line is full."""
    fields = _apart(list(_fields_in(top, depth=0)))
    rule_at = {field.span.start: field.rule for field in fields}
    end = offset + len(text)
    cuts = {offset, end}
    for step in [*fields, *groups_of(top)]:
        cuts |= {step.span.start, step.span.end}

    for start, stop in pairwise(sorted(cut for cut in cuts if cut <= end)):
        piece = _Piece(start, [], rule_at.get(start))
        room = _ROOM_FOR_TEXT
        for at in range(start, stop):
            width = COLUMN * columns(printable(text[at - offset]))
            if width > room:
                yield piece
                piece = _Piece(at, [], piece.rule)
                room = _ROOM_FOR_TEXT
            piece.widths.append(width)
            room -= width
        yield piece


def _fields_in(step: Trace, depth: int) -> Iterator[Trace]:
    if step.matched and (depth >= _DEPTH_OF_FIELDS or not step.children):
        yield step
    else:
        for child in step.children:
            yield from _fields_in(child, depth + 1)


def _apart(steps: list[Trace]) -> list[Trace]:
    """Keep the steps that have text. Of several attempts on the same text, keep the first."""
    kept: list[Trace] = []
    for step in steps:
        overlaps = kept and step.span.start < kept[-1].span.end
        if step.text and not overlaps:
            kept.append(step)
    return kept


def _box_width(piece: _Piece) -> float:
    label = LABEL_COLUMN * columns(label_of(piece.rule or ""))
    return max(sum(piece.widths) + 2 * _PADDING, label + _PADDING)


def _box(piece: _Piece, line: int, left: float) -> Box:
    width = _box_width(piece)
    first_edge = left + (width - sum(piece.widths)) / 2
    edges = tuple(accumulate(piece.widths, initial=first_edge))
    span = Span(piece.start, piece.start + len(piece.widths))
    return Box(span, piece.rule, line, left, width, edges)
