"""Plain `shakki inspect`: each part of a record in words, as far as it can be read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .... import frames
from ....diagnostics import Diagnostic, printable
from ....diagnostics.escaping import counted
from ....diagnostics.model import MAX_FAULTS
from ....extension import long_values
from ....extension.chunk_types import AnyChunkType, read_run
from ....extension.grammars import CMT, Grammar
from ....plus_chunks import known_types
from ....reader import headers
from ....reader.corrupt import Remains, remains_of
from ....reader.reading import Reading
from ....syntax import UNKNOWN, Chunk, Player, Unknown, is_player

HEADING = "offset  tag  size  meaning"


class _Row(NamedTuple):
    """A field or a chunk."""

    offset: int
    tag: str
    size: int
    meaning: str


def print_parts(reading: Reading) -> None:
    """Print a row for each field and chunk of a record."""
    text = reading.source.text
    found = remains_of(text, headers.record_start(text), reading.grammar)
    for part in _parts_of(found, text, reading.grammar):
        offset = reading.source.offset + part.offset
        print(printable(f"{offset:6}  {part.tag:3}  {part.size:4}  {part.meaning}"))


def _parts_of(found: Remains, text: str, grammar: Grammar) -> Iterator[_Row]:
    for name, span, value in found.fields:
        meaning = (
            f"corrupt: {value.message}" if isinstance(value, Diagnostic) else f"{name} {value}"
        )
        yield _Row(span.start, "", span.end - span.start, meaning)
    for chunk, meaning in zip(found.chunks, _meanings(found.chunks, grammar), strict=True):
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


def _meanings(chunks: Sequence[Chunk[object]], grammar: Grammar) -> list[str]:
    """Say what each chunk is."""
    lines = [_plain_meaning(chunk) for chunk in chunks]
    types = known_types(grammar)
    for tag in {chunk.tag for chunk in chunks} & types.keys():
        chunk_type = types[tag]
        for place in long_values.runs(chunks, tag, long=chunk_type.long):
            run = chunks[place]
            lines[place] = [_meaning(chunk_type, run), *["continued"] * (len(run) - 1)]
    return lines


def _plain_meaning(chunk: Chunk[object]) -> str:
    return "unknown chunk, skipped" if chunk.value is UNKNOWN else f"{chunk.tag}: {chunk.data}"


def _meaning(chunk_type: AnyChunkType, run: Sequence[Chunk[object]]) -> str:
    value = _value(chunk_type, run)
    if isinstance(value, Diagnostic):
        return f"corrupt: {value.message}"
    if chunk_type.describe:
        return str(chunk_type.describe(value))
    if is_player(run[0]):
        return _player(run[0].value)
    if chunk_type is CMT:
        return f"comment: {run[0].data}"
    return f"{chunk_type.tag}: {long_values.data_of(run)}"


def _player(player: Player) -> str:
    pieces = counted(len(player.placements), "piece")
    return f"{player.color.value} player {player.name}, {pieces}"


def _value(chunk_type: AnyChunkType, run: Sequence[Chunk[object]]) -> object:
    was_read_at_the_load = not isinstance(run[0].value, Unknown)
    return run[0].value if was_read_at_the_load else read_run(chunk_type, run)
