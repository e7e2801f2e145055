"""`shakki inspect`: each part of a record in words, as far as it can be read."""

from argparse import Namespace
from collections.abc import Iterator
from typing import NamedTuple

from ... import frames
from ...convert.detecting import is_readable
from ...diagnostics import Diagnostic, errors_in, printable
from ...diagnostics.model import MAX_FAULTS
from ...extension import Grammar
from ...reader import headers
from ...reader.partial import Remains, remains_of
from ...reader.reading import Reading
from ..console import Console
from ..describing import meanings
from ..inputs import as_asked, cursor_of, records_or_games


class _Row(NamedTuple):
    """A field or a chunk. Its offset counts from the start of the file."""

    offset: int
    tag: str
    size: int
    meaning: str


def run(args: Namespace, console: Console) -> None:
    """Print a row for each field and chunk."""
    with cursor_of(args.file, args) as cursor:
        has_parts = not is_readable(cursor)
        if has_parts:
            print("offset  tag  size  meaning")
        else:
            advice = "`shakki convert --to shakki` makes a record of it"
            console.note(f"{cursor.name} is in the readable format, which has no chunks; {advice}")
        for reading in as_asked(records_or_games(cursor, args), args):
            for part in _parts(reading) if has_parts else ():
                print(printable(f"{part.offset:6}  {part.tag:3}  {part.size:4}  {part.meaning}"))
            console.report(reading.diagnostics)


def _parts(reading: Reading) -> Iterator[_Row]:
    """Yield the parts of a record in order."""
    was_only_passed_over = not reading.game and not errors_in(reading.diagnostics)
    if was_only_passed_over:
        return
    text = reading.source.text
    found = remains_of(text, headers.record_start(text), reading.grammar)
    for part in _parts_of(found, text, reading.grammar):
        yield part._replace(offset=reading.source.offset + part.offset)


def _parts_of(found: Remains, text: str, grammar: Grammar) -> Iterator[_Row]:
    for name, span, value in found.fields:
        meaning = (
            f"corrupt: {value.message}" if isinstance(value, Diagnostic) else f"{name} {value}"
        )
        yield _Row(span.start, "", span.end - span.start, meaning)
    for chunk, meaning in zip(found.chunks, meanings(found.chunks, grammar), strict=True):
        yield _Row(chunk.span.start, chunk.tag, len(chunk.data), meaning)

    stopped_at_a_bad_field = isinstance(found.fields[-1].value, Diagnostic)
    if found.has_end:
        yield _Row(found.stop, frames.END_TAG, 0, "end of the record")
    elif _is_flooded(found):
        yield _Row(found.stop, "", len(text) - found.stop, "not read: there are too many faults")
    elif not stopped_at_a_bad_field:
        yield _unreadable_rest(text, found.stop)


def _is_flooded(found: Remains) -> bool:
    return sum(isinstance(chunk.value, Diagnostic) for chunk in found.chunks) > MAX_FAULTS


def _unreadable_rest(text: str, at: int) -> _Row:
    head = frames.head_at(text, at)
    if head:
        return _Row(at, head.tag, head.size, "corrupt: the text ends inside this chunk")
    return _Row(at, "", len(text) - at, "corrupt: no chunk starts here")
