"""Converts to and from python-chess boards.

python-chess is licensed under the GPL. So it is an optional dependency, and it is imported only
when it is used.
"""

from __future__ import annotations

import datetime
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ..boards.placement import write_placement
from ..extension.grammars import Grammar
from ..game import Game
from ..pieces import Piece, Square
from ..plus_chunks import EPOCH, State
from ..syntax import Date
from .fen import from_fen
from .format import OnLoss, ignore
from .position import read_state, report_losses, sort_castling

if TYPE_CHECKING:
    import chess


def require_chess() -> None:
    """Raise an `ImportError` that says how to install python-chess, if it is not installed."""
    # We look for a submodule, because a student's own chess.py could be mistaken for the package.
    with suppress(ImportError):
        if find_spec("chess.pgn"):
            return
    raise ImportError(
        "this needs python-chess, the extra shakki-grammar[chess]: "
        'run `pip install chess`, or `pip install ".[chess]"` in a clone of shakki_grammar'
    )


def standard_fen(pieces: Mapping[Square, Piece], state: State) -> str:
    """Write a FEN whose castling rights are in the order that other programs require."""
    in_order = sort_castling(state.castling)
    # A side has two rights at most.
    whites = [right for right in in_order if right.isupper()][:2]
    blacks = [right for right in in_order if right.islower()][:2]
    return f"{write_placement(pieces)} {replace(state, castling=''.join(whites + blacks))}"


def make_board(pieces: Mapping[Square, Piece], state: State, chess960: bool = False) -> chess.Board:
    """Make a python-chess board. It is for Chess960 if `chess960` or the castling rights say so."""
    require_chess()
    import chess

    board = chess.Board(standard_fen(pieces, state), chess960=chess960)
    if board.has_chess960_castling_rights():
        board.chess960 = True
    return board


def to_chess(game: Game, *, on_loss: OnLoss = ignore) -> chess.Board:
    """Make a python-chess board of the game's position and state of play."""
    report_losses(game, "a python-chess board", on_loss, holds=("the state of play",))
    return make_board(game.board, read_state(game, on_loss))


def from_chess(
    board: chess.Board,
    *,
    white: str = "White",
    black: str = "Black",
    date: Date | datetime.date = EPOCH,
    grammar: Grammar | None = None,
) -> Game:
    """Make a game from the current position of a python-chess board.

    The game has an en passant square only if the capture is legal.
    """
    if board.uci_variant != "chess":
        raise ValueError(f"a SHAKKI record holds chess, not the variant {board.uci_variant!r}")
    return from_fen(board.fen(), white=white, black=black, date=date, grammar=grammar)
