"""Looks at what a student's `load_game` gave, through the methods of the course's classes."""

from itertools import product
from typing import cast

from .. import course
from ..boards.placement import write_placement
from ..pieces import CHESS_KINDS, FILES, PIECES, RANKS, Color, Kind
from .answers import Answer, Position


def examine(result: object) -> Answer:
    """Give the position in a game, and its flaws. Anything else is a crash, with words for it."""
    if not hasattr(result, "get_board"):
        return Answer("crashed", detail=f"load_game returned {result!r:.60}, and not a Game")
    # The classes may be the student's own, but they have the same methods as ours.
    game = cast("course.Game", result)
    white, black = _player(game, "white"), _player(game, "black")
    if white is None or black is None:
        return Answer("crashed", detail="a Game that lacks a player")

    names = (str(white.get_name())[:100], str(black.get_name())[:100])
    board: course.Board | None = game.get_board()
    if board is None:
        return Answer("loaded", Position(*names, ""), flaws=("board",))
    pieces = {}
    has_strangers = False
    for column, row in product(range(8), range(8)):
        piece = board.get_piece(column, row)
        if piece is not None:
            owner = piece.get_player()
            has_strangers |= owner is not white and owner is not black
            color = Color.WHITE if owner.get_color() == type(owner).WHITE else Color.BLACK
            pieces[FILES[column] + RANKS[row]] = PIECES[color][_kind(piece)]
    position = Position(*names, write_placement(pieces))
    return Answer("loaded", position, flaws=("owners",) if has_strangers else ())


def _player(game: course.Game, color: str) -> course.Player | None:
    try:
        return game.get_white() if color == "white" else game.get_black()
    except ValueError:
        return None


def _kind(piece: course.Piece) -> Kind:
    for kind in CHESS_KINDS:
        if piece.get_type() == getattr(type(piece), kind.name):
            return kind
    raise ValueError(f"a piece has the type {piece.get_type()!r}, which is no constant of Piece")
