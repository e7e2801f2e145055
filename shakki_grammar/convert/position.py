"""Stores the data that other formats have besides the pieces in a game, and reads it back.

The state of play, full names, EPD operations and PGN tags are stored in the built-in extension
chunks. A program that does not know those chunks may edit the record and leave them stale, so we
read back only what is still true.

If a chunk is needed and does not parse, `CorruptedChessFileError` is raised. Using a default
instead would be a guess.

Each chunk is needed by these functions and formats:

- +ST: FEN, EPD, PGN, HTML, `to_chess`, `side_to_move` and ``shakki show``.
- +NM: PGN, HTML, ``--to svg``, `full_names` and ``shakki show``.
- +OP: EPD and `epd_operations`, which also needs +ST.
- +PT and +DT: PGN and `pgn_tags`, which also needs +ST and +NM.
- +GV: anything that reads a state, an operation or a tag that depends on the placement.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import TypeVar

from ..api import loads
from ..boards.placement import write_placement
from ..diagnostics import CorruptedChessFileError, quoted
from ..extension import long_values
from ..extension.chunk_types import ChunkType
from ..extension.grammars import SHAKKI, Grammar
from ..extension.players import describe_extra_fields, player_chunks
from ..frames import MAX_NAME
from ..game import VERSION, Game, build, comment_chunks, require_game
from ..pieces import FILES, PIECES, Color, Kind, Piece, Square
from ..plus_chunks import (
    DEFAULT_NAMES,
    EPOCH,
    FULL_NAME,
    GIVEN_DATE,
    GIVEN_FOR,
    KEPT_TEXT,
    OPERATIONS,
    PLUS_TYPES,
    STATE,
    TAGS,
    TEXT_OPERATIONS,
    GivenDate,
    GivenFor,
    Operations,
    Pairs,
    State,
    Tags,
    full_name_chunks,
)
from ..syntax import Chunk
from ..translation import translate
from .format import Details, OnLoss, ignore

T = TypeVar("T")

COUNTERS = ("hmvc", "fmvn")
"""The EPD operations that hold the halfmove clock and the fullmove number."""

# These tags describe one position, so they become stale when the position is edited. So do all EPD
# operations except those in `_LASTING_OPERATIONS`.
_POSITION_TAGS = {
    "Result", "Termination", "PlyCount", "CurrentPosition", "FEN", "ECO", "Opening", "Variation",
}  # fmt: skip
_LASTING_OPERATIONS = {*TEXT_OPERATIONS, *COUNTERS}

_DEFAULT_STATE = State()
_DEFAULT_WHITE = DEFAULT_NAMES[Color.WHITE]
_DEFAULT_BLACK = DEFAULT_NAMES[Color.BLACK]
_KNOWN_TAGS = ("CMT", "PLR", *PLUS_TYPES)


def make_game(
    pieces: Mapping[Square, Piece],
    state: State,
    details: Details,
    grammar: Grammar,
    *,
    comments: Iterable[str] = (),
    operations: Pairs = (),
    tags: Pairs = (),
    given_date: GivenDate | None = None,
) -> Game:
    """Build a game from a position. Data that a plain record lacks goes in extension chunks."""
    white, black = player_chunks(SHAKKI, details.white[:MAX_NAME], details.black[:MAX_NAME], pieces)
    chunks = [chunk for text in comments for chunk in comment_chunks(SHAKKI, text)]
    chunks += full_name_chunks(Color.WHITE, details.white)
    chunks.append(white)
    chunks += full_name_chunks(Color.BLACK, details.black)
    chunks.append(black)
    if state != _DEFAULT_STATE:
        chunks += _make_chunks(STATE, state)
    if operations:
        chunks += _make_chunks(OPERATIONS, Operations(state.turn, operations))
    if tags:
        chunks += _make_chunks(TAGS, Tags(state.turn, tags))
    if given_date:
        chunks += _make_chunks(GIVEN_DATE, given_date)
    if depends_on_the_pieces(pieces, state, operations, tags):
        chunks += _make_chunks(GIVEN_FOR, GivenFor(write_placement(pieces)))
    chunks += grammar.default_chunks()
    game = translate(build(SHAKKI, VERSION, details.date, chunks), grammar)
    # A user's rules run only when a record is loaded, so we load it to get their warnings.
    return loads(game.tree.text, grammar=grammar) if grammar.rules else game


def _make_chunks(chunk_type: ChunkType[T], value: T) -> list[Chunk[object]]:
    """Make the chunks for a value that we have just parsed or built, without parsing it again."""
    return long_values.split(chunk_type.tag, chunk_type.write_data(value), value)


def keep_lasting_operations(operations: Pairs) -> Pairs:
    """Return the EPD operations that are still true after an edit of the position."""
    return tuple([pair for pair in operations if pair[0] in _LASTING_OPERATIONS])


def keep_lasting_tags(tags: Pairs) -> Pairs:
    """Return the PGN tags that are still true after an edit of the position."""
    return tuple([pair for pair in tags if pair[0] not in _POSITION_TAGS])


def depends_on_the_pieces(
    pieces: Mapping[Square, Piece], state: State, operations: Pairs, tags: Pairs
) -> bool:
    """Return whether a record must store a copy of its placement.

    The copy shows later whether the pieces have moved. It is needed if some operations or tags are
    true only of this position, or if the state has rights that do not fit the pieces.
    """
    if _fit_to_pieces(state, pieces) is not state:
        return True
    if not operations and not tags:
        return False
    return keep_lasting_operations(operations) != operations or keep_lasting_tags(tags) != tags


def _has_not_moved(game: Game) -> bool:
    """Return whether the pieces are where they were when the extension chunks were written."""
    return GivenFor(game.board.fen()) in game.find_all(GIVEN_FOR)


def with_counters(state: State, operations: Mapping[str, str]) -> State:
    """Return the state with its counters set from the operations `hmvc` and `fmvn`."""
    if "hmvc" in operations:
        state = replace(state, halfmove_clock=int(operations["hmvc"]))
    if "fmvn" in operations:
        state = replace(state, fullmove_number=int(operations["fmvn"]))
    return state


def read_state(game: Game, on_loss: OnLoss) -> State:
    """Return the game's state of play, without castling or en passant rights that are stale."""
    states = game.find_all(STATE)
    if len(states) > 1:
        on_loss(f"{STATE.tag} chunks after the first are dropped")
    state = states[0] if states else _DEFAULT_STATE
    castling = sort_castling(state.castling)
    if castling != state.castling:
        state = replace(state, castling=castling)

    pieces = dict(game.white.placements + game.black.placements)
    fitted = _fit_to_pieces(state, pieces)
    if fitted is state or _has_not_moved(game):
        return state
    if fitted.castling != state.castling:
        on_loss("castling rights that no longer fit the placement are dropped")
    if fitted.en_passant != state.en_passant:
        on_loss("an en passant square that no longer fits the placement is dropped")
    return fitted


def sort_castling(rights: str) -> str:
    """Return each castling right once, in the standard's order: KQkq, or HAha."""
    return "".join(right for right in "KHGFEDCBAQkhgfedcbaq" if right in rights)


def side_to_move(game: Game) -> Color:
    """Return the side to move. It is white if the record does not specify it."""
    require_game(game)
    return find_turn(game) or _DEFAULT_STATE.turn


def find_turn(game: Game) -> Color | None:
    """Return the side to move, or `None` if the record does not specify it."""
    states = game.find_all(STATE)
    return states[0].turn if states else None


def read_operations(game: Game, turn: Color, on_loss: OnLoss) -> Pairs:
    """Return the EPD operations that are still true of the game."""
    found: Pairs = ()
    for stored in game.find_all(OPERATIONS):
        found += _drop_stale_pairs(stored, game, turn, on_loss)
    return found


def read_tags(game: Game, turn: Color, on_loss: OnLoss) -> dict[str, str]:
    """Return the PGN tags that are still true of the game, including `Date` if it was stored."""
    found: dict[str, str] = {}
    for stored in game.find_all(TAGS):
        found.update(_drop_stale_pairs(stored, game, turn, on_loss))
    date = find_given_date(game)
    if date is not None:
        found["Date"] = date
    return found


def find_given_date(game: Game) -> str | None:
    """Return the date as the game's source wrote it, or `None` if no such text applies."""
    texts = [given.text for given in game.find_all(GIVEN_DATE) if given.stored_as == game.date]
    return texts[-1] if texts else None


def _drop_stale_pairs(stored: Operations | Tags, game: Game, turn: Color, on_loss: OnLoss) -> Pairs:
    if isinstance(stored, Operations):
        what, lasting = "EPD operations", keep_lasting_operations(stored.pairs)
    else:
        what, lasting = "PGN tags", keep_lasting_tags(stored.pairs)
    if lasting == stored.pairs or (stored.turn is turn and _has_not_moved(game)):
        return stored.pairs
    on_loss(f"{what} that were true only of the position before an edit are dropped")
    return lasting


def full_names(game: Game, on_loss: OnLoss = ignore) -> tuple[str, str]:
    """Return white's and black's names. Each is the full name if the record has one.

    A full name is used only if it still starts with the player's short name.
    """
    require_game(game)
    parts = game.find_all(FULL_NAME)
    names = []
    for player in game.white, game.black:
        full = "".join(part.text for part in parts if part.color is player.color)
        if full and full[:MAX_NAME] != player.name:
            color = player.color.value
            on_loss(f"a full name that no longer matches the {color} player's name is dropped")
            full = ""
        names.append(full or player.name)
    white, black = names
    return white, black


def known_names(game: Game, on_loss: OnLoss) -> tuple[str | None, str | None]:
    """Return the full names, but `None` for the default names White and Black."""
    white, black = full_names(game, on_loss)
    return (
        None if white == _DEFAULT_WHITE else white,
        None if black == _DEFAULT_BLACK else black,
    )


def report_losses(game: Game, target: str, on_loss: OnLoss, *, holds: tuple[str, ...]) -> None:
    """Call `on_loss` for each kind of data in the game that the target format cannot hold.

    `holds` lists the kinds that it can hold, in the words of `_list_contents`.
    """
    require_game(game)
    for what in _list_contents(game):
        if what not in holds:
            on_loss(f"{target} cannot hold {what}")


def _list_contents(game: Game) -> list[str]:
    """List the kinds of data that the game has besides its pieces. Default values do not count."""
    tags = [chunk.tag for chunk in game.tree.chunks]
    has_names = game.white.name != _DEFAULT_WHITE or game.black.name != _DEFAULT_BLACK
    contents = []
    if FULL_NAME.tag in tags or has_names:
        contents.append("names")
    contents += describe_extra_fields(game.white, game.black)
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
    """Return whether the game's only EPD operations are counters, which its state also has."""
    try:
        operations = game.find_all(OPERATIONS)
    except CorruptedChessFileError:
        # The answer only decides whether a note is shown. Converting to a format with no operations
        # must not fail because they do not parse.
        return False
    names = [name for stored in operations for name, _ in stored.pairs]
    return bool(names) and all(name in COUNTERS for name in names)


def _fit_to_pieces(state: State, pieces: Mapping[Square, Piece]) -> State:
    """Keep only the rights that the pieces allow. If none is dropped, return the same object."""
    castling = "".join([right for right in state.castling if _can_castle(right, pieces)])
    en_passant = state.en_passant
    if en_passant and not _is_en_passant_square(en_passant, state.turn, pieces):
        en_passant = None
    if (castling, en_passant) == (state.castling, state.en_passant):
        return state
    return replace(state, castling=castling, en_passant=en_passant)


def _can_castle(right: str, pieces: Mapping[Square, Piece]) -> bool:
    """Return whether the king and the rook stand where a castling right needs them."""
    rook, rook_square, king, king_squares = _castling_pieces(right)
    return pieces.get(rook_square) is rook and king in map(pieces.get, king_squares)


@cache
def _castling_pieces(right: str) -> tuple[Piece, Square, Piece, list[Square]]:
    """Return the rook and its square, and the king and its possible squares, for a right."""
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


def _is_en_passant_square(square: Square, turn: Color, pieces: Mapping[Square, Piece]) -> bool:
    """Return whether the other side's pawn could have just made a double step over `square`."""
    mover = Color.BLACK if turn is Color.WHITE else Color.WHITE
    ranks = "765" if mover is Color.BLACK else "234"
    left, passed, reached = (square[0] + rank for rank in ranks)
    is_clear = left not in pieces and passed not in pieces
    return square == passed and is_clear and pieces.get(reached) is PIECES[mover][Kind.PAWN]
