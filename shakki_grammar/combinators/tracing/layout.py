"""Lays the text of a trace out in lines, with a box for each field. Sizes are in pixels."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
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
    fields = _apart(list(_fields_in(top, depth=0)))
    rule_at = {field.span.start: field.rule for field in fields}
    end = offset + len(text)
    cuts = {offset, end}
    for step in [*fields, *groups_of(top)]:
        cuts |= {step.span.start, step.span.end}

    boxes: list[Box] = []
    line, left = 0, 0.0
    for start, stop in pairwise(sorted(cut for cut in cuts if cut <= end)):
        rule = rule_at.get(start)
        widths = [
            COLUMN * columns(printable(char)) for char in text[start - offset : stop - offset]
        ]
        while widths:
            # A field moves to the next line whole if it can, and is cut only if no line holds it.
            if left and left + _box_width(widths, rule) > LINE_WIDTH:
                line, left = line + 1, 0.0
            count = _how_many_fit(widths)
            boxes.append(_box(start, widths[:count], rule, line, left))
            left += boxes[-1].width + _GAP
            start += count
            widths = widths[count:]
    return boxes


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


def _box_width(widths: list[float], rule: str | None) -> float:
    label = LABEL_COLUMN * columns(label_of(rule or ""))
    return max(sum(widths) + 2 * _PADDING, label + _PADDING)


def _how_many_fit(widths: list[float]) -> int:
    room: float = LINE_WIDTH - 2 * _PADDING
    for count, width in enumerate(widths):
        room -= width
        if room < 0:
            return count
    return len(widths)


def _box(start: int, widths: list[float], rule: str | None, line: int, left: float) -> Box:
    width = _box_width(widths, rule)
    edges = [left + (width - sum(widths)) / 2]
    for each in widths:
        edges.append(edges[-1] + each)
    return Box(Span(start, start + len(widths)), rule, line, left, width, tuple(edges))
