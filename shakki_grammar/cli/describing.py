"""Puts the values of a record into words, for `shakki show` and `shakki inspect`.

The commands know our own `+` chunks, although `SHAKKI` itself does not.
"""

from collections.abc import Sequence

from ..diagnostics import Diagnostic
from ..diagnostics.escaping import counted
from ..extension import long_values
from ..extension.chunk_types import AnyChunkType, read_run
from ..extension.grammars import CMT, Grammar
from ..plus_chunks import PLUS_TYPES
from ..syntax import UNKNOWN, ChessFile, Chunk, Player, Unknown, is_player


def meanings(chunks: Sequence[Chunk[object]], grammar: Grammar) -> list[str]:
    """Say what each chunk is, for `inspect`."""
    lines = [_plain_meaning(chunk) for chunk in chunks]
    types = PLUS_TYPES | {each.tag: each for each in grammar.chunk_types}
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


def users_values(tree: ChessFile, grammar: Grammar) -> list[tuple[str, str]]:
    """Give the tag and the words for each value of a user's own chunk types, in order."""
    by_place = {}
    for chunk_type in grammar.chunk_types:
        if chunk_type.tag in ("CMT", "PLR") and not chunk_type.describe:
            continue
        for place in long_values.runs(tree.chunks, chunk_type.tag, long=chunk_type.long):
            run = tree.chunks[place]
            describe = chunk_type.describe
            words = str(describe(run[0].value)) if describe else long_values.data_of(run)
            by_place[place.start] = (chunk_type.tag, words)
    return [by_place[start] for start in sorted(by_place)]
