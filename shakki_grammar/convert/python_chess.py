"""The bridge to python-chess. It is GPL, so it is optional, and imported only when it is used."""

from __future__ import annotations

import datetime
from typing import TYPE_CHECKING

from ..game import Game
from ..syntax import Date
from .fen import from_fen, six_fields
from .position import EPOCH, OnLoss, ignore, report_losses

if TYPE_CHECKING:
    import chess


def require_chess() -> None:
    """Raise an `ImportError` that says how to install python-chess, if it is not installed."""
    try:
        import chess.pgn  # noqa: F401  # We import it only to see that it is there.
    except ImportError as error:
        raise ImportError(
            "this needs python-chess, the extra shakki-grammar[chess]: "
            'run `pip install "chess>=2"`, or `pip install ".[chess]"` in a clone of shakki_grammar'
        ) from error


def board_of(fen: str, chess960: bool = False) -> chess.Board:
    """Make a python-chess board. It is for Chess960 if asked, or if its castling rights say so."""
    require_chess()
    import chess

    board = chess.Board(fen, chess960=chess960)
    if board.has_chess960_castling_rights():
        board.chess960 = True
    return board


def to_chess(game: Game, *, on_loss: OnLoss = ignore) -> chess.Board:
    """Make a python-chess board of the game's position and state of play."""
    report_losses(game, "a python-chess board", on_loss, holds=("the state of play",))
    return board_of(six_fields(game, on_loss))


def from_chess(
    board: chess.Board,
    *,
    white: str = "White",
    black: str = "Black",
    date: Date | datetime.date = EPOCH,
) -> Game:
    """Make a game of a python-chess board's present position.

    It has an en passant square only if the capture is legal.
    """
    if board.uci_variant != "chess":
        raise ValueError(f"a SHAKKI record holds chess, not the variant {board.uci_variant!r}")
    return from_fen(board.fen(), white=white, black=black, date=date)
