"""Stores a position's state of play and full names in a game, and takes them out again.

They travel in our extension chunks. A reader that does not know those may edit the record and leave
them stale, so we take out only what is still true. A chunk that is needed and does not parse raises
`CorruptedChessFileError`, since any default in its place would be a guess.
"""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple, TypeVar

from ..boards.placement import write_placement
from ..diagnostics import CorruptedChessFileError, quoted
from ..extension import long_comments
from ..extension.chunk_types import ChunkType
from ..extension.grammars import SHAKKI
from ..extension.players import extras_of, player_chunks
from ..game import VERSION, Game, build, require_game
from ..origin import Origin
from ..pieces import FILES, PIECES, Color, Kind, Piece, Square
from ..plus_chunks import (
    EPOCH,
    FULL_NAME,
    GIVEN_DATE,
    GIVEN_FOR,
    KEPT_TEXT,
    NO_NAMES,
    OPERATIONS,
    PLUS_TYPES,
    STATE,
    TAGS,
    GivenFor,
    State,
    full_name_chunks,
)
from ..syntax import MAX_NAME, Chunk, Date
from ..writer import new_chunk
from .kept import COUNTERS, Kept
from .losses import OnLoss, ignore

T = TypeVar("T")

_DEFAULT_STATE = State()
_NOTHING_KEPT = Kept()
_KNOWN_TAGS = ("CMT", "PLR", *PLUS_TYPES)


class Details(NamedTuple):
    """What a record needs and a bare position lacks.

    The defaults are fixed, so that the same input always gives the same output.
    """

    white: str = NO_NAMES[Color.WHITE]
    black: str = NO_NAMES[Color.BLACK]
    date: Date | datetime.date = EPOCH


_DEFAULT_DETAILS = Details()


def make_game(
    pieces: Mapping[Square, Piece],
    state: State,
    details: Details,
    comments: Iterable[str] = (),
    kept: Kept = _NOTHING_KEPT,
) -> Game:
    """Make the game of a position, with an extension chunk for each thing that needs one."""
    white, black = player_chunks(SHAKKI, details.white[:MAX_NAME], details.black[:MAX_NAME], pieces)
    chunks: list[Chunk[object]] = [
        chunk for text in comments for chunk in long_comments.split(text)
    ]
    chunks += full_name_chunks(Color.WHITE, details.white)
    chunks.append(white)
    chunks += full_name_chunks(Color.BLACK, details.black)
    chunks.append(black)
    if state != _DEFAULT_STATE:
        chunks.append(_own_chunk(STATE, state))
    chunks += kept.chunks(state.turn)
    if depends_on_the_pieces(state, kept, pieces):
        chunks.append(_own_chunk(GIVEN_FOR, GivenFor(write_placement(pieces))))
    return build(Origin(SHAKKI), VERSION, details.date, chunks)


def depends_on_the_pieces(state: State, kept: Kept, pieces: Mapping[Square, Piece]) -> bool:
    """Tell whether a record needs a copy of its placement, to know when these become false."""
    if _fitted(state, pieces) is not state:
        return True
    return kept != _NOTHING_KEPT and kept.is_about_the_position


def _own_chunk(chunk_type: ChunkType[T], value: T) -> Chunk[T]:
    """Make a chunk of a value that we have just parsed or made, so it need not be read back."""
    return new_chunk(chunk_type.tag, chunk_type.write(value), value)


def state_of(game: Game, on_loss: OnLoss) -> State:
    """Give the game's state of play, without the rights that an edit has made false."""
    states = game.find_all(STATE)
    if len(states) > 1:
        on_loss(f"{STATE.tag} chunks after the first are left out")
    state = _in_order(states[0]) if states else _DEFAULT_STATE

    pieces = dict(game.white.placements + game.black.placements)
    fitted = _fitted(state, pieces)
    if fitted is state:
        return state
    was_given_so = GivenFor(game.board.fen()) in game.find_all(GIVEN_FOR)
    if was_given_so:
        return state
    if fitted.castling != state.castling:
        on_loss("castling rights that no longer fit the placement are left out")
    if fitted.en_passant != state.en_passant:
        on_loss("an en passant square that no longer fits the placement is left out")
    return fitted


def _in_order(state: State) -> State:
    castling = castling_in_order(state.castling)
    return state if castling == state.castling else replace(state, castling=castling)


def castling_in_order(rights: str) -> str:
    """Give each castling right once, in the standard's order: KQkq, or HAha."""
    return "".join(right for right in "KHGFEDCBAQkhgfedcbaq" if right in rights)


def side_to_move(game: Game) -> Color:
    """Give the side to move. It is white in a record that does not say."""
    require_game(game)
    return turn_of(game) or _DEFAULT_STATE.turn


def turn_of(game: Game) -> Color | None:
    """Give the side to move, if the record says."""
    states = game.find_all(STATE)
    return states[0].turn if states else None


def full_names(game: Game, on_loss: OnLoss = ignore) -> tuple[str, str]:
    """Give white's and black's names, in full where the record has that.

    A full name is used only while the player's short name is still the start of it.
    """
    require_game(game)
    parts = game.find_all(FULL_NAME)
    names = []
    for player in game.white, game.black:
        full = "".join(part.text for part in parts if part.color is player.color)
        if full and full[:MAX_NAME] != player.name:
            color = player.color.value
            on_loss(f"a full name that no longer matches the {color} player's name is left out")
            full = ""
        names.append(full or player.name)
    white, black = names
    return white, black


def known_names(game: Game, on_loss: OnLoss) -> tuple[str | None, str | None]:
    """Give the full names, but `None` for White and Black, which only stand in for no name."""
    white, black = full_names(game, on_loss)
    return (
        None if white == _DEFAULT_DETAILS.white else white,
        None if black == _DEFAULT_DETAILS.black else black,
    )


def report_losses(game: Game, target: str, on_loss: OnLoss, *, holds: tuple[str, ...]) -> None:
    """Tell `on_loss` of each thing in the game that is not among what the target format `holds`."""
    require_game(game)
    for what in _contents(game):
        if what not in holds:
            on_loss(f"{target} cannot hold {what}")


def _contents(game: Game) -> list[str]:
    """Name what the game has besides its pieces. What is only a default does not count."""
    tags = [chunk.tag for chunk in game.tree.chunks]
    has_default_names = (
        game.white.name == _DEFAULT_DETAILS.white and game.black.name == _DEFAULT_DETAILS.black
    )
    contents = []
    if FULL_NAME.tag in tags or not has_default_names:
        contents.append("names")
    contents += extras_of(game.white, game.black)
    if game.date != EPOCH or GIVEN_DATE.tag in tags:
        contents.append("the date")
    if game.version != VERSION:
        contents.append("the version")
    if "CMT" in tags:
        contents.append("comments")
    if KEPT_TEXT.tag in tags:
        contents.append("the extra text of a readable file")
    if STATE.tag in tags:
        contents.append("the state of play")
    if TAGS.tag in tags:
        contents.append("PGN tags")
    if OPERATIONS.tag in tags and not _has_only_counters(game):
        contents.append("EPD operations")
    for tag in dict.fromkeys(tags):
        if tag not in _KNOWN_TAGS:
            contents.append(f"{quoted(tag)} chunks")
    return contents


def _has_only_counters(game: Game) -> bool:
    """Tell whether the game's EPD operations say no more than its state of play does."""
    try:
        operations = game.find_all(OPERATIONS)
    except CorruptedChessFileError:
        # This only chooses a note, and a format without operations does not need them to parse.
        return False
    names = [name for stored in operations for name, _ in stored.pairs]
    return bool(names) and all(name in COUNTERS for name in names)


def _fitted(state: State, pieces: Mapping[Square, Piece]) -> State:
    """Keep only the rights that the pieces allow. If that is all, give the same object back."""
    castling = "".join([right for right in state.castling if _can_castle(right, pieces)])
    en_passant = state.en_passant
    if en_passant and not _was_just_passed(en_passant, state.turn, pieces):
        en_passant = None
    if (castling, en_passant) == (state.castling, state.en_passant):
        return state
    return replace(state, castling=castling, en_passant=en_passant)


def _can_castle(right: str, pieces: Mapping[Square, Piece]) -> bool:
    """Tell whether the king and the rook stand where a castling right needs them."""
    rook, rook_square, king, king_squares = _needs_of(right)
    return pieces.get(rook_square) is rook and king in map(pieces.get, king_squares)


@cache
def _needs_of(right: str) -> tuple[Piece, Square, Piece, list[Square]]:
    """Give the rook of a castling right with its square, and the king with those it may be on."""
    own = PIECES[Color.WHITE if right.isupper() else Color.BLACK]
    rank = "1" if right.isupper() else "8"
    letter = right.lower()
    if letter == "k":
        rook_file, king_files = "h", "e"
    elif letter == "q":
        rook_file, king_files = "a", "e"
    else:
        # In Chess960 the letter is the rook's file, and the king may be anywhere on that rank.
        rook_file, king_files = letter, FILES
    return own[Kind.ROOK], rook_file + rank, own[Kind.KING], [file + rank for file in king_files]


def _was_just_passed(square: Square, turn: Color, pieces: Mapping[Square, Piece]) -> bool:
    """Tell whether the other side's pawn can just have made a double step over `square`."""
    mover = Color.BLACK if turn is Color.WHITE else Color.WHITE
    ranks = "765" if mover is Color.BLACK else "234"
    left, passed, reached = (square[0] + rank for rank in ranks)
    is_clear = left not in pieces and passed not in pieces
    return square == passed and is_clear and pieces.get(reached) is PIECES[mover][Kind.PAWN]
