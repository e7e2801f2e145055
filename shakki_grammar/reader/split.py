"""Cuts a stream into records and reads each, holding only one in memory at a time."""

from collections.abc import Generator, Iterator, Sequence

from ..checker import trailing_data
from ..diagnostics import CorruptedChessFileError, Diagnostic, Source, Span
from ..diagnostics.model import too_large
from ..extension.grammars import Grammar
from ..frames import END
from ..streams import BOM, Cursor
from ..syntax import MAX_RECORD, ChessFile
from . import headers
from .extent import HORIZON, Extent, measure, measure_gap, record_after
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
        # The sizes of a corrupt record may lead through many records. Following them again from
        # each of those would take quadratic time.
        extent = measure(cursor, grammars, stop_at_next=cursor.offset < followed_to)
        reach = extent.reach
        if not extent.has_end:
            if not reach.ends_a_line and cursor.fails_within(reach.length):
                break
            followed_to = max(followed_to, cursor.offset + extent.stop)
        yield _read(cursor.take(reach.length), extent)

        while reach.ends_a_line:
            reach = measure_gap(cursor, grammars)
            if reach.length:
                yield _read_gap(cursor.take(reach.length))
        if reach.goes_on:
            found_a_record = yield from _skip_to_next_record(cursor, grammars)
            if not found_a_record:
                if not extent.is_too_large:
                    yield _give_up(cursor)
                return
        if not cursor.peek(1):
            break
    cursor.raise_if_failed(CorruptedChessFileError)


def first_record(cursor: Cursor, grammar: Grammar) -> Source:
    """Take enough text to hold the first record and the start of any second one.

    A first record that is over the limit raises.
    """
    source = _take_or_raise(cursor, HORIZON)
    if len(source.text) <= MAX_RECORD:
        return source

    # A cursor drops one byte order mark, so we give it one to keep the offsets the same.
    again = Cursor(BOM + source.text, name=source.name)
    extent = measure(again, [grammar])
    if extent.is_too_large:
        raise CorruptedChessFileError(_too_large(again.take(extent.reach.length), extent))

    end = extent.stop + len(END)
    if extent.has_end and record_after(source.text, end, [grammar]) is None:
        # A great deal of other text follows the record, and a second one may come after that.
        source = Source.joined(source, _take_or_raise(cursor, MAX_SKIP))
        if cursor.peek(1) and record_after(source.text, end, [grammar]) is None:
            raise CorruptedChessFileError(_give_up(cursor).diagnostics)
    return source


def require_no_second_record(source: Source, end: int, grammar: Grammar) -> None:
    """Raise if a record, valid or corrupt, follows the one that ends at `end`.

    A caller who got only the first record would erase the others by saving it.
    """
    text = source.text
    after = record_after(text, end, [grammar]) if end < len(text) else None
    if after is None:
        return
    start = headers.end_of_gap(text, after)
    help = "read a file of many records with iter_load"
    span = Span(start, start + 1)
    error = Diagnostic("trailing-data", "a second record follows", span, help=help)
    raise CorruptedChessFileError(source.locate([error]))


def _take_or_raise(cursor: Cursor, size: int) -> Source:
    if cursor.fails_within(size):
        cursor.raise_if_failed(CorruptedChessFileError)
    return cursor.take(size)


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


def _read_gap(source: Source) -> Reading:
    """Warn of any text on the lines between two records. It has no game to cost."""
    warnings = trailing_data(source.text.rstrip(headers.GAP), 0)
    return Reading(source, source.locate(warnings))


def _give_up(cursor: Cursor) -> Reading:
    source = cursor.take(1)
    message = f"no record starts within {MAX_SKIP:,} characters, so reading stops"
    return Reading(source, source.locate([Diagnostic("too-large", message, Span(0, 0))]))
