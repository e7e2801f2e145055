"""Plays the moves of a PGN game with python-chess, to find the requested position."""

import re
from dataclasses import replace
from itertools import product

import chess

from ...boards.placement import PIECE_BY_LETTER
from ...diagnostics import Diagnostic, UnwritableError, quoted
from ...pieces import Color, Piece, Square
from ...plus_chunks import LARGEST_COUNTER, State
from ..fen import read_line
from ..files import PositionError
from ..python_chess import make_board
from .grammar import GameText, Token
from .tags import CHESS960, variant_key

_PLAIN_SPELLING = str.maketrans("‐‑–—−×:♔♕♖♗♘♚♛♜♝♞", "-----xxKQRBNKQRBN", "+#♙♟()/")
_PIECE_MOVES = {
    letter + capture + name + check: (chess.PIECE_SYMBOLS.index(letter.lower()), square)
    for letter, capture, check in product("KQRBN", ("", "x"), ("", "+"))
    for square, name in enumerate(chess.SQUARE_NAMES)
}


def make_start_board(game: GameText) -> chess.Board:
    """Return the position before the first move."""
    if "FEN" not in game.tags:
        return chess.Board()
    fen = game.tags["FEN"]
    try:
        line = read_line(fen.text)
        return make_board(line.pieces, line.state, variant_key(game.tag("Variant")) in CHESS960)
    except PositionError as error:
        span_in_game = error.diagnostic.span.shifted(fen.start)
        raise PositionError(replace(error.diagnostic, span=span_in_game)) from None
    except ValueError as error:
        message = f"python-chess rejects this position: {error}"
        raise PositionError(Diagnostic("bad-pgn", message, fen.span)) from None


def position_after(
    count: int, board: chess.Board, moves: list[Token]
) -> tuple[dict[Square, Piece], State]:
    """Make all the moves on the board, and return the position after `count` of them."""
    play(board, moves[:count])
    position = _read_pieces(board), _read_state(board)
    play(board, moves[count:])
    return position


def can_follow(board: chess.Board, moves: list[Token]) -> bool:
    """Return whether these moves are legal from a position. The board does not change."""
    try:
        play(board.copy(stack=False), moves)
    except PositionError:
        return False
    return True


def _read_pieces(board: chess.Board) -> dict[Square, Piece]:
    """Return the pieces in FEN order, which is also their order in the record."""
    on_board = board.piece_map()
    return {
        chess.SQUARE_NAMES[square]: PIECE_BY_LETTER[on_board[square].symbol()]
        for square in sorted(on_board, key=chess.square_mirror)
    }


def _read_state(board: chess.Board) -> State:
    if max(board.halfmove_clock, board.fullmove_number) > LARGEST_COUNTER:
        raise UnwritableError("after these moves, a move counter has more than 9 digits")
    turn = Color.WHITE if board.turn == chess.WHITE else Color.BLACK
    castling = board.castling_xfen().strip("-")
    en_passant = None
    if board.ep_square is not None and board.has_legal_en_passant():
        en_passant = chess.SQUARE_NAMES[board.ep_square]
    return State(turn, castling, en_passant, board.halfmove_clock, board.fullmove_number)


def play(board: chess.Board, moves: list[Token]) -> None:
    """Make the moves on the board, or raise `PositionError`."""
    for token in moves:
        if not _try_simple_move(board, token.text):
            board.push(_parse_move(token, board))


def _try_simple_move(board: chess.Board, move: str) -> bool:
    """Try to play a move such as Nf3 without `parse_san`, and return whether it was played.

    It is played if exactly one piece of that kind attacks the square and the move is legal. Most
    moves are like that, and this is faster than python-chess's `parse_san`, which handles all the
    others. The tests compare the resulting positions with python-chess's own.
    """
    if move not in _PIECE_MOVES:
        return False
    piece_type, target = _PIECE_MOVES[move]
    own = board.occupied_co[board.turn]
    origins = board.attackers_mask(board.turn, target) & board.pieces_mask(piece_type, board.turn)
    is_blocked = (own | board.kings) & chess.BB_SQUARES[target]
    own_kings = own & board.kings
    if origins.bit_count() != 1 or own_kings.bit_count() != 1 or is_blocked:
        return False
    king = target if piece_type == chess.KING else chess.msb(own_kings)
    board.push(chess.Move(chess.msb(origins), target))
    if board.attackers_mask(board.turn, king):
        board.pop()
        return False
    return True


def _parse_move(token: Token, board: chess.Board) -> chess.Move:
    try:
        move = board.parse_san(_normalize_spelling(token.text))
    except chess.IllegalMoveError:
        is_a_promotion = re.fullmatch("([a-h]x)?[a-h][18][+#]?", token.text)
        reason = "does not say what the pawn is promoted to" if is_a_promotion else "is illegal"
    except chess.AmbiguousMoveError:
        reason = "is ambiguous, because several pieces can make that move"
    except ValueError:
        reason = "is not a move"
    else:
        # After a null move, or from a set-up position, python-chess allows capturing a king.
        captures_a_king = board.kings & chess.BB_SQUARES[move.to_square] and move
        if not captures_a_king:
            return move
        reason = "would capture the king"
    raise bad_move(token, reason, f"the position is {board.fen()}")


def _normalize_spelling(move: str) -> str:
    plain = move if move.isalnum() else move.translate(_PLAIN_SPELLING)
    if plain.startswith(("0-", "O-", "o-")):
        return re.sub("[0o]", "O", plain)
    return plain.removeprefix("P")


def bad_move(move: Token, reason: str, help: str) -> PositionError:
    """Make the error that rejects a game because of one of its moves."""
    return PositionError(
        Diagnostic("bad-move", f"{quoted(move.text)} {reason}", move.span, help=help)
    )
