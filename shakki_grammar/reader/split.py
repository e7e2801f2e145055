"""Splits a stream into records and the text between them, and reads one record at a time.

A *collection* is a series of whole records, usually one on each line. It is this library's addition
to the format.

We first *follow the sizes* of a record, which means stepping from one chunk header to the next. If
that reaches the end marker END00, the record ends there. Any other record ends where `headers`
finds the start of the next one, so a corrupt record does not affect the records after it.

A record also ends at a *final line*, which is a line that ends in END00. The exception is an END00
inside a chunk's data, as in ``CMT05END00``. Other text on the following lines gets its own
``trailing-data`` warning, so strict reading rejects that text but keeps the record.

A file is read in the same way as a pipe, so that the same bytes always have the same result. On a
pipe, a record must be reported as soon as its line is complete. So the splitter makes only
decisions that later text could not change. It never looks past a final line, even in a file, unless
a size extends past that line.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from .. import frames
from ..checker import trailing_data
from ..diagnostics import (
    CorruptedChessFileError,
    Diagnostic,
    Source,
    Span,
    select_errors,
    too_large,
)
from ..extension.grammars import Grammar
from ..frames import END
from ..grammar import BEFORE_RECORD
from ..streams import BOM, Cursor
from ..syntax import MAX_RECORD, ChessFile
from . import Reading, parse_single_record, read_record, read_tree
from .headers import GAP, choose_grammar, header_finder

MAX_LOOKAHEAD = MAX_RECORD + 50_000
"""The most text that is kept in memory: one record, and the white space around it."""

MAX_SKIP = 10 * MAX_RECORD
"""How many characters (10,000,000) we skip in search of the next record.

Reading then stops with the error ``too-large``, because a stream may be endless.
"""

# We use a larger window only when we must, so that a short record is quick to read.
_WINDOWS = (1024, 32_768, MAX_LOOKAHEAD)
# A header may cross the lookahead limit, so the end of the text is left for the next segment.
_LONGEST_SEGMENT = MAX_LOOKAHEAD - 1000

_RECORD_START = re.compile(f"[^{BEFORE_RECORD}]")
_FINAL_LINE = re.compile(f"{re.escape(END)}[ \t\x1a]*+(?:\r\n?|\n)")


class Boundary(Enum):
    """Why a segment ends where it does."""

    NEXT_RECORD = auto()  # the next record starts here, or the stream ends
    FINAL_LINE = auto()  # a line has ended in the end marker, and we have not looked further
    LOOKAHEAD_LIMIT = auto()  # neither of those was found within the lookahead limit


class Segment(NamedTuple):
    """A record with the white space around it, or else text between two records."""

    source: Source
    boundary: Boundary
    grammar: Grammar | None = None  # None for text between records
    tree: ChessFile | None = None  # set if the record is already parsed, to avoid parsing it again
    diagnostics: tuple[Diagnostic, ...] = ()  # `too-large` or `trailing-data`


class Splitter:
    """Yields the segments of a stream. Joined together, they are the whole text of the stream.

    The first segment is always a record. If the stream fails, the segments before the failure are
    yielded, and then the error is raised.
    """

    def __init__(self, cursor: Cursor, grammars: Sequence[Grammar]) -> None:
        self._cursor = cursor
        self._grammars = grammars
        self._headers = header_finder(*[grammar.dialect for grammar in grammars])
        # The furthest stream offset that was reached by following the sizes of a corrupt record.
        self._followed_to = 0

    def __iter__(self) -> Iterator[Segment]:
        cursor = self._cursor
        while record := self._take_line() or self._take_record():
            yield record
            record_end = cursor.offset
            boundary = record.boundary
            while boundary is not Boundary.NEXT_RECORD and not self._is_at_a_header():
                if cursor.offset - record_end >= MAX_SKIP:
                    # A record that is too large already has an error.
                    if not record.diagnostics:
                        yield self._report_skip_limit()
                    return
                if record.diagnostics and boundary is Boundary.LOOKAHEAD_LIMIT:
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
        """Take a short record that parses and is the only thing on its line, as nearly all are.

        This is only a shortcut: `_take_record` would find the same end.
        """
        final_line = self._cursor.search(_FINAL_LINE, 0, _WINDOWS[0])
        if final_line is None:
            return None
        _, length = final_line
        line = self._cursor.peek(length)
        if self._headers.header.search(line, 1):
            return None
        grammar = choose_grammar(line, 0, self._grammars)
        tree = parse_single_record(line, grammar)
        if tree is None:
            return None
        return Segment(self._cursor.take(length), Boundary.FINAL_LINE, grammar, tree)

    def _take_record(self) -> Segment | None:
        """Take any record, valid or corrupt. Return `None` if the stream fails inside it."""
        cursor = self._cursor
        found = cursor.search(_RECORD_START, 0, MAX_LOOKAHEAD)
        start = found[0] if found else len(cursor.peek(MAX_LOOKAHEAD))
        grammar = choose_grammar(cursor.peek(self._headers.width, start), 0, self._grammars)
        stop = self._follow_sizes(start, grammar)
        length, boundary = self._find_boundary(
            stop, lambda text: self._find_next_record(text, start, stop)
        )

        if cursor.peek(length).startswith(END, stop):
            is_too_large = stop + len(END) - start > MAX_RECORD
        elif boundary is not Boundary.FINAL_LINE and cursor.fails_within(length):
            return None
        else:
            is_too_large = boundary is Boundary.LOOKAHEAD_LIMIT or length - start > MAX_RECORD
            self._followed_to = max(self._followed_to, cursor.offset + stop)
        source = cursor.take(length)
        errors = _report_too_large(source, start, grammar) if is_too_large else ()
        return Segment(source, boundary, grammar, diagnostics=errors)

    def _follow_sizes(self, start: int, grammar: Grammar) -> int:
        """Step from chunk to chunk, and return the first offset at which no chunk starts."""
        limit = self._find_stepping_limit(start)
        at = start + frames.chunks_offset(grammar.dialect)
        while at + frames.HEADER_WIDTH <= limit:
            header = frames.read_chunk_header(self._cursor.peek(frames.HEADER_WIDTH, at), 0)
            if header is None:
                break
            at += header.end
        return at

    def _find_stepping_limit(self, start: int) -> int:
        """Return the offset at which `_follow_sizes` must stop.

        The sizes of a corrupt record may continue through many later records, and following them
        again from each of those would take quadratic time. So in text through which sizes have
        already been followed, the limit is the start of the next record.
        """
        followed = self._followed_to - self._cursor.offset
        for window in _WINDOWS if followed > 0 else ():
            limit = self._headers.find_after_corrupt(
                self._cursor.peek(min(window, followed)), start
            )
            if limit is not None:
                return limit
        return MAX_LOOKAHEAD

    def _find_boundary(
        self, stop: int, find_next: Callable[[str], int | None]
    ) -> tuple[int, Boundary]:
        """Return the length of the next segment, and why it ends there.

        It ends at the record that `find_next` finds, or at the first final line from `stop` on,
        whichever comes first.
        """
        for window in _WINDOWS:
            if window < min(stop + len(END), MAX_LOOKAHEAD):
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
        return _LONGEST_SEGMENT, Boundary.LOOKAHEAD_LIMIT

    def _find_final_line(self, stop: int, window: int) -> int | None:
        """Find the end of the first line from `stop` on that ends in an unquoted end marker."""
        line_end = stop
        while found := self._cursor.search(_FINAL_LINE, line_end, window):
            marker, line_end = found
            # A marker at `stop` always counts, because the record's own sizes reach it.
            if marker == stop or not self._may_be_in_a_comment(marker):
                return line_end
        return None

    def _may_be_in_a_comment(self, at: int) -> bool:
        """Return whether the size of an earlier CMT header covers the offset `at`.

        We do not check that the size fits, because the end of the comment may not have arrived yet.
        """
        distance = min(at, frames.HEADER_WIDTH + frames.MAX_DATA)
        before = self._cursor.peek(distance, at - distance)
        return any(frames.find_enclosing_headers(before, distance, "CMT"))

    def _find_next_record(self, text: str, start: int, stop: int) -> int | None:
        """Find the record after the one at `start`, whose sizes were followed as far as `stop`."""
        if text.startswith(END, stop):
            end = stop + len(END)
            return self._find_swallowed_record(text, start, end) or self._headers.find_after_valid(
                text, end
            )
        # If a record is over the size limit, any header among its chunks is skipped with them.
        is_too_large = stop - start > MAX_RECORD
        return self._headers.find_after_corrupt(text, stop if is_too_large else start)

    def _find_swallowed_record(self, text: str, start: int, end: int) -> int | None:
        """Find a next record that has become a part of this one, because a size is too large.

        Such a size can end inside the next record, and the sizes from there can reach an END00. But
        a comment may also just quote a header. So an inner header starts a record only if its own
        chunks reach an end marker, and the joined record either is corrupt or uses digits of an
        inner header as a tag.
        """
        header = self._headers.header.search(text, start + 1, end)
        if header is None:
            return None
        inner = header.start()
        dialect = choose_grammar(text, inner, self._grammars).dialect
        first_chunk = inner + frames.chunks_offset(dialect)
        if not text.startswith(END, frames.find_end_of_chunks(text, first_chunk), end):
            return None
        grammar = choose_grammar(text, start, self._grammars)
        outer = grammar.parse_record(text, start)
        is_valid = outer.status and not select_errors(grammar.apply_rules(outer.value))
        if is_valid and not self._uses_a_header_as_a_tag(outer.value):
            return None
        return len(text[:inner].rstrip(GAP))

    def _uses_a_header_as_a_tag(self, tree: ChessFile) -> bool:
        """Return whether a chunk starts among the digits of another record's version and date."""
        text = tree.source
        chunk_starts = {chunk.span.start for chunk in tree.chunks}
        for header in self._headers.header.finditer(text, tree.span.start + 1, tree.span.end):
            dialect = choose_grammar(text, header.start(), self._grammars).dialect
            start = header.start() + len(dialect.magic)
            end = header.start() + frames.chunks_offset(dialect)
            if text[start:end].isdigit() and not chunk_starts.isdisjoint(range(start, end)):
                return True
        return False

    def _take_gap(self, *, warns: bool) -> Segment:
        """Take white space and other text that follows a record."""
        length, boundary = self._find_boundary(0, self._headers.find_after_valid)
        source = self._cursor.take(length)
        warnings = trailing_data(source.text.rstrip(GAP), 0) if warns else ()
        return Segment(source, boundary, diagnostics=source.locate(warnings))

    def _take_rest_of_large_record(self) -> Segment:
        text = self._cursor.peek(MAX_LOOKAHEAD)
        length = self._headers.find_header_line(text)
        if length is None and len(text) == MAX_LOOKAHEAD:
            return Segment(self._cursor.take(MAX_RECORD), Boundary.LOOKAHEAD_LIMIT)
        return Segment(self._cursor.take(len(text[:length])), Boundary.NEXT_RECORD)

    def _report_skip_limit(self) -> Segment:
        source = self._cursor.take(1)
        message = f"no record starts within {MAX_SKIP:,} characters, so reading stops"
        error = Diagnostic("too-large", message, Span(0, 0))
        return Segment(source, Boundary.LOOKAHEAD_LIMIT, diagnostics=source.locate([error]))


def _report_too_large(source: Source, start: int, grammar: Grammar) -> tuple[Diagnostic, ...]:
    magic = grammar.dialect.magic
    if source.text.startswith(magic, start):
        help = "if this is a collection, put each record on its own line"
    else:
        help = f"the text also does not start with {magic}"
    # If the text is all white space, we count the limit from where the white space starts.
    start = min(start, len(source.text) - MAX_RECORD)
    return source.locate([too_large("record", MAX_RECORD, start, help)])


def read_collection(cursor: Cursor, grammars: Sequence[Grammar]) -> Iterator[Reading]:
    """Read each record of a collection with the grammar whose magic word it starts with.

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
            # A byte order mark after the record belongs to the next file that was appended.
            text = source.text.rstrip(GAP) if BOM in source.text else source.text
            yield read_record(source._replace(text=text), grammar)._replace(source=source)


class FirstRecord(NamedTuple):
    """All the text before a second record, for a caller that expects only one record."""

    source: Source
    tree: ChessFile | None  # set if the record is already parsed
    second_record: tuple[Diagnostic, ...] = ()  # the error to raise, if there is one


def take_first_record(cursor: Cursor, grammar: Grammar) -> FirstRecord:
    """Take the record of a stream that should have only one. Split the stream only if needed."""
    text = cursor.peek(MAX_RECORD + 1)
    is_whole = len(text) <= MAX_RECORD and not cursor.fails_within(len(text))
    tree = parse_single_record(text, grammar) if is_whole else None
    if tree:
        return FirstRecord(cursor.take(len(text)), tree)
    return split_off_first_record(cursor, grammar)


def split_off_first_record(cursor: Cursor, grammar: Grammar) -> FirstRecord:
    """Read up to the second record, valid or corrupt. Raise an error if the text is too large."""
    sources: list[Source] = []
    second_record: tuple[Diagnostic, ...] = ()
    for segment in Splitter(cursor, [grammar]):
        if sources and segment.grammar:
            second_record = _report_second_record(sources[-1], segment.source)
            break
        if select_errors(segment.diagnostics):
            raise CorruptedChessFileError(segment.diagnostics)
        sources.append(segment.source)
    return FirstRecord(Source.joined(*sources), None, second_record)


def _report_second_record(before: Source, second: Source) -> tuple[Diagnostic, ...]:
    """Return the ``trailing-data`` error for a second record, whether it is valid or corrupt.

    It is an error and not a warning, because a caller that got only the first record would erase
    the others by saving it.
    """
    both = Source.joined(before, second)
    start = len(both.text) - len(second.text.lstrip(GAP))
    help = "read a file of many records with iter_load"
    span = Span(start, start + 1)
    return both.locate([Diagnostic("trailing-data", "a second record follows", span, help=help)])
