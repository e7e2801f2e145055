"""Reads the records of a stream, holding only one in memory at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..diagnostics import CorruptedChessFileError, Diagnostic, Source, Span, errors_in
from ..extension.grammars import Grammar
from ..streams import BOM, Cursor
from ..syntax import MAX_RECORD, ChessFile
from .extent import Splitter
from .headers import GAP
from .reading import Reading
from .record import parse_alone, read_record, read_tree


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
