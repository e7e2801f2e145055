"""The changes that repair a text, and the removal of its stray line breaks.

A file that was folded may have a line break anywhere, even inside a tag. So repair looks for the
chunks in the *flat* text, which has no line breaks, and then cuts their data out of the *raw* text.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..diagnostics import Span

BREAKS = "\r\n"
_BREAKS = re.compile(f"[{BREAKS}]+")


class Edit(NamedTuple):
    """One change to a text: `new` takes the place of `span`."""

    span: Span
    new: str
    description: str


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits, which are in the order of the text."""
    parts = []
    kept_from = 0
    for edit in edits:
        parts.append(text[kept_from : edit.span.start])
        parts.append(edit.new)
        kept_from = edit.span.end
    parts.append(text[kept_from:])
    return "".join(parts)


def original_offset(offset: int, edits: Iterable[Edit]) -> int:
    """Turn an offset in an edited text into one in the text as it was."""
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

    def before(self, at: int) -> int:
        """Return the raw offset of the flat character at `at`."""
        return self._offsets[at]

    def after(self, at: int) -> int:
        """Return the raw offset right after the flat text up to `at`."""
        return self._offsets[at - 1] + 1

    def span(self, start: int, end: int) -> Span:
        """Return the raw span of the flat text from `start` to `end`."""
        return Span(self.before(start), self.after(end))

    def unfold(self, start: int, end: int) -> list[Edit]:
        """Return an edit that removes each run of line breaks between two raw offsets."""
        return [
            Edit(Span(*found.span()), "", "removed this line break")
            for found in _BREAKS.finditer(self.raw, start, end)
        ]
