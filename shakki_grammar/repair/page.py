"""A record's text with its line breaks taken out, and the way back to the text as it stands.

A file that was folded may have a line break anywhere, even inside a tag. So repair looks for the
chunks in the *flat* text, and then cuts their data out of the *raw* text.
"""

import re

from ..diagnostics import Span
from .edits import Edit

BREAKS = "\r\n"
_BREAKS = re.compile("[\r\n]+")


class Page:
    """The part of `raw` from `start` to `end`."""

    def __init__(self, raw: str, start: int, end: int) -> None:
        self.raw = raw
        self._offsets = [at for at in range(start, end) if raw[at] not in BREAKS]
        self.flat = without_breaks(raw[start:end])
        self.has_breaks = len(self.flat) < end - start

    def before(self, at: int) -> int:
        """Give the raw offset of the flat character at `at`."""
        return self._offsets[at]

    def after(self, at: int) -> int:
        """Give the raw offset right after the flat text up to `at`."""
        return self._offsets[at - 1] + 1

    def span(self, start: int, end: int) -> Span:
        """Give the raw span of the flat text from `start` to `end`."""
        return Span(self.before(start), self.after(end))

    def unfold(self, start: int, end: int) -> list[Edit]:
        """Give an edit that removes each run of line breaks between two raw offsets."""
        return [
            Edit(Span(*found.span()), "", "removed this line break")
            for found in _BREAKS.finditer(self.raw, start, end)
        ]


def without_breaks(text: str) -> str:
    """Remove every line break."""
    return _BREAKS.sub("", text)
