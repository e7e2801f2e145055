"""Plays the moves of a PGN game with python-chess, to find the position that was asked for."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from ..diagnostics import Diagnostic, quoted
from . import fen_grammar
from .pgn_details import CHESS960, variant_of
from .pgn_syntax import CODE, Token
from .python_chess import board_of
from .reading import Fault

if TYPE_CHECKING:
    import chess

_PLAIN_SPELLING = str.maketrans("‐‑–—−×:♔♕♖♗♘♚♛♜♝♞", "-----xxKQRBNKQRBN", "+#♙♟")


def fen_after(count: int, tags: Mapping[str, Token], moves: list[Token]) -> str:
    """Give the position after `count` half-moves. The later moves must be legal too."""
    board = _start(tags)
    _play(board, moves[:count])
    fen = board.fen()
    _play(board, moves[count:])
    return fen


def _start(tags: Mapping[str, Token]) -> chess.Board:
    """Set up the position before the first move."""
    import chess

    if "FEN" in tags:
        return _board_of_tag(tags["FEN"], variant_of(tags) in CHESS960)
    return chess.Board()


def _board_of_tag(value: Token, is_chess960: bool) -> chess.Board:
    try:
        line = fen_grammar.read_line(value.text)
        return board_of(line.pieces, line.state, is_chess960)
    except Fault as fault:
        span_in_game = fault.diagnostic.span.shifted(value.span.start)
        raise Fault(replace(fault.diagnostic, span=span_in_game)) from None
    except ValueError as error:
        message = f"python-chess refuses this position: {error}"
        raise Fault(Diagnostic(CODE, message, value.span)) from None


def _play(board: chess.Board, moves: list[Token]) -> None:
    import chess

    for token in moves:
        try:
            move = board.parse_san(_in_plain_spelling(token.text))
        except chess.IllegalMoveError:
            is_a_promotion = re.fullmatch("([a-h]x)?[a-h][18][+#]?", token.text)
            reason = "does not say what the pawn becomes" if is_a_promotion else "is illegal"
            raise _refusal(token, reason, board) from None
        except chess.AmbiguousMoveError:
            raise _refusal(token, "is ambiguous", board) from None
        except ValueError:
            raise _refusal(token, "is not a move", board) from None
        # After a null move, or from a set-up position, python-chess lets a king be taken.
        if board.kings & chess.BB_SQUARES[move.to_square] and move:
            raise _refusal(token, "would capture the king", board)
        board.push(move)


def _in_plain_spelling(move: str) -> str:
    plain = move if move.isalnum() else move.translate(_PLAIN_SPELLING)
    if plain.startswith(("0-", "O-", "o-")):
        return re.sub("[0o]", "O", plain)
    return plain.removeprefix("P")


def _refusal(move: Token, reason: str, board: chess.Board) -> Fault:
    help = f"the position is {board.fen()}"
    return Fault(Diagnostic("bad-move", f"{quoted(move.text)} {reason}", move.span, help=help))
