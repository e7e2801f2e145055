"""Plays the moves of a PGN game with python-chess, to find the position that was asked for."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from ..diagnostics import Diagnostic, quoted
from . import fen_grammar
from .pgn_grammar import CODE, Token
from .python_chess import board_of
from .reading import Fault

if TYPE_CHECKING:
    import chess

_CHESS960 = ("chess960", "fischerandom", "fischerrandom")
# These "wild" games of the chess servers are standard chess from another starting position.
_WILD = tuple(f"wild/{number}" for number in (*"012345678", "8a"))
_STANDARD = ("", "standard", "chess", "classical", "normal", "illegal", "fromposition")
_PLAIN_SPELLING = str.maketrans("‐‑–—−×:♔♕♖♗♘♚♛♜♝♞", "-----xxKQRBNKQRBN", "+#♙♟")


def fen_after(count: int, tags: Mapping[str, Token], moves: list[Token]) -> str:
    """Give the position after `count` half-moves. The later moves must be legal too."""
    board = _start(tags)
    for move in moves[:count]:
        _play(board, move)
    fen = board.fen()
    for move in moves[count:]:
        _play(board, move)
    return fen


def _start(tags: Mapping[str, Token]) -> chess.Board:
    """Set up the position before the first move."""
    import chess

    variant = tags["Variant"].text.lower().replace(" ", "") if "Variant" in tags else ""
    if variant not in (*_STANDARD, *_CHESS960, *_WILD):
        message = "only standard chess and Chess960 can be converted"
        raise Fault(Diagnostic(CODE, message, tags["Variant"].span))
    is_chess960 = variant in _CHESS960
    if "FEN" in tags:
        return _board_of_tag(tags["FEN"], is_chess960)

    is_set_up = "SetUp" in tags and tags["SetUp"].text == "1"
    if is_set_up or variant not in _STANDARD:
        message = "this game has its own starting position, but no FEN tag"
        raise Fault(Diagnostic(CODE, message, tags["SetUp" if is_set_up else "Variant"].span))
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


def _play(board: chess.Board, token: Token) -> None:
    import chess

    san = token.text.translate(_PLAIN_SPELLING).removeprefix("P")
    if san.startswith(("O-", "0-", "o-")):
        san = re.sub("[0o]", "O", san)
    try:
        move = board.parse_san(san)
    except chess.IllegalMoveError:
        reason = "is illegal"
    except chess.AmbiguousMoveError:
        reason = "is ambiguous"
    except ValueError:
        reason = "is not a move"
    else:
        # After a null move, or from a set-up position, python-chess lets a king be taken.
        if not move or board.piece_type_at(move.to_square) != chess.KING:
            board.push(move)
            return
        reason = "would capture the king"
    help = f"the position is {board.fen()}"
    raise Fault(Diagnostic("bad-move", f"{quoted(token.text)} {reason}", token.span, help=help))
