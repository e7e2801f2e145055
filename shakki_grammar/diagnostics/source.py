"""`Source`, a part of a file with its position, which converts offsets to lines and columns."""

import re
import sys
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from .model import Diagnostic, Location, Related, Span

LINE_BREAK = re.compile(r"\r\n?|\n")

# A line of up to _WHOLE_LINE characters is shown in full. For a longer line, we show only the
# marked text and a few characters on each side.
_WHOLE_LINE = 72
_MAX_BEFORE = 12
_MAX_MARKED = 40
_MAX_AFTER = 16

# ``errors="surrogateescape"`` turns each byte that it cannot decode into one of these.
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")

ENCODING_HELP = "if this is a text file, specify its encoding with --encoding or encoding="
_NOT_UTF_8 = (
    "save the file as UTF-8, or specify its encoding: try --encoding cp1252 for Western Europe, "
    'cp1250 for Central Europe or cp1251 for Cyrillic (in Python, encoding="cp1252")'
)


class Source(NamedTuple):
    """A part of the file `name`: its `text`, and the offset, line and column at which it starts."""

    text: str
    name: str = "<text>"
    offset: int = 0
    line: int = 1
    column: int = 1
    encoding: str | None = None  # This is `None` if the input was a str and not bytes.

    @staticmethod
    def joined(*sources: "Source") -> "Source":
        """Join consecutive sources into one."""
        return sources[0]._replace(text="".join([each.text for each in sources]))

    def end(self) -> tuple[int, int, int]:
        """Return the offset, line and column that come after the text."""
        text = self.text
        breaks = text.count("\n") + text.count("\r") - text.count("\r\n")
        last_break = max(text.rfind("\n"), text.rfind("\r"))
        column = len(text) - last_break if breaks else self.column + len(text)
        return self.offset + len(text), self.line + breaks, column

    def locate(self, diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
        """Sort diagnostics about `text`, and set their spans and locations in the whole file."""
        in_order = sorted(diagnostics, key=lambda diagnostic: diagnostic.span.start)
        if not in_order:
            return ()
        first_line_start = 1 - self.column
        later_line_starts = [line_break.end() for line_break in LINE_BREAK.finditer(self.text)]
        line_starts = [first_line_start, *later_line_starts]
        return tuple(self._located(diagnostic, line_starts) for diagnostic in in_order)

    def _located(self, diagnostic: Diagnostic, line_starts: list[int]) -> Diagnostic:
        related = []
        for place in diagnostic.related:
            location = self._location(place.span, line_starts)
            related.append(Related(place.span.shifted(self.offset), place.label, location))
        return replace(
            diagnostic,
            span=diagnostic.span.shifted(self.offset),
            related=tuple(related),
            location=self._location(diagnostic.span, line_starts),
        )

    def _location(self, span: Span, line_starts: list[int]) -> Location:
        if span.start >= len(self.text):
            # Show the end of the text on its last line, not on the empty line after it.
            start = end = len(self.text.rstrip("\r\n"))
        else:
            start = max(span.start, 0)
            end = max(span.end, start)
        row = bisect_right(line_starts, start) - 1
        column = start - line_starts[row] + 1
        before, marked, after = _excerpt(self.text, line_starts[row], start, end)
        return Location(self.name, self.line + row, column, before, marked, after)

    def bad_byte(self, start: int = 0, end: int = sys.maxsize) -> Diagnostic | None:
        """Return an error for the first byte from `start` to `end` that could not be decoded."""
        found = _ESCAPED_BYTE.search(self.text, start, end)
        if found is None or self.encoding is None:
            return None
        byte = found[0].encode(errors="surrogateescape").hex().upper()
        message = f"the byte {byte} here is not valid {self.encoding.upper()}"
        help = _NOT_UTF_8 if self.encoding == "utf-8" else ENCODING_HELP
        return Diagnostic("bad-encoding", message, Span(*found.span()), help=help)


def _excerpt(text: str, line_start: int, start: int, end: int) -> tuple[str, str, str]:
    """Return the parts of a line before, inside and after the span from `start` to `end`.

    `line_start` is negative if the line starts before `text` does.
    """
    line_end = _visible_line_end(text, start, end)
    end = min(end, line_end, start + _MAX_MARKED)
    left = max(line_start, 0)
    right = line_end
    if line_end - line_start > _WHOLE_LINE:
        left = max(left, start - _MAX_BEFORE)
        right = min(right, end + _MAX_AFTER)

    before = text[left:start]
    if left > line_start:
        before = "..." + before
    after = text[end:right]
    if right < line_end:
        after += "..."
    return before, text[start:end], after


def _visible_line_end(text: str, start: int, end: int) -> int:
    """Find the end of the line, but look no further than an excerpt could show."""
    limit = min(start + _WHOLE_LINE + 1, len(text))
    line_break = LINE_BREAK.search(text, start, limit)
    if line_break is None:
        return limit
    is_marked = line_break.start() == start and end > start
    return line_break.end() if is_marked else line_break.start()
