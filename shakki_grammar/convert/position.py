"""Puts a position's state and full names into a game, and takes out what still holds of them."""

import datetime
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple, TypeAlias, TypeVar

from ..chunk_type import ChunkType
from ..diagnostics import CorruptedChessFileError, quoted
from ..game import VERSION, Game, build, player_chunks
from ..grammar import FINNISH
from ..grammars import CMT
from ..pieces import FILES, Color, Kind, Piece, Square, create_piece
from ..placement import write_placement
from ..syntax import MAX_DATA, MAX_NAME, Chunk, Comment, Date
from .chunks import FULL_NAME, GIVEN_FOR, STATE, FullName, GivenFor, State

T = TypeVar("T")

OnLoss: TypeAlias = Callable[[str], object]

EPOCH = Date(1, 1, 1970)
_KNOWN_TAGS = ("CMT", "PLR", STATE.tag, FULL_NAME.tag, GIVEN_FOR.tag)


class Details(NamedTuple):
    """What a record needs and a position lacks. The defaults are fixed, so the same input gives the same output."""

    white: str = "White"
    black: str = "Black"
    date: Date | datetime.date = EPOCH


def ignore(loss: str) -> None:
    """The `on_loss` of a caller who does not ask."""


def make_game(pieces: Mapping[Square, Piece], state: State, details: Details, comments: Iterable[str] = ()) -> Game:
    white, black, date = details
    chunks: list[Chunk[object]] = [CMT.chunk(Comment(text)) for text in comments]
    players = player_chunks(FINNISH, white[:MAX_NAME], black[:MAX_NAME], pieces)
    # With a PLR chunk between ours, a miscounted size cannot be read as swallowing the next one, and can be mended.
    for player, name in zip(players, (white, black), strict=True):
        if len(name) > MAX_NAME:
            parts = (name[at : at + MAX_DATA - 1] for at in range(0, len(name), MAX_DATA - 1))
            chunks += (FULL_NAME.chunk(FullName(player.value.color, part)) for part in parts)
        chunks.append(player)
    if state != State():
        chunks.append(STATE.chunk(state))
    if _fitted(state, pieces) != state:
        chunks.append(GIVEN_FOR.chunk(GivenFor(write_placement(pieces))))
    return build(FINNISH, VERSION, date, chunks)


def state_of(game: Game, on_loss: OnLoss) -> State:
    """The game's state, less what an edit by a reader that does not know the state has made false."""
    state, *more = _values(game, STATE, on_loss) or [State()]
    if more:
        on_loss(f"{STATE.tag} chunks after the first are left out")
    fitted = _fitted(state, game.board)
    if fitted == state or GivenFor(game.board.fen()) in _values(game, GIVEN_FOR, on_loss):
        return state
    if fitted.castling != state.castling:
        on_loss("castling rights that no longer fit the placement are left out")
    if fitted.en_passant != state.en_passant:
        on_loss("an en passant square that no longer fits the placement is left out")
    return fitted


def full_names(game: Game, on_loss: OnLoss = ignore) -> tuple[str, str]:
    """White's and black's names: in full where the record has that, and it still matches the short one."""
    parts = _values(game, FULL_NAME, on_loss)

    def name(color: Color, short: str) -> str:
        full = "".join(part.text for part in parts if part.color is color)
        if full and full[:MAX_NAME] != short:
            on_loss(f"a full name that no longer matches the {color.value} player's name is left out")
            return short
        return full or short

    return name(Color.WHITE, game.white.name), name(Color.BLACK, game.black.name)


def report_losses(game: Game, target: str, on_loss: OnLoss, *, holds: tuple[str, ...]) -> None:
    """Tell what the game has, beyond the defaults, that is not among what the target `holds`."""
    tags = [chunk.tag for chunk in game.tree.chunks]
    has = {
        "names": (game.white.name, game.black.name) != Details()[:2] or FULL_NAME.tag in tags,
        "the date": game.date != EPOCH,
        "the version": game.version != VERSION,
        "comments": bool(game.comments),
        "the state of play": STATE.tag in tags,
        **{f"{quoted(tag)} chunks": True for tag in tags if tag not in _KNOWN_TAGS},
    }
    for what, is_there in has.items():
        if is_there and what not in holds:
            on_loss(f"{target} cannot hold {what}")


def _values(game: Game, chunk_type: ChunkType[T], on_loss: OnLoss) -> tuple[T, ...]:
    try:
        return game.find_all(chunk_type)
    except CorruptedChessFileError:  # the record is sound, and someone else may mean something else by the tag
        on_loss(f"{chunk_type.tag} chunks that cannot be read are left out")
        return ()


def _fitted(state: State, pieces: Mapping[Square, Piece]) -> State:
    castling = "".join(right for right in state.castling if _can_castle(right, pieces))
    en_passant = state.en_passant if state.en_passant and _was_passed(state.en_passant, state.turn, pieces) else None
    return replace(state, castling=castling, en_passant=en_passant)


def _can_castle(right: str, pieces: Mapping[Square, Piece]) -> bool:
    """K and Q need the king and rook at home. A Chess960 letter names the rook's file, with the king on that rank."""
    color, rank = (Color.WHITE, "1") if right.isupper() else (Color.BLACK, "8")
    rook_file, king_files = {"k": ("h", "e"), "q": ("a", "e")}.get(right.lower(), (right.lower(), FILES))
    king, rook = create_piece(Kind.KING, color), create_piece(Kind.ROOK, color)
    return pieces.get(rook_file + rank) is rook and any(pieces.get(file + rank) is king for file in king_files)


def _was_passed(square: Square, turn: Color, pieces: Mapping[Square, Piece]) -> bool:
    """Whether the other side's pawn can just have made a double step over `square`."""
    mover, ranks = (Color.BLACK, "765") if turn is Color.WHITE else (Color.WHITE, "234")
    left, passed, reached = (square[0] + rank for rank in ranks)
    is_clear = left not in pieces and passed not in pieces
    return square == passed and is_clear and pieces.get(reached) is create_piece(Kind.PAWN, mover)
