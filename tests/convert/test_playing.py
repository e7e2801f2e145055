"""Each move produces the same position as when python-chess parses it."""

import random

import chess
import pytest

from shakki_grammar import FormatError
from shakki_grammar.convert import from_pgn, to_fen

from .games import random_game
from .test_convert import rejection


def scattered(chance):
    """Make a position that need not be legal: it may have two kings of a side, or none."""
    board = chess.Board.empty()
    board.turn = chance.choice(chess.COLORS)
    letters = chance.choice(["Kk", "Kk", "KKkk", ""]) + "".join(chance.choices("QRBNqrbn", k=9))
    for square, letter in zip(chance.sample(chess.SQUARES, len(letters)), letters, strict=True):
        board.set_piece_at(square, chess.Piece.from_symbol(letter))
    return board


def play_with_from_pgn(board, move):
    try:
        return to_fen(from_pgn(f'[FEN "{board.fen()}"] {move} *'))
    except FormatError:
        return None


def play_with_python_chess(board, move):
    after = board.copy()
    try:
        after.push_san(move)
    except ValueError:
        return None
    return after.fen() if after.kings.bit_count() == board.kings.bit_count() else None


@pytest.mark.parametrize("seed", range(40))
def test_each_move_of_a_piece(seed):
    chance = random.Random(seed)
    board = scattered(chance) if seed % 2 else random_game(chance, 60)
    for square, piece in board.piece_map().items():
        if piece.color == board.turn and piece.piece_type != chess.PAWN:
            for target in board.attacks(square):
                move = piece.symbol().upper() + chess.square_name(target)
                assert play_with_from_pgn(board, move) == play_with_python_chess(board, move), (
                    board.fen(),
                    move,
                )


def test_a_counter_that_the_moves_make_too_long():
    assert (
        rejection(from_pgn, '[FEN "k7/8/8/8/8/8/8/K7 w - - 999999999"] Kb1 *').code == "unwritable"
    )
