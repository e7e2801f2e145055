"""Cuts a stream into records and the text between them, and reads one record at a time.

A record whose sizes lead to the end marker ends there. Any other ends where the next one
seems to start.

A pipe must give the same results as a file, and yet a record that ends its line is answered at
once. So we never look past such a line, even in a file, unless a size leads past it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from .. import frames
from ..checker import trailing_data
from ..diagnostics import CorruptedChessFileError, Diagnostic, Source, Span, errors_in, too_large
from ..extension.grammars import Grammar
from ..frames import END
from ..grammar import BEFORE_RECORD
from ..streams import BOM, Cursor
from ..syntax import MAX_RECORD, ChessFile
from . import Reading, parse_alone, read_record, read_tree
from .headers import GAP, grammar_at, header_finder

HORIZON = MAX_RECORD + 50_000
"""The most text that is held at once: one record, and the white space around it."""

MAX_SKIP = 10 * MAX_RECORD
"""How far we look for the next record before giving up, since a stream may be endless."""

# We look further ahead only when we must, so that a short record costs only a short look.
_WINDOWS = (1024, 32_768, HORIZON)
# A header may lie across the horizon, so the last of the text is left for the next segment.
_LONGEST_SEGMENT = HORIZON - 1000

_RECORD_START = re.compile(f"[^{BEFORE_RECORD}]")
_FINAL_LINE = re.compile(f"{re.escape(END)}[ \t\x1a]*+(?:\r\n?|\n)")


class Boundary(Enum):
    """Why a segment ends where it does."""

    NEXT_RECORD = auto()  # the next record starts here, or the stream ends
    FINAL_LINE = auto()  # a line has ended in the end marker, and we have not looked further
    HORIZON = auto()  # neither of those was in sight


class Segment(NamedTuple):
    """A record with the white space around it, or else text between two records."""

    source: Source
    boundary: Boundary
    grammar: Grammar | None = None  # only a record has one
    tree: ChessFile | None = None  # if we have parsed it, so that it need not be parsed again
    diagnostics: tuple[Diagnostic, ...] = ()  # `too-large` or `trailing-data`


class Splitter:
    """Yields the segments of a stream, which join up to all of its text. The first is a record.

    If the stream fails, the segments before the failure are yielded, and then the error is raised.
    """

    def __init__(self, cursor: Cursor, grammars: Sequence[Grammar]) -> None:
        self._cursor = cursor
        self._grammars = grammars
        self._headers = header_finder(*[grammar.dialect for grammar in grammars])
        # The furthest offset in the stream to which the sizes of a corrupt record have led.
        self._followed_to = 0

    def __iter__(self) -> Iterator[Segment]:
        cursor = self._cursor
        while record := self._take_line() or self._take_record():
            yield record
            record_end = cursor.offset
            boundary = record.boundary
            while boundary is not Boundary.NEXT_RECORD and not self._is_at_a_header():
                if cursor.offset - record_end >= MAX_SKIP:
                    # A record that is too large has its error already.
                    if not record.diagnostics:
                        yield self._give_up()
                    return
                if record.diagnostics and boundary is Boundary.HORIZON:
                    gap = self._take_rest_of_large_record()
                else:
                    gap = self._take_gap(warns=boundary is Boundary.FINAL_LINE)
                if gap.source.text:
                    yield gap
                boundary = gap.boundary
            if not cursor.peek(1):
                break
        cursor.raise_if_failed(CorruptedChessFileError)

    def _is_at_a_header(self) -> bool:
        return bool(self._headers.header.match(self._cursor.peek(self._headers.width)))

    def _take_line(self) -> Segment | None:
        """Take a short record that parses and has its line to itself, as nearly all do.

        This is only a shortcut: `_take_record` would find the same end.
        """
        final_line = self._cursor.search(_FINAL_LINE, 0, _WINDOWS[0])
        if final_line is None:
            return None
        _, length = final_line
        line = self._cursor.peek(length)
        if self._headers.header.search(line, 1):
            return None
        grammar = grammar_at(line, 0, self._grammars)
        tree = parse_alone(line, grammar)
        if tree is None:
            return None
        return Segment(self._cursor.take(length), Boundary.FINAL_LINE, grammar, tree)

    def _take_record(self) -> Segment | None:
        """Take any record, valid or corrupt. Return `None` if the stream fails inside it."""
        cursor = self._cursor
        found = cursor.search(_RECORD_START, 0, HORIZON)
        start = found[0] if found else len(cursor.peek(HORIZON))
        grammar = grammar_at(cursor.peek(self._headers.width, start), 0, self._grammars)
        stop = self._follow_sizes(start, grammar)
        length, boundary = self._find_boundary(stop, lambda text: self._next(text, start, stop))

        if cursor.peek(length).startswith(END, stop):
            is_too_large = stop + len(END) - start > MAX_RECORD
        elif boundary is not Boundary.FINAL_LINE and cursor.fails_within(length):
            return None
        else:
            is_too_large = boundary is Boundary.HORIZON or length - start > MAX_RECORD
            self._followed_to = max(self._followed_to, cursor.offset + stop)
        source = cursor.take(length)
        errors = _too_large(source, start, grammar) if is_too_large else ()
        return Segment(source, boundary, grammar, diagnostics=errors)

    def _follow_sizes(self, start: int, grammar: Grammar) -> int:
        """Step from chunk to chunk, and return the offset at which no chunk starts."""
        limit = self._limit_for_sizes(start)
        at = start + frames.chunks_offset(grammar.dialect)
        while at + frames.HEADER_WIDTH <= limit:
            header = frames.header_at(self._cursor.peek(frames.HEADER_WIDTH, at), 0)
            if header is None:
                break
            at += header.end
        return at

    def _limit_for_sizes(self, start: int) -> int:
        """Stop at the next record, in text through which a corrupt record's sizes have led.

        They may lead through many records, and to follow them from each would take quadratic time.
        """
        followed = self._followed_to - self._cursor.offset
        for window in _WINDOWS if followed > 0 else ():
            limit = self._headers.after_corrupt(self._cursor.peek(min(window, followed)), start)
            if limit is not None:
                return limit
        return HORIZON

    def _find_boundary(
        self, stop: int, find_next: Callable[[str], int | None]
    ) -> tuple[int, Boundary]:
        """Go up to the record that `find_next` finds, but not past a final line after `stop`."""
        for window in _WINDOWS:
            if window < min(stop + len(END), HORIZON):
                continue
            line_end = self._find_final_line(stop, window)
            text = self._cursor.peek(line_end or window)
            next_record = find_next(text)
            if next_record is not None:
                return next_record, Boundary.NEXT_RECORD
            if line_end:
                return line_end, Boundary.FINAL_LINE
            if len(text) < window:
                return len(text), Boundary.NEXT_RECORD
        return _LONGEST_SEGMENT, Boundary.HORIZON

    def _find_final_line(self, stop: int, window: int) -> int | None:
        """Find the end of the first line from `stop` on that ends in an unquoted end marker."""
        line_end = stop
        while found := self._cursor.search(_FINAL_LINE, line_end, window):
            marker, line_end = found
            # A marker at `stop` always counts, because the record's own sizes lead to it.
            if marker == stop or not self._may_be_in_a_comment(marker):
                return line_end
        return None

    def _may_be_in_a_comment(self, at: int) -> bool:
        """We do not ask whether the comment's size fits, since its end may not have arrived yet."""
        distance = min(at, frames.HEADER_WIDTH + frames.MAX_DATA)
        before = self._cursor.peek(distance, at - distance)
        return any(frames.headers_that_reach(before, distance, "CMT"))

    def _next(self, text: str, start: int, stop: int) -> int | None:
        """Find the record after the one at `start`, whose sizes lead to `stop`."""
        if text.startswith(END, stop):
            end = stop + len(END)
            return self._swallowed(text, start, end) or self._headers.after_valid(text, end)
        # Any header among the chunks of a record that is over the limit is skipped with them.
        is_too_large = stop - start > MAX_RECORD
        return self._headers.after_corrupt(text, stop if is_too_large else start)

    def _swallowed(self, text: str, start: int, end: int) -> int | None:
        """Find a next record that a size which is too large has reached into.

        A comment may also quote a header. We take it for a record only if its own chunks lead to
        an end marker, and the record around it is corrupt or takes a header for a tag.
        """
        header = self._headers.header.search(text, start + 1, end)
        if header is None:
            return None
        inner = header.start()
        dialect = grammar_at(text, inner, self._grammars).dialect
        first_chunk = inner + frames.chunks_offset(dialect)
        if not text.startswith(END, frames.stop_of_chunks(text, first_chunk), end):
            return None
        grammar = grammar_at(text, start, self._grammars)
        outer = grammar.parse_record(text, start)
        is_valid = outer.status and not errors_in(grammar.apply_rules(outer.value))
        if is_valid and not self._takes_a_header_for_a_tag(outer.value):
            return None
        return len(text[:inner].rstrip(GAP))

    def _takes_a_header_for_a_tag(self, tree: ChessFile) -> bool:
        """Tell whether a chunk starts among the digits of another record's version and date."""
        text = tree.source
        chunk_starts = {chunk.span.start for chunk in tree.chunks}
        for header in self._headers.header.finditer(text, tree.span.start + 1, tree.span.end):
            dialect = grammar_at(text, header.start(), self._grammars).dialect
            start = header.start() + len(dialect.magic)
            end = header.start() + frames.chunks_offset(dialect)
            if text[start:end].isdigit() and not chunk_starts.isdisjoint(range(start, end)):
                return True
        return False

    def _take_gap(self, *, warns: bool) -> Segment:
        """Take white space and other text that follows a record."""
        length, boundary = self._find_boundary(0, self._headers.after_valid)
        source = self._cursor.take(length)
        warnings = trailing_data(source.text.rstrip(GAP), 0) if warns else ()
        return Segment(source, boundary, diagnostics=source.locate(warnings))

    def _take_rest_of_large_record(self) -> Segment:
        text = self._cursor.peek(HORIZON)
        length = self._headers.next_line(text)
        if length is None and len(text) == HORIZON:
            return Segment(self._cursor.take(MAX_RECORD), Boundary.HORIZON)
        return Segment(self._cursor.take(len(text[:length])), Boundary.NEXT_RECORD)

    def _give_up(self) -> Segment:
        source = self._cursor.take(1)
        message = f"no record starts within {MAX_SKIP:,} characters, so reading stops"
        error = Diagnostic("too-large", message, Span(0, 0))
        return Segment(source, Boundary.HORIZON, diagnostics=source.locate([error]))


def _too_large(source: Source, start: int, grammar: Grammar) -> tuple[Diagnostic, ...]:
    magic = grammar.dialect.magic
    if source.text.startswith(magic, start):
        help = "a collection has one record a line"
    else:
        help = f"nor does it start with {magic}"
    # If the text is all white space, we count the limit from where the white space starts.
    start = min(start, len(source.text) - MAX_RECORD)
    return source.locate([too_large("record", MAX_RECORD, start, help)])


def read_collection(cursor: Cursor, grammars: Sequence[Grammar]) -> Iterator[Reading]:
    """Read each record with the first grammar that has its header.

    If the stream fails, the records before the failure are yielded, and then the error is raised.
    """
    for source, _, grammar, tree, diagnostics in Splitter(cursor, grammars):
        if grammar is None:
            yield Reading(source, diagnostics)
        elif diagnostics:
            yield Reading(source, diagnostics, grammar=grammar)
        elif tree:
            yield read_tree(tree, source, grammar)
        else:
            # A byte order mark after the record comes from the next file that was joined on.
            text = source.text.rstrip(GAP) if BOM in source.text else source.text
            yield read_record(source._replace(text=text), grammar)._replace(source=source)


class FirstRecord(NamedTuple):
    """All the text before a second record, for a caller who expects only one."""

    source: Source
    tree: ChessFile | None  # if it has been parsed already
    second_record: tuple[Diagnostic, ...] = ()  # the error to raise, if there is one


def take_first_record(cursor: Cursor, grammar: Grammar) -> FirstRecord:
    """Take the record of a stream that should have only one, and split the stream if we must."""
    text = cursor.peek(MAX_RECORD + 1)
    is_whole = len(text) <= MAX_RECORD and not cursor.fails_within(len(text))
    tree = parse_alone(text, grammar) if is_whole else None
    if tree:
        return FirstRecord(cursor.take(len(text)), tree)
    return split_off_first_record(cursor, grammar)


def split_off_first_record(cursor: Cursor, grammar: Grammar) -> FirstRecord:
    """Read up to the second record, valid or corrupt. Text that is too large raises."""
    sources: list[Source] = []
    second_record: tuple[Diagnostic, ...] = ()
    for segment in Splitter(cursor, [grammar]):
        if sources and segment.grammar:
            second_record = _report_second_record(sources[-1], segment.source)
            break
        if errors_in(segment.diagnostics):
            raise CorruptedChessFileError(segment.diagnostics)
        sources.append(segment.source)
    return FirstRecord(Source.joined(*sources), None, second_record)


def _report_second_record(before: Source, second: Source) -> tuple[Diagnostic, ...]:
    """This is an error, since a caller who got only the first record would erase it by saving."""
    both = Source.joined(before, second)
    start = len(both.text) - len(second.text.lstrip(GAP))
    help = "read a file of many records with iter_load"
    span = Span(start, start + 1)
    return both.locate([Diagnostic("trailing-data", "a second record follows", span, help=help)])
