"""Builds players and their chunks for a grammar, whose player class may have extra fields."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, fields, replace

from ..diagnostics import UnwritableError
from ..frames import new_chunk
from ..pieces import Color, Piece, Square
from ..syntax import Chunk, Player
from .chunk_types import ChunkType
from .grammars import Grammar

_BASE_FIELDS = [each.name for each in fields(Player)]


def player_chunk(grammar: Grammar, player: Player) -> Chunk[Player]:
    """Make the PLR chunk of a player, or raise `UnwritableError`."""
    players: ChunkType[Player] = grammar.chunk_types["PLR"]
    if grammar.spelling.is_plain and type(player) is Player:
        # The built-in rule can parse everything that it writes, so we skip that check.
        return new_chunk("PLR", players.write_data(player), player)
    return players.chunk(player)


def new_player(
    grammar: Grammar, color: Color, name: str, placements: Iterable[tuple[Square, Piece]]
) -> Player:
    """Create a player of the grammar's player class. Any extra fields get their defaults."""
    players: ChunkType[Player] = grammar.chunk_types["PLR"]
    try:
        return players.type(color, name, tuple(placements))
    except TypeError as error:
        raise UnwritableError(
            f"a new {players.type.__name__} is created from only a color, a name and pieces; "
            f"give its other fields defaults ({error})"
        ) from error


def player_chunks(
    grammar: Grammar, white: str, black: str, pieces: Mapping[Square, Piece]
) -> list[Chunk[Player]]:
    """Divide the pieces between two new players, and return white's chunk and then black's."""
    own: dict[Color, list[tuple[Square, Piece]]] = {Color.WHITE: [], Color.BLACK: []}
    for square, piece in pieces.items():
        own[piece.color].append((square, piece))
    first = new_player(grammar, Color.WHITE, white, own[Color.WHITE])
    second = new_player(grammar, Color.BLACK, black, own[Color.BLACK])
    return [player_chunk(grammar, first), player_chunk(grammar, second)]


def with_name_and_pieces(
    player: Player, name: str, placements: Iterable[tuple[Square, Piece]]
) -> Player:
    """Return a copy of the player with this name and these pieces. Keep its other fields."""
    try:
        can_be_copied = _extra_fields(replace(player)) == _extra_fields(player)
    except TypeError:
        can_be_copied = False
    if not can_be_copied:
        raise UnwritableError(
            f"an edit would lose a part of this {type(player).__name__}; "
            "make it a dataclass whose __init__ takes all its fields"
        )
    return replace(player, name=name, placements=tuple(placements))


def as_plain(player: Player) -> Player:
    """Return a plain `Player` with the same color, name and pieces, and no extra fields."""
    return Player(player.color, player.name, player.placements)


def describe_extra_fields(*players: Player) -> list[str]:
    """Return a phrase such as "a player's rating" for each extra field with a non-default value."""
    extras = []
    for player in players:
        if type(player) is not Player:
            defaults = {each.name: each.default for each in fields(player)}
            own = _extra_fields(player)
            extras += [name for name in own if own[name] != defaults.get(name, MISSING)]
    return [f"a player's {name}" for name in dict.fromkeys(extras)]


def report_extras(
    players: Iterable[Player], target: str, on_loss: Callable[[str], object] | None
) -> None:
    """Report to `on_loss` each extra field that `target` cannot store.

    If `on_loss` is `None`, raise `UnwritableError` instead.
    """
    for extra in describe_extra_fields(*players):
        loss = f"{target} cannot hold {extra}"
        if on_loss is None:
            raise UnwritableError(loss)
        on_loss(loss)


def _extra_fields(player: Player) -> dict[str, object]:
    # A subclass that is not a dataclass has its attributes only in its __dict__.
    names = [*(each.name for each in fields(player)), *getattr(player, "__dict__", ())]
    return {name: getattr(player, name) for name in names if name not in _BASE_FIELDS}
