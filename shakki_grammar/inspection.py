"""A record's parts in words, as far as they can be read."""

from collections.abc import Iterator
from typing import NamedTuple

from . import framing
from .diagnostics import Diagnostic
from .outline import outline
from .records import Record
from .syntax import UNKNOWN, Comment, Player


class Part(NamedTuple):
    offset: int
    tag: str
    size: int
    meaning: str


def parts(record: Record) -> Iterator[Part]:
    if not record.game and not record.diagnostics:  # text that was passed over on the way to the next record
        return
    text, offset = record.source.text, record.source.offset
    found = outline(text, framing.record_start(text), record.grammar)
    for name, span, value in found.header:
        meaning = _meaning(value) if isinstance(value, Diagnostic) else f"{name} {value}"
        yield Part(offset + span.start, "", span.end - span.start, meaning)
    for chunk in found.chunks:
        yield Part(offset + chunk.span.start, chunk.tag, len(chunk.data), _meaning(chunk.value))
    if found.has_end:
        yield Part(offset + found.stop, "END", 0, "end of the record")
    elif not isinstance(found.header[-1].value, Diagnostic):
        head = framing.head(text, found.stop)
        if head.status:
            yield Part(offset + found.stop, head.value.tag, head.value.size, "corrupt: the text ends inside this chunk")
        else:
            yield Part(offset + found.stop, "", len(text) - found.stop, "corrupt: no chunk starts here")


def _meaning(value: object) -> str:
    match value:
        case Diagnostic():
            return f"corrupt: {value.message}"
        case Player():
            count = len(value.placements)
            return f"{value.color.value} player {value.name}, {count} piece{'s' * (count != 1)}"
        case Comment():
            return f"comment: {value.text}"
    return "unknown chunk, skipped" if value is UNKNOWN else repr(value)
