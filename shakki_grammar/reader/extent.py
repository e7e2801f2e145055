"""Measures how much of the text ahead belongs to the next record of a collection.

A record whose sizes lead to END00 ends there. After any other, the next record is at the next line
that starts with a header.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .. import frames
from ..diagnostics import Source
from ..extension import Grammar
from ..frames import END
from ..grammar import AFTER_RECORD
from ..streams import Cursor
from ..syntax import MAX_RECORD, ChessFile
from . import headers
from .record import read_record

HORIZON = MAX_RECORD + 50_000
"""The most text that is held at once: one record, and the white space around it."""

# We look ahead in three steps, so that a short record costs only a short look.
_WINDOWS = (1024, 32_768, HORIZON)
# A header may lie across the horizon, so this much is left for the next look.
_OVERLAP = 1000
# A line that ends in END00 is a record, even if its header is damaged.
_DAMAGED_RECORD = re.compile(f"(?<=[\r\n])[^\r\n]*{END}[ \t]*(?![^\r\n])")


class Extent(NamedTuple):
    """What a look ahead has shown of one record. The offsets count from the cursor."""

    grammar: Grammar
    tree: ChessFile | None  # if the record parsed, so that it need not be parsed again
    start: int  # where its header starts
    stop: int  # where its sizes stop leading on
    has_end: bool  # END00 is there
    length: int  # where the next record starts
    goes_on: bool  # the next record is beyond the horizon, and `length` stops short of it

    @property
    def is_too_large(self) -> bool:
        """Whether the record is over the limit."""
        if self.has_end:
            return self.stop + len(END) - self.start > MAX_RECORD
        return self.goes_on or self.length - self.start > MAX_RECORD


def measure(cursor: Cursor, grammars: Sequence[Grammar], *, stop_at_header: bool = False) -> Extent:
    """Look further and further ahead, until this record and the start of the next are in sight.

    With `stop_at_header`, the sizes are not followed past a line that starts with a header.
    """
    for size in _WINDOWS:
        text = cursor.peek(size)
        start = headers.record_start(text)
        grammar = headers.grammar_at(text, start, grammars)
        limit = headers.next_header_line(text, start, grammar) if stop_at_header else None
        tree, stop = _follow_sizes(text[:limit], start, grammar)
        length = _next_record(text, start, stop, grammar)
        sees_the_end = len(text) < size
        if sees_the_end or (length and stop + len(END) <= size):
            break

    goes_on = length is None and not sees_the_end
    if length is None:
        length = HORIZON - _OVERLAP if goes_on else len(text)
    has_end = text.startswith(END, stop, length)
    return Extent(grammar, tree if has_end else None, start, stop, has_end, length, goes_on)


def _follow_sizes(text: str, start: int, grammar: Grammar) -> tuple[ChessFile | None, int]:
    """Give the tree if there is one, and the offset at which the chunks stop."""
    result = grammar.record(text, start)
    if result.status:
        return result.value, result.value.span.end - len(END)
    return None, frames.stop_of_chunks(text, start + grammar.dialect.chunks_offset)


def _next_record(text: str, start: int, stop: int, grammar: Grammar) -> int | None:
    """Find where the next record starts, if `text` shows that."""
    if not text.startswith(END, stop):
        # Any header among the chunks of a record that is over the limit is passed over with them.
        is_too_large = stop - start > MAX_RECORD
        return headers.next_header_line(text, stop if is_too_large else start, grammar)

    end = stop + len(END)
    swallowed = _swallowed_record(text[:end], start, grammar)
    if swallowed:
        return swallowed
    after = len(text) - len(text[end:].lstrip(AFTER_RECORD))
    if headers.is_header(text, after, grammar) or _DAMAGED_RECORD.match(text, after):
        return after
    return headers.next_header_line(text, end, grammar)


def _swallowed_record(record: str, start: int, grammar: Grammar) -> int | None:
    """Find a next record that a size which is too large has reached into.

    A comment may also quote a header. We take it for a record only if its own chunks lead to
    END00, and the record around it is corrupt.
    """
    inner = headers.next_header_line(record, start, grammar)
    if inner is None:
        return None
    first_chunk = headers.record_start(record, inner) + grammar.dialect.chunks_offset
    has_end = record.startswith(END, frames.stop_of_chunks(record, first_chunk))
    if has_end and read_record(Source(record), grammar).game is None:
        return inner
    return None
