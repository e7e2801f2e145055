"""A place in a file, and the part of its line that a message shows."""

import re
from typing import NamedTuple

from .escaping import columns, printable

LINE_BREAK = re.compile(r"\r\n?|\n")

# A line of up to _WHOLE_LINE characters is shown whole. Of a longer one we show the marked text,
# with some characters before and after it.
_WHOLE_LINE = 72
_MOST_BEFORE = 12
_MOST_MARKED = 40
_MOST_AFTER = 16


class Location(NamedTuple):
    """Where a span starts, with the text around it. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    before: str
    marked: str
    after: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def underlined(self, mark: str, encoding: str) -> tuple[str, str]:
        """Give the excerpt, and a line that has `mark` under each column of the marked text."""
        before = printable(self.before, encoding)
        marked = printable(self.marked, encoding)
        after = printable(self.after, encoding)
        indent = " " * columns(before)
        marks = mark * max(columns(marked), 1)
        return before + marked + after, indent + marks


def excerpt(text: str, line_start: int, start: int, end: int) -> tuple[str, str, str]:
    """Cut out what a line has before, in and after the span from `start` to `end`.

    `line_start` is negative where the line began before `text` did.
    """
    line_end = _visible_line_end(text, start, end)
    end = min(end, line_end, start + _MOST_MARKED)
    left = max(line_start, 0)
    right = line_end
    if line_end - line_start > _WHOLE_LINE:
        left = max(left, start - _MOST_BEFORE)
        right = min(right, end + _MOST_AFTER)

    before = text[left:start]
    if left > line_start:
        before = "..." + before
    after = text[end:right]
    if right < line_end:
        after += "..."
    return before, text[start:end], after


def _visible_line_end(text: str, start: int, end: int) -> int:
    """Find the end of the line, but look no further than an excerpt could show."""
    horizon = min(start + _WHOLE_LINE + 1, len(text))
    line_break = LINE_BREAK.search(text, start, horizon)
    if line_break is None:
        return horizon
    is_the_fault = line_break.start() == start and end > start
    return line_break.end() if is_the_fault else line_break.start()
