"""Measures how much of the text ahead belongs to the next record of a collection.

A record whose sizes lead to END00 ends there. Any other ends where the next one seems to start.
"""

from collections.abc import Sequence
from typing import NamedTuple

from .. import frames
from ..diagnostics import errors_in
from ..extension import Grammar, faults_of
from ..frames import END
from ..streams import Cursor
from ..syntax import MAX_RECORD, ChessFile
from . import headers
from .flood import parse_record

HORIZON = MAX_RECORD + 50_000
"""The most text that is held at once: one record, and the white space around it."""

# We look further ahead only when we must, so that a short record costs only a short look.
_FIRST_WINDOW = 1024
_NEXT_WINDOW = {_FIRST_WINDOW: 32_768, 32_768: HORIZON}
# A header may lie across the horizon, so this much is left for the next look.
_OVERLAP = 1000


class Extent(NamedTuple):
    """What a look ahead has shown of one record. The offsets count from the cursor."""

    grammar: Grammar
    tree: ChessFile | None  # if the record parsed, so that it need not be parsed again
    start: int  # where its header starts
    stop: int  # where its sizes stop leading on
    has_end: bool  # END00 is there
    length: int  # how much text belongs to it
    sees_next: bool  # the next record starts there, or the stream ends there

    @property
    def goes_on(self) -> bool:
        """Whether the next record is beyond the horizon."""
        return not self.sees_next and self.length == HORIZON - _OVERLAP

    @property
    def is_too_large(self) -> bool:
        """Whether the record is over the limit."""
        if self.has_end:
            return self.stop + len(END) - self.start > MAX_RECORD
        return self.goes_on or self.length - self.start > MAX_RECORD


def measure(cursor: Cursor, grammars: Sequence[Grammar], *, stop_at_header: bool = False) -> Extent:
    """Look further and further ahead, until this record and the start of the next are in sight.

    On a pipe, we do not wait for the next record if this one has arrived whole. With
    `stop_at_header`, the sizes are not followed past a line that starts with a header.
    """
    size = _FIRST_WINDOW
    while True:
        text = cursor.arrived(size)
        start = headers.record_start(text)
        grammar = headers.grammar_at(text, start, grammars)
        limit = headers.next_header_line(text, start, grammars) if stop_at_header else None
        tree, stop = _follow_sizes(text[:limit], start, grammar)
        length = _next_record(text, start, stop, tree, grammars)

        sizes_lead_further = stop + len(END) > len(text)
        sees_next = length is not None
        if sees_next and not sizes_lead_further:
            break
        if len(text) == HORIZON:
            length = length or HORIZON - _OVERLAP
            break
        if len(text) == size:
            size = _NEXT_WINDOW[size]
        elif cursor.has_ended:
            sees_next = True
            break
        elif not sizes_lead_further and _may_be_whole(text, stop):
            break
        else:
            cursor.wait()

    length = length or len(text)
    has_end = text.startswith(END, stop, length)
    return Extent(grammar, tree if has_end else None, start, stop, has_end, length, sees_next)


def _may_be_whole(text: str, stop: int) -> bool:
    """Tell whether a record has reached an END00, and no line after it is half arrived."""
    ends_in_end = text.rstrip(headers.GAP).endswith(END)
    return ends_in_end or (text.startswith(END, stop) and text.endswith("\n"))


def _follow_sizes(text: str, start: int, grammar: Grammar) -> tuple[ChessFile | None, int]:
    """Give the tree if there is one, and the offset at which the chunks stop."""
    result = parse_record(text, start, grammar)
    if result.status:
        return result.value, result.index - len(END)
    return None, frames.stop_of_chunks(text, start + grammar.dialect.chunks_offset)


def _next_record(
    text: str, start: int, stop: int, tree: ChessFile | None, grammars: Sequence[Grammar]
) -> int | None:
    """Find where the next record starts, if `text` shows that."""
    if not text.startswith(END, stop):
        # Any header among the chunks of a record that is over the limit is passed over with them.
        is_too_large = stop - start > MAX_RECORD
        return headers.next_record(text, stop if is_too_large else start, grammars)

    end = stop + len(END)
    swallowed = _swallowed_record(text, start, end, tree, grammars)
    if swallowed:
        return swallowed
    after = headers.end_of_gap(text, end)
    if headers.starts_record(text, after, grammars):
        return after
    # Other text follows the record, and the next one starts at a header.
    return headers.next_record(text, stop, grammars)


def _swallowed_record(
    text: str, start: int, end: int, tree: ChessFile | None, grammars: Sequence[Grammar]
) -> int | None:
    """Find a next record that a size which is too large has reached into.

    A comment may also quote a header. We take it for a record only if its own chunks lead to
    END00, and the record around it is corrupt.
    """
    inner = headers.inner_header(text, start, end, grammars)
    if inner is None:
        return None
    first_chunk = inner + headers.grammar_at(text, inner, grammars).dialect.chunks_offset
    if not text.startswith(END, frames.stop_of_chunks(text, first_chunk), end):
        return None
    if tree and not errors_in(faults_of(tree, headers.grammar_at(text, start, grammars))):
        return None
    return len(text[:inner].rstrip(headers.GAP))
