"""Splits a stream into records, holding one at a time."""

import re
from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

from . import framing
from .checker import IGNORED_AFTER_END
from .cursor import Cursor, too_large
from .diagnostics import CorruptedChessFileError, Diagnostic, Source, Span
from .grammars import Grammar
from .records import Record, examine
from .syntax import END, MAX_RECORD

HORIZON = MAX_RECORD + 50_000  # the most that is held: a record, and the white space around it
MAX_SKIP = 10 * MAX_RECORD  # how far to look for the next record; the stream may be endless

_WINDOWS = (1024, 32_768, HORIZON)
_OVERLAP = 1000  # left for the next look, since a header may lie across the horizon
_DAMAGED_RECORD = re.compile(f"(?<=[\r\n])[^\r\n]*{END}[ \t]*(?![^\r\n])")


class _Extent(NamedTuple):
    """Offsets in the text ahead of the cursor."""

    grammar: Grammar
    start: int  # of the header
    stop: int  # of the chain of chunks
    length: int  # up to the next record
    has_end: bool
    goes_on: bool  # the next record is beyond the horizon

    @property
    def is_too_large(self) -> bool:
        if self.has_end:
            return self.stop + len(END) - self.start > MAX_RECORD
        return self.goes_on or self.length - self.start > MAX_RECORD


def records(cursor: Cursor, grammars: Sequence[Grammar]) -> Iterator[Record]:
    """Each record, read by the first grammar that has its header. A stream that fails raises at the end."""
    followed_to = 0  # a chain that failed is not followed again from each header in it, which would be quadratic
    while True:
        extent = _measure(cursor, grammars, past_headers=cursor.offset >= followed_to)
        if not extent.has_end:
            if cursor.is_cut_short(extent.length):
                break
            followed_to = max(followed_to, cursor.offset + extent.stop)
        source = cursor.take(extent.length)
        yield _too_large(source, extent) if extent.is_too_large else examine(source, extent.grammar)
        if extent.goes_on and not (yield from _skip(cursor, extent.grammar, said=extent.is_too_large)):
            return
        if not cursor.peek(1):
            break
    cursor.finish(CorruptedChessFileError)


def _measure(cursor: Cursor, grammars: Sequence[Grammar], *, past_headers: bool) -> _Extent:
    """Look further and further ahead, until both the end of the chain and the next record are in sight."""
    for size in _WINDOWS:
        text = cursor.peek(size)
        start = framing.record_start(text)
        grammar = next((g for g in grammars if text.startswith(g.dialect.magic, start)), grammars[0])
        reach = None if past_headers else _resume(text, start, grammar)
        stop = framing.chain_stop(text[:reach], start + grammar.dialect.chunks_offset)
        length = _length(text, start, stop, grammar)
        if len(text) < size or (length and stop + len(END) <= size):
            break
    goes_on = length is None and len(text) == HORIZON
    length = HORIZON - _OVERLAP if goes_on else length or len(text)
    return _Extent(grammar, start, stop, length, text.startswith(END, stop, length), goes_on)


def _resume(text: str, at: int, grammar: Grammar) -> int | None:
    return framing.next_header_line(text, at, grammar.dialect.magic)


def _length(text: str, start: int, stop: int, grammar: Grammar) -> int | None:
    """Where the next record starts, if `text` shows that."""
    if not text.startswith(END, stop):
        return _resume(text, stop if stop - start > MAX_RECORD else start, grammar)
    end = stop + len(END)
    if (inner := _resume(text[:end], start, grammar)) and _swallows(text[:end], inner, grammar):
        return inner
    after = end + len(text[end:]) - len(text[end:].lstrip(IGNORED_AFTER_END))
    if re.compile(f"\ufeff?{framing.header_pattern(grammar.dialect.magic)}").match(text, after):
        return after
    return after if _DAMAGED_RECORD.match(text, after) else _resume(text, end, grammar)


def _swallows(text: str, inner: int, grammar: Grammar) -> bool:
    """Whether a size that is too large reached into the next record, as against a comment that quotes a header."""
    chunks = inner + framing.record_start(text[inner:]) + grammar.dialect.chunks_offset
    return text.startswith(END, framing.chain_stop(text, chunks)) and not examine(Source(text), grammar).game


def _too_large(source: Source, extent: _Extent) -> Record:
    magic = extent.grammar.dialect.magic
    is_record = source.text.startswith(magic, extent.start)
    help = "a collection has one record a line" if is_record else f"nor does it start with {magic}"
    fault = too_large("record", MAX_RECORD, min(extent.start, len(source.text) - MAX_RECORD), help)
    return Record(source, extent.grammar, source.locate([fault]))


def _skip(cursor: Cursor, grammar: Grammar, *, said: bool) -> Generator[Record, None, bool]:
    """Pass on the text up to the next header line. False if there is none within reach."""
    for _ in range(MAX_SKIP // MAX_RECORD):
        text = cursor.peek(HORIZON)
        length = _resume(text, 0, grammar)
        if length is not None or len(text) < HORIZON:
            yield Record(cursor.take(len(text) if length is None else length), grammar)
            return True
        yield Record(cursor.take(MAX_RECORD), grammar)
    if not said:
        message = f"no record starts within {MAX_SKIP:,} characters, so reading stops"
        yield Record(source := cursor.take(1), grammar, source.locate([Diagnostic("too-large", message, Span(0, 0))]))
    return False
