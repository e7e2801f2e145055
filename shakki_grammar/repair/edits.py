"""The edits that repair a text, and the removal of its stray line breaks.

A file whose lines were wrapped may have a line break anywhere, even inside a tag. So repair looks
for the chunks in the *flat* text, which has no line breaks. It then takes their data from the *raw*
text, which is the text as it was read.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..diagnostics import Span

BREAKS = "\r\n"
_BREAKS = re.compile(f"[{BREAKS}]+")


class Edit(NamedTuple):
    """One change to a text: `new` replaces the text at `span`."""

    span: Span
    new: str
    description: str


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Return the text with the edits applied. The edits must be sorted by position."""
    parts = []
    kept_from = 0
    for edit in edits:
        parts.append(text[kept_from : edit.span.start])
        parts.append(edit.new)
        kept_from = edit.span.end
    parts.append(text[kept_from:])
    return "".join(parts)


def original_offset(offset: int, edits: Iterable[Edit]) -> int:
    """Convert an offset in the edited text to the matching offset in the original text."""
    for edit in edits:
        if edit.span.start + len(edit.new) > offset:
            break
        offset += edit.span.end - edit.span.start - len(edit.new)
    return offset


def without_breaks(text: str) -> str:
    """Remove every line break."""
    return _BREAKS.sub("", text)


class RecordText:
    """The record from `start` to `end` of `raw`, as `flat` text with a map back to `raw`."""

    def __init__(self, raw: str, start: int, end: int) -> None:
        self.raw = raw
        self.start = start
        self._offsets = [at for at in range(start, end) if raw[at] not in BREAKS]
        self.flat = without_breaks(raw[start:end])
        self.has_breaks = len(self.flat) < end - start

    def raw_start(self, at: int) -> int:
        """Return the raw offset of the character that is at `at` in the flat text."""
        return self._offsets[at]

    def raw_end(self, at: int) -> int:
        """Return the raw offset at which the first `at` characters of the flat text end."""
        return self._offsets[at - 1] + 1

    def raw_span(self, start: int, end: int) -> Span:
        """Return the raw span of the flat text from `start` to `end`."""
        return Span(self.raw_start(start), self.raw_end(end))

    def remove_breaks(self, start: int, end: int) -> list[Edit]:
        """Return one edit for each run of line breaks between two raw offsets, to remove it."""
        return [
            Edit(Span(*found.span()), "", "removed this line break")
            for found in _BREAKS.finditer(self.raw, start, end)
        ]
