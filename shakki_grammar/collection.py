"""Splits a stream into records, holding one at a time."""

import re
from collections.abc import Generator, Iterator, Sequence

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
_DAMAGED_RECORD = re.compile(f"(?<=[\r\n])[^\r\n]*{END}[ \t]*(?![^\r\n])")


def records(cursor: Cursor, grammars: Sequence[Grammar]) -> Iterator[Record]:
    """Each record, read by the first grammar that has its header. A stream that fails raises at the end."""
    followed_to = 0  # a chain that failed is not followed again from each header in it, which would be quadratic
    while True:
        for size in _WINDOWS:
            text = cursor.peek(size)
            start = framing.record_start(text)
            grammar = next((g for g in grammars if text.startswith(g.dialect.magic, start)), grammars[0])
            reach = _resume(text, start, grammar) if cursor.offset < followed_to else None
            stop = framing.chain_stop(text[:reach], start + grammar.dialect.chunks_offset)
            length = _length(text, start, stop, grammar)
            if len(text) < size or (length and stop + len(END) <= size):
                break
        is_endless = length is None and len(text) == HORIZON
        length = length or len(text)
        has_end = stop < length and text.startswith(END, stop)
        if not has_end and cursor.is_cut_short(length):
            break
        followed_to = max(followed_to, cursor.offset + stop) if not has_end else followed_to
        source = cursor.take(length)
        is_too_large = (stop + len(END) if has_end else length) - start > MAX_RECORD or (is_endless and not has_end)
        yield Record(source, grammar, _too_large(source, start, grammar)) if is_too_large else examine(source, grammar)
        if is_endless and not (yield from _skip(cursor, grammar, said=is_too_large)):
            return
        if not cursor.peek(1):
            break
    cursor.finish(CorruptedChessFileError)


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


def _too_large(source: Source, start: int, grammar: Grammar) -> tuple[Diagnostic, ...]:
    is_record = source.text.startswith(grammar.dialect.magic, start)
    help = "a collection has one record a line" if is_record else f"nor does it start with {grammar.dialect.magic}"
    return source.locate([too_large("record", MAX_RECORD, min(start, len(source.text) - MAX_RECORD), help)])


def _skip(cursor: Cursor, grammar: Grammar, *, said: bool) -> Generator[Record, None, bool]:
    """Pass on the text up to the next header line. False if there is none within reach."""
    for _ in range(MAX_SKIP // MAX_RECORD):
        text = cursor.peek(HORIZON)
        length = _resume(text, 0, grammar)
        is_last = length is not None or len(text) < HORIZON
        yield Record(cursor.take(MAX_RECORD if not is_last else len(text) if length is None else length), grammar)
        if is_last:
            return True
    if not said:
        message = f"no record starts within {MAX_SKIP:,} characters, so reading stops"
        yield Record(source := cursor.take(1), grammar, source.locate([Diagnostic("too-large", message, Span(0, 0))]))
    return False
