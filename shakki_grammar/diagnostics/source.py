"""A stretch of a file, which knows where it lies and so can turn offsets into lines and columns."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from .excerpt import LINE_BREAK, Location, excerpt
from .model import Diagnostic, Related, Span

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")


class Source(NamedTuple):
    """Some `text` of the file `name`, and the offset, line and column at which it starts."""

    text: str
    name: str = "<text>"
    offset: int = 0
    line: int = 1
    column: int = 1
    # The parts of the text that were not UTF-8, and so were read as Windows-1252.
    guessed: tuple[Span, ...] = ()
    # No text before this one was guessed at, so the warning about it belongs here.
    is_first_guess: bool = False

    def locate(self, diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
        """Sort diagnostics about `text`, and give each its offset and location in the file."""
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
            # The end of the text is shown on its last line, and not on the empty one after it.
            start = end = len(self.text.rstrip("\r\n"))
        else:
            start = max(span.start, 0)
            end = max(span.end, start)
        row = bisect_right(line_starts, start) - 1
        column = start - line_starts[row] + 1
        before, marked, after = excerpt(self.text, line_starts[row], start, end)
        return Location(self.name, self.line + row, column, before, marked, after)

    def decoding_warnings(self) -> tuple[Diagnostic, ...]:
        """Warn at the first character that depends on a guessed encoding, if it is in `text`."""
        if not (self.guessed and self.is_first_guess):
            return ()
        first = _NOT_ASCII.search(self.text, self.guessed[0].start)
        if first is None:
            return ()
        message = "this file is not UTF-8, so it was read as Windows-1252"
        help = "save it as UTF-8, or name its encoding with --encoding or encoding="
        return (Diagnostic("guessed-encoding", message, Span(*first.span()), "warning", help),)

    def undecodable(self, end: int) -> tuple[Diagnostic, ...]:
        """Report the first byte before `end` that could not be decoded at all, if there is one."""
        found = _ESCAPED_BYTE.search(self.text, 0, end) if self.guessed else None
        if found is None:
            return ()
        byte = found[0].encode(errors="surrogateescape").hex().upper()
        message = f"the byte {byte} here is not UTF-8 or Windows-1252 text"
        help = "if this is a text file, name its encoding with --encoding or encoding="
        return (Diagnostic("bad-encoding", message, Span(*found.span()), help=help),)
