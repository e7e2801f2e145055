"""Makes players and their chunks by a grammar, whose players may have fields of their own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, fields, replace

from ..diagnostics import UnwritableError
from ..frames import new_chunk
from ..pieces import Color, Piece, Square
from ..syntax import Chunk, Player
from .chunk_types import ChunkType
from .grammars import Grammar

_USUAL_FIELDS = [each.name for each in fields(Player)]


def player_chunk(grammar: Grammar, player: Player) -> Chunk[Player]:
    """Make the PLR chunk of a player, or raise `UnwritableError`."""
    players: ChunkType[Player] = grammar.chunk_types["PLR"]
    if grammar.spelling.is_plain and type(player) is Player:
        # Our own rule reads back all that it writes, so we need not parse it again.
        return new_chunk("PLR", players.data_of(player), player)
    return players.chunk(player)


def new_player(
    grammar: Grammar, color: Color, name: str, placements: Iterable[tuple[Square, Piece]]
) -> Player:
    """Make a player of the grammar's class. Any other fields get their defaults."""
    players: ChunkType[Player] = grammar.chunk_types["PLR"]
    try:
        return players.type(color, name, tuple(placements))
    except TypeError as error:
        raise UnwritableError(
            f"we have only a color, a name and pieces for a new {players.type.__name__}; "
            f"give its other fields defaults ({error})"
        ) from error


def player_chunks(
    grammar: Grammar, white: str, black: str, pieces: Mapping[Square, Piece]
) -> list[Chunk[Player]]:
    """Share the pieces out between two new players, and make white's chunk and then black's."""
    own: dict[Color, list[tuple[Square, Piece]]] = {Color.WHITE: [], Color.BLACK: []}
    for square, piece in pieces.items():
        own[piece.color].append((square, piece))
    first = new_player(grammar, Color.WHITE, white, own[Color.WHITE])
    second = new_player(grammar, Color.BLACK, black, own[Color.BLACK])
    return [player_chunk(grammar, first), player_chunk(grammar, second)]


def with_name_and_pieces(
    player: Player, name: str, placements: Iterable[tuple[Square, Piece]]
) -> Player:
    """Return the player with this name and these pieces, and with all else as it was."""
    try:
        can_be_copied = _own_fields(replace(player)) == _own_fields(player)
    except TypeError:
        can_be_copied = False
    if not can_be_copied:
        raise UnwritableError(
            f"an edit would lose a part of this {type(player).__name__}; "
            "make it a dataclass whose __init__ takes all its fields"
        )
    return replace(player, name=name, placements=tuple(placements))


def as_plain(player: Player) -> Player:
    """Return only what every player has: a color, a name and pieces."""
    return Player(player.color, player.name, player.placements)


def extras_of(*players: Player) -> list[str]:
    """Name in words each field of their own in which these players have more than its default."""
    extras = []
    for player in players:
        if type(player) is not Player:
            defaults = {each.name: each.default for each in fields(player)}
            own = _own_fields(player)
            extras += [name for name in own if own[name] != defaults.get(name, MISSING)]
    return [f"a player's {name}" for name in dict.fromkeys(extras)]


def report_extras(
    players: Iterable[Player], target: str, on_loss: Callable[[str], object] | None
) -> None:
    """Say that `target` cannot hold the players' own fields. With nobody to tell, refuse."""
    for extra in extras_of(*players):
        loss = f"{target} cannot hold {extra}"
        if on_loss is None:
            raise UnwritableError(loss)
        on_loss(loss)


def _own_fields(player: Player) -> dict[str, object]:
    # A subclass that is no dataclass has its attributes only in its __dict__.
    names = [*(each.name for each in fields(player)), *getattr(player, "__dict__", ())]
    return {name: getattr(player, name) for name in names if name not in _USUAL_FIELDS}
