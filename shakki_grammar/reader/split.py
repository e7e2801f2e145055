"""Cuts a stream into records and reads each, holding only one in memory at a time."""

from collections.abc import Generator, Iterator, Sequence

from ..checker import trailing_data
from ..diagnostics import CorruptedChessFileError, Diagnostic, Source, Span
from ..diagnostics.excerpt import LINE_BREAK
from ..extension import Grammar
from ..streams import BOM, Cursor, too_large
from ..syntax import MAX_RECORD, ChessFile
from . import headers
from .extent import HORIZON, Extent, measure
from .reading import Reading
from .record import read_record, read_tree

MAX_SKIP = 10 * MAX_RECORD
"""How far we look for the next record before giving up, since a stream may be endless."""


def read_collection(cursor: Cursor, grammars: Sequence[Grammar]) -> Iterator[Reading]:
    """Read each record with the first grammar that has its header.

    If the stream fails, the records before the failure are yielded, and then the error is raised.
    """
    followed_to = 0
    while True:
        # The sizes of a corrupt record may lead through many headers. Following them again from
        # each of those would take quadratic time.
        extent = measure(cursor, grammars, stop_at_header=cursor.offset < followed_to)
        if not extent.has_end:
            if extent.sees_next and cursor.fails_within(extent.length):
                break
            followed_to = max(followed_to, cursor.offset + extent.stop)
        yield _read(cursor.take(extent.length), extent)

        if extent.goes_on:
            found_a_record = yield from _skip_to_next_record(cursor, grammars)
            if not found_a_record:
                if not extent.is_too_large:
                    yield _give_up(cursor)
                return
        elif not extent.sees_next:
            yield from _late_trailing_text(cursor, grammars)
        if not cursor.peek(1):
            break
    cursor.raise_if_failed(CorruptedChessFileError)


def first_record(cursor: Cursor, grammar: Grammar) -> Source:
    """Take enough text to hold the first record, or raise if that record is over the limit."""
    cursor.peek(HORIZON + 1)
    if cursor.fails_within(HORIZON):
        cursor.raise_if_failed(CorruptedChessFileError)
    source = cursor.take(HORIZON)
    if len(source.text) > MAX_RECORD:
        # A cursor drops one byte order mark, so we give it one to keep the offsets the same.
        again = Cursor(BOM + source.text, name=source.name)
        extent = measure(again, [grammar])
        if extent.is_too_large:
            raise CorruptedChessFileError(_too_large(again.take(extent.length), extent))
    return source


def _read(source: Source, extent: Extent) -> Reading:
    if extent.is_too_large:
        return Reading(source, _too_large(source, extent), grammar=extent.grammar)
    # A byte order mark after the record comes from the next file that was joined on.
    record = source._replace(text=source.text.rstrip(headers.GAP)) if BOM in source.text else source
    if extent.tree is None:
        return read_record(record, extent.grammar)._replace(source=source)
    # The tree was parsed from a look ahead, which also showed some of the records after it.
    ahead = extent.tree
    tree = ChessFile(
        ahead.dialect, ahead.version, ahead.date, ahead.chunks, ahead.span, record.text
    )
    return read_tree(tree, source, extent.grammar)


def _too_large(source: Source, extent: Extent) -> tuple[Diagnostic, ...]:
    magic = extent.grammar.dialect.magic
    if source.text.startswith(magic, extent.start):
        help = "a collection has one record a line"
    else:
        help = f"nor does it start with {magic}"
    # If the text is all white space, we count the limit from where the white space starts.
    start = min(extent.start, len(source.text) - MAX_RECORD)
    return source.locate([too_large("record", MAX_RECORD, start, help)])


def _skip_to_next_record(
    cursor: Cursor, grammars: Sequence[Grammar]
) -> Generator[Reading, None, bool]:
    """Yield the text up to the next header line. Return false if there is none within reach."""
    for _ in range(MAX_SKIP // MAX_RECORD):
        text = cursor.peek(HORIZON)
        length = headers.next_header_line(text, 0, grammars)
        if length is None and len(text) < HORIZON:
            length = len(text)
        if length is not None:
            yield Reading(cursor.take(length))
            return True
        yield Reading(cursor.take(MAX_RECORD))
    return False


def _late_trailing_text(cursor: Cursor, grammars: Sequence[Grammar]) -> Iterator[Reading]:
    """Yield what comes between two records, when the first was answered before that arrived."""
    has_warned = False
    while cursor.peek(1):
        text = cursor.arrived(MAX_RECORD)
        gap = headers.end_of_gap(text, 0)
        if gap:
            yield Reading(cursor.take(gap))
            continue
        if headers.starts_record(text, 0, grammars):
            return
        line = LINE_BREAK.split(text, maxsplit=1)[0]
        is_unfinished = line == text and len(text) < MAX_RECORD and not cursor.has_ended
        if is_unfinished:
            cursor.wait()
            continue
        source = cursor.take(headers.inner_header(text, 0, len(line), grammars) or len(line))
        warnings = [] if has_warned else [trailing_data(Span(0, len(source.text)))]
        yield Reading(source, source.locate(warnings))
        has_warned = True


def _give_up(cursor: Cursor) -> Reading:
    source = cursor.take(1)
    message = f"no record starts within {MAX_SKIP:,} characters, so reading stops"
    return Reading(source, source.locate([Diagnostic("too-large", message, Span(0, 0))]))
