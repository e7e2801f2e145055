"""Writes small records in any grammar, spoils one part of them, and makes a record smaller."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ...api import loads
from ...diagnostics import UnwritableError
from ...extension.grammars import Grammar, spelling_of
from ...extension.players import new_player, player_chunk, with_name_and_pieces
from ...frames import END, write_chunk
from ...pieces import PIECES, Color
from ...syntax import Chunk, is_player
from ..cases import Shape, Side, sides

DATE = "05072001"
COMMENT = write_chunk("CMT", "hi")


def header(grammar: Grammar) -> str:
    """Write the first word of a record, and the version 12."""
    width = grammar.dialect.version_digits
    return grammar.dialect.magic + "12".zfill(width)[-width:]


def joined(grammar: Grammar, chunks: Iterable[str]) -> str:
    """Write a record of these chunks."""
    return header(grammar) + DATE + "".join(chunks) + END


def player_data(grammar: Grammar, side: Side) -> str:
    """Write the data of a PLR chunk. If the grammar cannot, it is empty, and so corrupt."""
    placements = [(square, PIECES[side.color][kind]) for kind, square in side.pieces]
    with suppress(UnwritableError):
        return player_chunk(grammar, new_player(grammar, side.color, side.name, placements)).data
    return ""


def player(grammar: Grammar, side: Side) -> str:
    """Write a PLR chunk."""
    return write_chunk("PLR", player_data(grammar, side))


def chunks(shape: Shape, *, black: str = "", white: str = "", name: str = "A") -> list[str]:
    """Write the chunks of a small record."""
    both = sides(shape, black=black, white=white, name=name)
    players = [player(shape.grammar, side) for side in both]
    return [COMMENT, *players] if shape.has_comment else players


def record(shape: Shape, *, black: str = "", white: str = "", name: str = "A") -> str:
    """Write a small record."""
    return joined(shape.grammar, chunks(shape, black=black, white=white, name=name))


def with_chunk(shape: Shape, chunk: str) -> str:
    """Write a small record that has one more chunk, just before its players."""
    *others, first, second = chunks(shape)
    return joined(shape.grammar, [*others, chunk, first, second])


def around(
    shape: Shape, part: str, *, color: Color = Color.BLACK, pieces: str = ""
) -> tuple[str, str, str]:
    """Split a player's data at its "color", its "name" or its last "piece".

    A user's grammar may have no such rule, and then the part is all of the data.
    """
    both = sides(shape, black=pieces) if color is Color.BLACK else sides(shape, white=pieces)
    data = next(player_data(shape.grammar, side) for side in both if side.color is color)
    outline = spelling_of(shape.grammar).outline(data)
    last_piece = outline.pieces[-1] if outline.pieces else None
    found = {"color": outline.color, "name": outline.name, "piece": last_piece}[part]
    start, end = (found.span.start, found.span.end) if found else (0, len(data))
    return data[:start], data[start:end], data[end:]


def with_player(shape: Shape, chunk: str, color: Color = Color.BLACK) -> str:
    """Write a small record in which this text stands for one player's chunk."""
    *others, first, second = chunks(shape)
    is_first = (color is Color.WHITE) == shape.white_first
    players = [chunk, second] if is_first else [first, chunk]
    return joined(shape.grammar, [*others, *players])


def with_data(shape: Shape, data: str, color: Color = Color.BLACK) -> str:
    """Write a small record in which one player's chunk has this data."""
    return with_player(shape, write_chunk("PLR", data), color)


def smaller_texts(text: str, grammar: Grammar) -> Iterator[str]:
    """Yield a sound record without each chunk, and with a part of each chunk's data left out."""
    for chunk in loads(text, grammar=grammar).tree.chunks:
        before, after = text[: chunk.span.start], text[chunk.span.end :]
        yield before + after
        with suppress(UnwritableError):
            for data in _smaller_data(chunk, grammar):
                yield before + write_chunk(chunk.tag, data) + after


def _smaller_data(chunk: Chunk[object], grammar: Grammar) -> Iterator[str]:
    data = chunk.data
    if not is_player(chunk):
        if data:
            half = (len(data) + 1) // 2
            yield from (data[:-half], data[half:], data[1:], data[:-1])
        return
    name, placements = chunk.value.name, chunk.value.placements
    smaller = []
    if len(name) > 1:
        smaller += [(shorter, placements) for shorter in (name[0], name[1:], name[:-1])]
    for index in range(len(placements)):
        smaller.append((name, placements[:index]))
        smaller.append((name, placements[:index] + placements[index + 1 :]))
    for new_name, new_placements in smaller:
        changed = with_name_and_pieces(chunk.value, new_name, new_placements)
        yield player_chunk(grammar, changed).data
