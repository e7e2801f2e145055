"""A part of a file, which knows where it lies and so can turn offsets into lines and columns."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from .excerpt import LINE_BREAK, Location, excerpt
from .model import Diagnostic, Related, Span

ESCAPED_BYTE = "[\udc80-\udcff]"
"""A pattern for what ``errors="surrogateescape"`` leaves of a byte that it cannot decode."""

NAME_THE_ENCODING = "if this is a text file, name its encoding with --encoding or encoding="

_UTF_8_LETTER = "[^\x00-\x7f\ufeff\udc80-\udcff]"


class Source(NamedTuple):
    """Some `text` of the file `name`, and the offset, line and column at which it starts."""

    text: str
    name: str = "<text>"
    offset: int = 0
    line: int = 1
    column: int = 1
    # If some of the text was not UTF-8, this is all of it with an escape for each such byte.
    escaped: str = ""
    # This is the first such text of its file, so the warning about it belongs here.
    must_warn: bool = False

    @property
    def as_saved(self) -> str:
        """The text that gives the file's own bytes when it is encoded."""
        return self.escaped or self.text

    @staticmethod
    def joined(*sources: "Source") -> "Source":
        """Join sources that come one right after another."""
        text = "".join([each.text for each in sources])
        if not any(each.escaped for each in sources):
            return sources[0]._replace(text=text)
        escaped = "".join([each.as_saved for each in sources])
        must_warn = any(each.must_warn for each in sources)
        return sources[0]._replace(text=text, escaped=escaped, must_warn=must_warn)

    def end(self) -> tuple[int, int, int]:
        """Give the offset, line and column that come after the text."""
        text = self.text
        breaks = text.count("\n") + text.count("\r") - text.count("\r\n")
        last_break = max(text.rfind("\n"), text.rfind("\r"))
        column = len(text) - last_break if breaks else self.column + len(text)
        return self.offset + len(text), self.line + breaks, column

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
        if not self.must_warn:
            return ()
        pairs = enumerate(zip(self.text, self.escaped, strict=False))
        at = next((index for index, (guessed, saved) in pairs if guessed != saved), None)
        if at is None:
            return ()
        message = "this file is not UTF-8, so it was read as Windows-1252"
        help = "save it as UTF-8, or name its encoding with --encoding or encoding="
        return (Diagnostic("guessed-encoding", message, Span(at, at + 1), "warning", help),)

    def undecodable(self, end: int) -> tuple[Diagnostic, ...]:
        """Locate the first byte before `end` that could not be decoded at all, if there is one."""
        return self._first_escape(end, "UTF-8 or Windows-1252 text", NAME_THE_ENCODING)

    def is_mixed(self, end: int) -> bool:
        """Tell whether the text before `end` has both letters of UTF-8 and bytes that are not."""
        start = self.escaped[:end]
        return bool(start and re.search(_UTF_8_LETTER, start) and re.search(ESCAPED_BYTE, start))

    def bad_byte(self, end: int) -> tuple[Diagnostic, ...]:
        """Locate the byte that has spoiled the corrupt record before `end`, if one has.

        A record with letters of UTF-8 in it is damaged UTF-8, unless it is sound as Windows-1252.
        """
        if not self.is_mixed(end):
            return self.undecodable(end)
        help = "retype it, or if the file is not UTF-8, name its encoding (--encoding or encoding=)"
        as_utf_8 = self._replace(text=self.escaped)
        return as_utf_8._first_escape(end, "UTF-8, although the text around it is", help)

    def _first_escape(self, end: int, what: str, help: str) -> tuple[Diagnostic, ...]:
        found = re.search(ESCAPED_BYTE, self.text[:end]) if self.escaped else None
        if found is None:
            return ()
        byte = found[0].encode(errors="surrogateescape").hex().upper()
        message = f"the byte {byte} here is not {what}"
        return self.locate([Diagnostic("bad-encoding", message, Span(*found.span()), help=help)])
