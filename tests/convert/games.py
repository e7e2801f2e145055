"""Random legal games, for the tests and the benchmark."""

import chess


def random_game(chance, half_moves):
    board = chess.Board()
    while board.ply() < half_moves and not board.is_game_over():
        board.push(chance.choice(list(board.legal_moves)))
    return board
