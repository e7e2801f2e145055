"""A place in a file, and the window on its line that a message shows."""

import re
from typing import NamedTuple

from .escaping import columns, printable

LINE_BREAK = re.compile(r"\r\n?|\n")

# A line of up to _WHOLE characters is shown whole. Of a longer one, the marked text and its neighbors are.
_WHOLE, _BEFORE, _MARKED, _AFTER = 72, 12, 40, 16


class Location(NamedTuple):
    """Where a span starts, counting lines and characters from 1, with the text around it."""

    file: str
    line: int
    column: int
    before: str
    marked: str
    after: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def underlined(self, mark: str, encoding: str) -> tuple[str, str]:
        """The excerpt, and the line that goes under it."""
        before, marked, after = (printable(part, encoding) for part in (self.before, self.marked, self.after))
        return before + marked + after, " " * columns(before) + mark * max(columns(marked), 1)


def window(text: str, line_start: int, start: int, end: int) -> tuple[str, str, str]:
    """The text of a line before, in and after a span. A negative `line_start` lies before `text`."""
    horizon = min(start + _WHOLE + 1, len(text))
    line_break = LINE_BREAK.search(text, start, horizon)
    line_end = line_break.start() if line_break else horizon
    if line_break and line_end == start < end:  # the break itself is the fault
        line_end = line_break.end()
    end = min(end, line_end, start + _MARKED)
    is_long = line_end - line_start > _WHOLE
    left = max(start - _BEFORE if is_long else line_start, line_start, 0)
    right = min(end + _AFTER if is_long else line_end, line_end)
    return "..." * (left > line_start) + text[left:start], text[start:end], text[end:right] + "..." * (right < line_end)
