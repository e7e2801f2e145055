"""The bridge to python-chess, which is GPL, and so optional and imported only when it is used."""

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
    try:
        import chess.pgn  # noqa: F401  # only to see that it is there
    except ImportError as error:
        how = 'run `pip install "chess>=2"`, or `pip install ".[chess]"` in a clone of shakki_grammar'
        raise ImportError(f"this needs python-chess, the extra shakki-grammar[chess]: {how}") from error


def board_of(fen: str, chess960: bool = False) -> chess.Board:
    require_chess()
    import chess

    board = chess.Board(fen, chess960=chess960)
    board.chess960 |= board.has_chess960_castling_rights()
    return board


def to_chess(game: Game, *, on_loss: OnLoss = ignore) -> chess.Board:
    """The game's position and state as a python-chess board."""
    report_losses(game, "a python-chess board", on_loss, holds=("the state of play",))
    return board_of(six_fields(game, on_loss))


def from_chess(
    board: chess.Board, *, white: str = "White", black: str = "Black", date: Date | datetime.date = EPOCH
) -> Game:
    """The game of a board's present position, with an en passant square only where the capture is legal."""
    if board.uci_variant != "chess":
        raise ValueError(f"a SHAKKI record holds chess, not the variant {board.uci_variant!r}")
    return from_fen(board.fen(), white=white, black=black, date=date)
