"""Plays the moves of a PGN game with python-chess, to find the position that was asked for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from ..boards import placement
from ..diagnostics import Diagnostic, quoted
from . import fen_grammar
from .pgn_grammar import CODE, Token
from .python_chess import board_of
from .reading import Fault, parsed

if TYPE_CHECKING:
    import chess

_CHESS960 = ("chess960", "fischerandom", "fischerrandom")
_VARIANTS = ("", "standard", "normal", "chess", "fromposition", *_CHESS960)
_PLAIN_SPELLING = str.maketrans("–—−×:♔♕♖♗♘♚♛♜♝♞", "---xxKQRBNKQRBN", "+#♙♟")


def main_line(tokens: list[Token]) -> Iterator[Token]:
    """Yield the tokens that are in no variation."""
    open_brackets: list[Token] = []
    for token in tokens:
        if token.text == "(":
            open_brackets.append(token)
        elif token.text == ")":
            if not open_brackets:
                raise Fault(Diagnostic(CODE, "this ')' closes no variation", token.span))
            open_brackets.pop()
        elif not open_brackets:
            yield token
    if open_brackets:
        raise Fault(Diagnostic(CODE, "this variation is never closed", open_brackets[0].span))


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
    if variant not in _VARIANTS:
        message = "only standard chess and Chess960 can be converted"
        raise Fault(Diagnostic(CODE, message, tags["Variant"].span))
    is_chess960 = variant in _CHESS960
    if "FEN" in tags:
        return _board_of_tag(tags["FEN"], is_chess960)

    is_set_up = "SetUp" in tags and tags["SetUp"].text == "1"
    if is_chess960 or is_set_up:
        message = "this game has its own starting position, but no FEN tag"
        raise Fault(Diagnostic(CODE, message, tags["Variant" if is_chess960 else "SetUp"].span))
    return chess.Board()


def _board_of_tag(value: Token, is_chess960: bool) -> chess.Board:
    try:
        line, _ = parsed(fen_grammar.line, fen_grammar.tidied(value.text), placement.CODE)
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
    if re.fullmatch("[O0o]-[O0o](-[O0o])?", san):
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
