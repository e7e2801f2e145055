"""Measures how much of the text ahead belongs to the next record of a collection.

A record whose sizes lead to END00 ends there. Any other ends where the next one seems to start.

A pipe must give the same results as a file, and yet a record that ends its line is answered at
once. So we never look past such a line, even in a file, unless a size leads past it.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from .. import frames
from ..diagnostics import errors_in
from ..extension.grammars import Grammar, faults_of
from ..frames import END
from ..streams import Cursor
from ..syntax import MAX_RECORD, ChessFile
from . import headers
from .flood import parse_record

HORIZON = MAX_RECORD + 50_000
"""The most text that is held at once: one record, and the white space around it."""

# We look further ahead only when we must, so that a short record costs only a short look.
_WINDOWS = (1024, 32_768, HORIZON)
# A header may lie across the horizon, so the last of the text is left for the next look.
_LONGEST = HORIZON - 1000

_END_OF_A_LINE = re.compile(f"{END}[ \t\x1a]*+(?:\r\n?|\n)")


class Reach(NamedTuple):
    """How much of the text ahead we take, and what comes after that."""

    length: int
    ends_a_line: bool = False  # it ends in END00 and a line break, and we have not looked further
    goes_on: bool = False  # the next record is beyond the horizon


class Extent(NamedTuple):
    """What a look ahead has shown of one record. The offsets count from the cursor."""

    grammar: Grammar
    tree: ChessFile | None  # if the record parsed, so that it need not be parsed again
    start: int  # where its header starts
    stop: int  # where its sizes stop leading on
    has_end: bool  # END00 is there
    reach: Reach

    @property
    def is_too_large(self) -> bool:
        """Whether the record is over the limit."""
        if self.has_end:
            return self.stop + len(END) - self.start > MAX_RECORD
        return self.reach.goes_on or self.reach.length - self.start > MAX_RECORD


class _NewLines:
    """Remembers which lines have been searched. A pipe may give a long text one line at a time."""

    def __init__(self) -> None:
        self._searched = 0

    def start_in(self, text: str) -> int:
        """Return the offset of the first line that was not complete at the last call."""
        start = self._searched
        last_break = max(text.rfind("\n", start), text.rfind("\r", start))
        self._searched = max(start, last_break + 1)
        return start


def measure(cursor: Cursor, grammars: Sequence[Grammar], *, stop_at_next: bool = False) -> Extent:
    """Look ahead until this record has ended its line, or the start of the next is in sight.

    With `stop_at_next`, the sizes are not followed past what looks like the start of a record.
    """
    new_lines = _NewLines()
    stop: int | None = None

    def has_ended_its_line(text: str) -> bool:
        """Look only at what is new, since parsing again at each line would take quadratic time."""
        nonlocal stop
        new = new_lines.start_in(text)
        if stop is None:
            return bool(_END_OF_A_LINE.search(text, new))
        stop = frames.stop_of_chunks(text, stop)
        return bool(_line_end(text, stop, new))

    def decide(text: str, is_all: bool) -> Extent | None:
        nonlocal stop
        if not (_is_a_full_look(text, is_all) or has_ended_its_line(text)):
            return None
        start = headers.record_start(text)
        grammar = headers.grammar_at(text, start, grammars)
        limit = headers.next_record(text, start, grammars) if stop_at_next else None
        tree, stop = _follow_sizes(text[:limit], start, grammar)
        line_end = _END_OF_A_LINE.match(text, stop)
        if tree and line_end and headers.inner_header(text, start, stop, grammars) is None:
            # Nearly every record is like this: it parses, and has its line to itself.
            return Extent(grammar, tree, start, stop, True, Reach(line_end.end(), ends_a_line=True))
        sizes_lead_further = stop + len(END) > len(text)
        if sizes_lead_further and not is_all:
            return None

        next_record = partial(_next_record, start=start, stop=stop, tree=tree, grammars=grammars)
        reach = _reach(text, is_all, stop, next_record)
        if reach is None:
            return None
        has_end = text.startswith(END, stop, reach.length)
        return Extent(grammar, tree if has_end else None, start, stop, has_end, reach)

    return cursor.look_ahead(_WINDOWS, decide)


def measure_gap(cursor: Cursor, grammars: Sequence[Grammar]) -> Reach:
    """Measure the white space and other text between a line that ends in END00 and a record."""
    new_lines = _NewLines()

    def next_record(seen: str) -> int | None:
        return record_after(seen, 0, grammars)

    def decide(text: str, is_all: bool) -> Reach | None:
        if headers.starts_with_a_header(text, grammars):
            return Reach(0)
        if not (_is_a_full_look(text, is_all) or _line_end(text, 0, new_lines.start_in(text))):
            return None
        return _reach(text, is_all, 0, next_record)

    return cursor.look_ahead(_WINDOWS, decide)


def _is_a_full_look(text: str, is_all: bool) -> bool:
    """Tell whether the text is as long as it would be from a file."""
    return is_all or len(text) in _WINDOWS


def _reach(
    text: str, is_all: bool, stop: int, next_record: Callable[[str], int | None]
) -> Reach | None:
    """Go as far as the next record, but not past a line that ends in END00 after `stop`."""
    line_end = _line_end(text, stop)
    if line_end is None and not _is_a_full_look(text, is_all):
        return None
    length = next_record(text[: line_end.end()] if line_end else text)
    if length is not None:
        return Reach(length)
    if line_end:
        return Reach(line_end.end(), ends_a_line=True)
    if len(text) == HORIZON:
        return Reach(_LONGEST, goes_on=True)
    return Reach(len(text)) if is_all else None


def _line_end(text: str, stop: int, searched: int = 0) -> re.Match[str] | None:
    """Find the first END00 from `stop` on that ends a line, and cannot be the text of a comment.

    We do not ask whether the comment's size fits, since what follows it may not have arrived yet.
    An END00 at `stop` always counts, because the record's own sizes lead to it. The text before
    `searched` is known to have none.
    """
    for found in _END_OF_A_LINE.finditer(text, max(stop, searched)):
        comments_around = frames.heads_that_reach(text, found.start(), "CMT")
        if found.start() == stop or not any(comments_around):
            return found
    return None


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
    return swallowed or record_after(text, end, grammars)


def record_after(text: str, end: int, grammars: Sequence[Grammar]) -> int | None:
    """Find the next record, when another has come to its END00 at `end`."""
    after = headers.end_of_gap(text, end)
    if after == len(text):
        return None
    if headers.starts_record(text, after, grammars):
        return after
    # Other text follows the record, and the next one starts at a header.
    return headers.next_record(text, end, grammars, is_at_a_header=False)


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
