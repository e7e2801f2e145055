"""Puts each part of a record into words, as far as it can be read, for `shakki inspect`."""

from collections.abc import Iterator
from typing import NamedTuple

from .. import frames
from ..diagnostics import Diagnostic, errors_in
from ..diagnostics.model import MAX_FAULTS
from ..extension import Grammar
from . import headers
from .describing import meanings
from .partial import Outline, outline
from .reading import Reading


class Part(NamedTuple):
    """A field or a chunk. Its offset counts from the start of the file."""

    offset: int
    tag: str
    size: int
    meaning: str


def parts(reading: Reading) -> Iterator[Part]:
    """Yield the parts of a record in order."""
    was_only_passed_over = not reading.game and not errors_in(reading.diagnostics)
    if was_only_passed_over:
        return
    text = reading.source.text
    found = outline(text, headers.record_start(text), reading.grammar)
    for part in _parts_of(found, text, reading.grammar):
        yield part._replace(offset=reading.source.offset + part.offset)


def _parts_of(found: Outline, text: str, grammar: Grammar) -> Iterator[Part]:
    for name, span, value in found.fields:
        meaning = (
            f"corrupt: {value.message}" if isinstance(value, Diagnostic) else f"{name} {value}"
        )
        yield Part(span.start, "", span.end - span.start, meaning)
    for chunk, meaning in zip(found.chunks, meanings(found.chunks, grammar), strict=True):
        yield Part(chunk.span.start, chunk.tag, len(chunk.data), meaning)

    stopped_at_a_bad_field = isinstance(found.fields[-1].value, Diagnostic)
    if found.has_end:
        yield Part(found.stop, frames.END_TAG, 0, "end of the record")
    elif _is_flooded(found):
        yield Part(found.stop, "", len(text) - found.stop, "not read: there are too many faults")
    elif not stopped_at_a_bad_field:
        yield _unreadable_rest(text, found.stop)


def _is_flooded(found: Outline) -> bool:
    return sum(isinstance(chunk.value, Diagnostic) for chunk in found.chunks) > MAX_FAULTS


def _unreadable_rest(text: str, at: int) -> Part:
    head = frames.head_at(text, at)
    if head:
        return Part(at, head.tag, head.size, "corrupt: the text ends inside this chunk")
    return Part(at, "", len(text) - at, "corrupt: no chunk starts here")
