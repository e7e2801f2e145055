"""A stretch of a file, which can turn offsets into lines and columns."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from .excerpt import LINE_BREAK, Location, window
from .model import Diagnostic, Related, Span


class Source(NamedTuple):
    text: str
    name: str = "<text>"
    offset: int = 0
    line: int = 1
    column: int = 1
    guessed: bool = False  # the text has the first character that depends on a guessed encoding

    def locate(self, diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
        """Diagnostics about `text`, in order, with offsets and locations in the whole file."""
        text = self.text
        line_starts = [1 - self.column, *(match.end() for match in LINE_BREAK.finditer(text))]
        last_line_end = len(text.rstrip("\r\n"))

        def location(span: Span) -> Location:
            # The end of the text is shown on its last line, and not on the empty one after it.
            start = last_line_end if span.start >= len(text) else max(span.start, 0)
            end = start if span.start >= len(text) else max(span.end, start)
            row = bisect_right(line_starts, start) - 1
            excerpt = window(text, line_starts[row], start, end)
            return Location(self.name, self.line + row, start - line_starts[row] + 1, *excerpt)

        def located(found: Diagnostic) -> Diagnostic:
            related = tuple(Related(r.span.shifted(self.offset), r.label, location(r.span)) for r in found.related)
            return replace(found, span=found.span.shifted(self.offset), related=related, location=location(found.span))

        return tuple(map(located, sorted(diagnostics, key=lambda found: found.span.start)))

    def warnings(self) -> tuple[Diagnostic, ...]:
        """What decoding has to say about `text`."""
        first = self.guessed and re.search(r"[^\x00-\x7f]", self.text)
        if not first:
            return ()
        message = "this file is not UTF-8, so it was read as Windows-1252"
        help = "save it as UTF-8, or name its encoding with --encoding or encoding="
        return (Diagnostic("guessed-encoding", message, Span(*first.span()), "warning", help),)
