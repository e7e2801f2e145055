"""Draws a trace as SVG. Brackets above the text mark groups, and brackets below it mark fields.

Everything that has a color also has a label or a number. The picture has its own background, so it
looks the same on a light page and on a dark one. Sizes are in pixels.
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

_MAX_CHARACTERS = 20_000

_LINE_WIDTH = 800
_COLUMN = 9.6
_LABEL_COLUMN = 6.6

_PADDING = 3
_GAP = 3
_LABEL_WIDTH = 16
_ROOM_FOR_TEXT: float = _LINE_WIDTH - 2 * _PADDING

# A chess piece is at this depth in a record's trace. Drawing deeper steps, such as its letter and
# its square, would crowd the picture.
_DEPTH_OF_FIELDS = 3

_PAPER = "#faf6ee"
_INK = "#1f2328"
_GREY = "#57606a"
_RED = "#b3261e"
_TINTS = ["#cfe3fa", "#fde3b8", "#cdebd3", "#e6d8f7", "#f7f0a8", "#c7ecec", "#f9d6e4", "#dfe0d4"]

# The margin on the left has room for the offset of each line.
_LEFT = 56
_MARGIN = 14

# These are vertical distances from the top of a line.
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
    """The attributes of a `Trace` that the picture uses."""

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
    """The characters of one field on one line. `rule` is `None` for text outside any field."""

    span: Span
    rule: str | None
    line: int
    left: float
    width: float
    # These are the left edges of all the characters, followed by the right edge of the last one.
    edges: tuple[float, ...]


class _Segment(NamedTuple):
    """A box that has not been positioned yet, with the width of each of its characters."""

    start: int
    widths: list[float]
    rule: str | None


def draw_trace(root: Step, after: str, errors: Iterable[Diagnostic]) -> str:
    """Draw a trace and the text `after` it. Each error is marked, and explained at the bottom."""
    whole_text = root.text + after
    text = whole_text[:_MAX_CHARACTERS]
    offset = root.span.start
    top = _find_top_step(root)
    boxes = _lay_out_boxes(top, text, offset)
    shown_errors = list(dict.fromkeys(errors))[: MAX_DIAGNOSTICS + 1]

    shapes = [*_draw_offsets(boxes), *_draw_fields(boxes, text, offset)]
    for group in _find_groups(top):
        shapes += _draw_group(group, boxes)
    for number, error in enumerate(shown_errors, start=1):
        shapes += _draw_error(number, error.span, boxes)

    y = _top_of_line(boxes[-1].line + 1 if boxes else 0)
    for badge, words in _legend(shown_errors, len(whole_text) - len(text)):
        if badge:
            shapes += _draw_badge(badge, _LEFT - 16, y + 6)
        shapes.append(_draw_text(_LEFT, y + 10, words, 'font-size="12"'))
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


def _draw_offsets(boxes: Sequence[_Box]) -> Iterator[str]:
    for box in boxes:
        if box.left == 0:
            y = _top_of_line(box.line) + _BASELINE - 1
            style = f'text-anchor="end" font-size="9" fill="{_GREY}"'
            yield _draw_text(_LEFT - 8, y, str(box.span.start), style)


def _draw_fields(boxes: Sequence[_Box], text: str, offset: int) -> Iterator[str]:
    rules = dict.fromkeys(box.rule for box in boxes if box.rule)
    tints = dict(zip(rules, cycle(_TINTS)))
    for box in boxes:
        top = _top_of_line(box.line)
        left = _LEFT + box.left
        middle = left + box.width / 2
        if box.rule:
            yield _draw_frame(left, box.width, top, f'fill="{tints[box.rule]}"')
            yield _draw_bracket(left, box.width, top + _FIELD_BRACKET, -_TICK)
            yield _draw_text(
                middle, top + _FIELD_LABEL, _shorten_label(box.rule), 'text-anchor="middle"'
            )
        shown = printable(text[box.span.start - offset : box.span.end - offset])
        style = 'text-anchor="middle" font-size="16"'
        if shown.isascii():
            # A fixed length keeps error marks aligned with their characters in any font. It would
            # distort other scripts, so we use it only for ASCII.
            style += f' textLength="{box.edges[-1] - box.edges[0]:.1f}"'
        yield _draw_text(middle, top + _BASELINE, shown, style)


def _draw_group(group: Step, boxes: Sequence[_Box]) -> Iterator[str]:
    label = _shorten_label(group.rule) + ("" if group.matched else " (failed)")
    for line, first, last in _split_by_line(group.span, boxes):
        top = _top_of_line(line)
        left = _LEFT + first.left
        width = last.left + last.width - first.left
        yield _draw_bracket(left, width, top + _GROUP_BRACKET, _TICK)
        is_continued = first.span.start > group.span.start
        words = f"...{label}" if is_continued else label
        # A label that is wider than its bracket starts at the bracket's left edge, so that it does
        # not cover the previous label.
        middle = left + max(width, _LABEL_COLUMN * columns(words)) / 2
        yield _draw_text(
            middle, top + _GROUP_LABEL, words, 'text-anchor="middle" font-weight="bold"'
        )


def _split_by_line(span: Span, boxes: Sequence[_Box]) -> Iterator[tuple[int, _Box, _Box]]:
    """Yield each line that a span touches, with the first and last box that it touches there."""
    first = bisect_right(boxes, span.start, key=lambda box: box.span.end)
    stop = bisect_left(boxes, span.end, key=lambda box: box.span.start)
    for line, group in groupby(boxes[first:stop], key=lambda box: box.line):
        in_line = list(group)
        yield line, in_line[0], in_line[-1]


def _draw_error(number: int, span: Span, boxes: Sequence[_Box]) -> Iterator[str]:
    """Draw a frame around the text of an error, or a vertical bar if its span is empty."""
    if not boxes or span.start > boxes[-1].span.end:
        return
    # An error at the end of the text has no character, so we use the line of the last character.
    start = min(span.start, boxes[-1].span.end - 1)
    touched = Span(start, max(span.end, start + 1))
    for line, first, last in _split_by_line(touched, boxes):
        left = _LEFT + _edge(first, span.start)
        width = max(_LEFT + _edge(last, span.end) - left, 1)
        top = _top_of_line(line)
        yield _draw_frame(left, width, top, f'fill="none" stroke="{_RED}" stroke-width="2"')
        yield from _draw_badge(number, left, top + _BOX_TOP - 4)


def _edge(box: _Box, offset: int) -> float:
    inside = min(max(offset, box.span.start), box.span.end)
    return box.edges[inside - box.span.start]


def _legend(errors: Sequence[Diagnostic], omitted: int) -> Iterator[tuple[int | None, str]]:
    """Yield the lines under the text. The first line of an error has its number."""
    for number, error in enumerate(errors, start=1):
        words = f"{error.severity}[{error.code}] at offset {error.span.start}: {error.message}"
        words = printable(words)
        # Wide characters take two columns, so a line holds fewer of them.
        width = _LEGEND_COLUMNS * len(words) // max(columns(words), len(words))
        first, *others = textwrap.wrap(words, width)
        yield number, first
        yield from ((None, line) for line in others)
    if omitted:
        yield None, f"The picture is truncated: it omits {counted(omitted, 'character')}."


def _draw_badge(number: int, x: float, y: int) -> Iterator[str]:
    yield f'<circle cx="{x:.1f}" cy="{y}" r="7" fill="{_RED}"/>'
    style = 'text-anchor="middle" font-size="9" font-weight="bold" fill="#fff"'
    yield _draw_text(x, y + 3, str(number), style)


def _draw_frame(left: float, width: float, line_top: int, style: str) -> str:
    place = f'x="{left:.1f}" y="{line_top + _BOX_TOP}"'
    return f'<rect {place} width="{width:.1f}" height="{_BOX_BOTTOM - _BOX_TOP}" rx="3" {style}/>'


def _draw_bracket(left: float, width: float, y: int, tick: int) -> str:
    """Draw a horizontal bracket. Its ends point down if `tick` is positive."""
    path = f"M{left + 1:.1f} {y + tick}V{y}h{width - 2:.1f}v{tick}"
    return f'<path d="{path}" fill="none" stroke="{_GREY}"/>'


def _draw_text(x: float, y: int, words: str, style: str) -> str:
    return f'<text x="{x:.1f}" y="{y}" {style} xml:space="preserve">{escape(words)}</text>'


# Laying the text out in lines, with a box for each field.


def _shorten_label(rule: str) -> str:
    """Return the label that is shown under a field or over a group."""
    return shortened(rule, _LABEL_WIDTH)


def _find_top_step(root: Step) -> Step:
    """Return the step whose children are drawn. A rule that contains only one group is skipped."""
    inside = [child for child in root.children if child.text]
    has_one_group = len(inside) == 1 and inside[0].children
    return _find_top_step(inside[0]) if has_one_group else root


def _find_groups(top: Step) -> list[Step]:
    """List the steps that get a bracket above the text, such as the chunks of a record."""
    return _drop_overlapping([child for child in top.children if child.children])


def _lay_out_boxes(top: Step, text: str, offset: int) -> list[_Box]:
    """Split a text that starts at `offset` into boxes, and position each box."""
    boxes: list[_Box] = []
    line, left = 0, 0.0
    for together in _group_segments(top, text, offset):
        width = sum(_box_width(segment) + _GAP for segment in together) - _GAP
        # A group that does not fit moves to the next line, if it fits there. A group that is longer
        # than a line has to be wrapped anyway.
        if _LINE_WIDTH - left < width <= _LINE_WIDTH:
            line, left = line + 1, 0.0
        for segment in together:
            if left + _box_width(segment) > _LINE_WIDTH:
                line, left = line + 1, 0.0
            boxes.append(_place_box(segment, line, left))
            left += boxes[-1].width + _GAP
    return boxes


def _group_segments(top: Step, text: str, offset: int) -> Iterator[list[_Segment]]:
    """Yield the segments of each group as one list, and each other segment as its own list."""
    end_of_group_at = {group.span.start: group.span.end for group in _find_groups(top)}
    together: list[_Segment] = []
    group_end = offset
    for segment in _split_into_segments(top, text, offset):
        if segment.start >= group_end:
            yield together
            together = []
            group_end = end_of_group_at.get(segment.start, segment.start)
        together.append(segment)
    yield together


def _split_into_segments(top: Step, text: str, offset: int) -> Iterator[_Segment]:
    """Split the text wherever a field or a group starts or ends, and wherever a line is full."""
    fields = _drop_overlapping(list(_find_fields(top, depth=0)))
    rule_at = {field.span.start: field.rule for field in fields}
    end = offset + len(text)
    cuts = {offset, end}
    for step in [*fields, *_find_groups(top)]:
        cuts |= {step.span.start, step.span.end}

    for start, stop in pairwise(sorted(cut for cut in cuts if cut <= end)):
        segment = _Segment(start, [], rule_at.get(start))
        room = _ROOM_FOR_TEXT
        for at in range(start, stop):
            width = _COLUMN * columns(printable(text[at - offset]))
            if width > room:
                yield segment
                segment = _Segment(at, [], segment.rule)
                room = _ROOM_FOR_TEXT
            segment.widths.append(width)
            room -= width
        yield segment


def _find_fields(step: Step, depth: int) -> Iterator[Step]:
    if step.matched and (depth >= _DEPTH_OF_FIELDS or not step.children):
        yield step
    else:
        for child in step.children:
            yield from _find_fields(child, depth + 1)


def _drop_overlapping(steps: list[Step]) -> list[Step]:
    """Return the steps that have text. If several steps overlap, keep only the first."""
    kept: list[Step] = []
    for step in steps:
        overlaps = kept and step.span.start < kept[-1].span.end
        if step.text and not overlaps:
            kept.append(step)
    return kept


def _box_width(segment: _Segment) -> float:
    label = _LABEL_COLUMN * columns(_shorten_label(segment.rule or ""))
    return max(sum(segment.widths) + 2 * _PADDING, label + _PADDING)


def _place_box(segment: _Segment, line: int, left: float) -> _Box:
    width = _box_width(segment)
    first_edge = left + (width - sum(segment.widths)) / 2
    edges = tuple(accumulate(segment.widths, initial=first_edge))
    span = Span(segment.start, segment.start + len(segment.widths))
    return _Box(span, segment.rule, line, left, width, edges)
