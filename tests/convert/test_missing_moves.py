"""A PGN game with moves missing is rejected, and one with only a typo is not."""

import io
import random
import re

import chess
import chess.pgn
import pytest

from shakki_grammar import convert
from shakki_grammar.convert import from_pgn

from ..support import BOOKS
from .games import random_game
from .test_convert import E4, START, read, rejection
from .test_real_files import ROOK, after

ENDGAME = "8/8/4k3/8/8/3K4/4P3/8"


@pytest.mark.parametrize(
    ("text", "marked", "message"),
    [
        ("1. e4 e5 3. Bc4 Bc5 4. c3 *", "3. Bc4", "expected white's move 2"),
        ("1. e4 e5 22. a3 a6 3. b3 b6 5. c3 c6 6. d3 *", "5. c3", "expected white's move 4"),
        ("1. e4 2. d5 *", "2. d5", "expected black's move 1"),
        ("1. a4 a5 2... a6 *", "2...", "expected white's move 2"),
        ("1 e4 e5 3 Bc4 *", "3 Bc4", "moves are missing"),
        ("1. e4 e5 3. Qxh8 *", "3. Q", "moves are missing"),
        ('[White "A"] 2. Nf3 Nc6 *', "2. Nf3", "do not start at 1"),
        (f'[FEN "{ENDGAME} b"] 9... Kd6 10. e4 Ke6 12. e5 *', "12.", "white's move 11"),
        (f'[FEN "{START}"] 1... e3 *', "1...", "expected white's move 1"),
        (f'[FEN "{START} w - - 0 7"] 8. e3 *', "8. e3", "the FEN tag is at move 7"),
        (f'[FEN "{ENDGAME} w - - 1 0"] 2. Kd4 Kd6 3. e4 *', "2. K", "the FEN tag is at move 1"),
        ("1. e4 e5 1. d4 d5 *", "1. d4", "another game"),
        ('[Event "a"]\n1. e4 e5 2. a3\n1. d4 d5 2. c4 *', "1. d4", "another game"),
        ("1. e4 e5 2. Nf3 {good Nc6 3. Bc4 Bc5 {ok} *", "{good", "next moves"),
        ("1. e4 e5 2. Nf3 {hits e5 Nc6 (2... d6) 3. Bc4! $1 {ok} Bc5 *", "{hits", "next moves"),
        ("1. e4 e5 2. Nf3 {good; very Nc6 1-0 {resigns}", "{good", "next moves"),
        ("e4 e5 {open Nf3 Nc6 {ok} Bc4 *", "{open", "next moves"),
        ('[White "A"] {Intro 1. e4 e5 {ok} *', "{Intro", "next moves"),
        ("1. e4 e5 2. a3 {note *\n\n1. d4 {fine} d5 2. c4 *", "{note", "next game"),
        ("1. e4; e5; 2. Nf3\n*", "; e5", "next moves"),
        ("1. e4 e5; 2.Nf3! {good} Nc6 1-0", "; 2.", "next moves"),
        ("e4 e5 Nf3 Nc6 Nxd4 exd4 *", "Nxd4", "captures nothing"),
        ('[PlyCount "4"] 1. e4 e5 1-0', '4"', "has 2 half-moves, but PlyCount says 4"),
    ],
)
def test_the_error_points_at_the_cause(text, marked, message):
    error = rejection(from_pgn, text)
    assert error.span.start == text.index(marked)
    assert message in error.message


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("1. e4 e5 2. a3 a6 2. b3 b6 3. c3 *", "e4 e5 a3 a6 b3 b6 c3"),
        ("1. e4 e5 1. d4 d5 3. c3 *", "e4 e5 d4 d5 c3"),
        ("1. e4 e5 1. Bc4 *", "e4 e5 Bc4"),
        ("1. e4 e5 2. Nxf3 *", "e4 e5 Nf3"),
        ("e4 a6 e5 d5 exd6 Qxd6 *", "e4 a6 e5 d5 exd6 Qxd6"),
        ("0. e4 e5 1. Nf3 *", "e4 e5 Nf3"),
        ("7. e4 e5 2. Nf3 *", "e4 e5 Nf3"),
        ("1. e4 1. e5 2. Nf3 2. Nc6 3. *", "e4 e5 Nf3 Nc6"),
        ("1. e4 e5 (1... c5 2. Nf3 d6 3. d4) *", "e4 e5"),
        ("1. e4 e5 {2. Nf3 Nc6} *", "e4 e5"),
        ("1. e4 e5 {better was c5 {Sicilian} *", "e4 e5"),
        ("1. e4 e5 {Nf3 comes next {sic} *", "e4 e5"),
        ("1. e4 {or e6 {sic} 1... e5 *", "e4 e5"),
        ("1. e4 e5 ; 2. Nf3 is best\n*", "e4 e5"),
        ("1. e4 e5 ; 1. d4\n*", "e4 e5"),
        ("1. e4 e5 ; c5\n*", "e4 e5"),
        ("1. e4 e5 ; 2.\n*", "e4 e5"),
        ("1. e4 e5 ; 2. d4\n2. Nf3 *", "e4 e5 Nf3"),
        ("1. e4 e5 * ; 2. Nf3", "e4 e5"),
        ('[PlyCount "1"] 1. e4 e5 *', "e4 e5"),
        ('[PlyCount "?"] 1. e4 e5 *', "e4 e5"),
        ('[PlyCount "9"] 1. f3 e5 2. g4 Qh4# 0-1', "f3 e5 g4 Qh4"),
        (f'[PlyCount "17"] [FEN "{START}"] 1. e4 *', "e4"),
        (f'[FEN "{E4} b"] e5 2. Nf3 *', "e4 e5 Nf3"),
        (f'[FEN "{E4} b"] 1. e5 2. Nf3 *', "e4 e5 Nf3"),
        (f'[FEN "{E4} b"] 1. e5 Nf3 2. Nc6 *', "e4 e5 Nf3 Nc6"),
        (f'[FEN "{E4} b"] e5 30. Nf3 Nc6 31. a3 *', "e4 e5 Nf3 Nc6 a3"),
    ],
)
def test_a_game_that_is_whole_is_accepted(text, moves):
    assert from_pgn(text).board.fen() == after(moves)


def test_a_puzzle_may_have_its_solution_in_a_comment():
    assert from_pgn(f'[FEN "{ROOK}"]\n; 1. Ra8#\n*').comments == ("1. Ra8#",)


def test_a_position_that_keeps_the_ply_count_of_its_game_is_read_again():
    game = from_pgn('[PlyCount "4"] 1. e4 e5 2. d4 d5 *')
    again = from_pgn(convert.to_pgn(game))
    assert again == game
    assert again.warnings == ()


def generated_games():
    chance = random.Random(1)
    return [chess.pgn.Game.from_board(random_game(chance, 12)) for _ in range(200)]


def real_games():
    if not (path := BOOKS / "scarborough_2001.pgn").exists():
        pytest.skip(f"{path.name} is absent; set SHAKKI_BOOKS to its folder")
    with path.open(encoding="latin-1") as file:
        return [chess.pgn.read_game(file) for _ in range(200)]


@pytest.mark.parametrize("games", [generated_games, real_games])
def test_no_game_converts_with_a_move_deleted(games):
    chance = random.Random(2)
    texts = []
    for game in games():
        movetext = game.board().variation_san(game.mainline_moves())
        moves = re.split(r" (?=\d+\. )", movetext)
        if len(moves) > 1:
            del moves[chance.randrange(len(moves) - 1)]
            texts.append(f'[Event "a"]\n\n{" ".join(moves)} *\n\n')
    errors = []
    assert not list(convert.iter_games(io.StringIO("".join(texts)), on_error=errors.append))
    assert len(errors) == len(texts) > 190


@pytest.mark.parametrize("first", ["1. g3", "1.g3 {Hungarian}", "1. g2-g3 ; A00", "1 g3\n"])
@pytest.mark.parametrize("second", ["1. Nf3 d5", "1.Ng1-f3 d7-d5", "{Réti} 1. Nf3 d5"])
def test_an_opening_book_has_a_game_on_each_line(first, second):
    assert read(f"{first}\n{second}\n1. e4\n", "pgn") == [after("g3"), after("Nf3 d5"), E4]


def test_a_book_that_starts_with_a_comment_is_known_as_pgn():
    assert read("{King's} 1. e4\n{Queen's} 1. d4 d5\n{King's} 1. e4") == [E4, after("d4 d5"), E4]


@pytest.mark.parametrize("move", ["c8(Q)", "c8/Q", "c8=(Q)", "c7-c8(Q)+", "c8(q)!", "c8=♕"])
def test_each_spelling_of_a_promotion(move):
    game = from_pgn(f'[FEN "8/2P5/8/8/8/k7/8/K7"] 1. {move} (1. c8/R) Kb4 *')
    assert game.board.fen() == "2Q5/8/8/8/1k6/8/8/K7"


def test_a_letter_in_brackets_after_a_piece_is_no_promotion():
    assert from_pgn(f'[FEN "{ROOK}"] 1. Ra8(N) *').board.fen() == "R5k1/5ppp/8/8/8/8/8/4K3"


def test_the_limit_on_nesting():
    def nested(depth):
        return f'[Event "a"] 1. e4 {"(1. d4 " * depth}{")" * depth} *\n\n[Event "b"] 1. e4 *'

    assert read(nested(1000)) == [E4, E4]
    assert read(nested(1001)) == [("bad-pgn", 1), E4]
    assert "limit of 1,000" in rejection(from_pgn, nested(1001)).message


@pytest.mark.parametrize("bracket", "([")
@pytest.mark.parametrize("before", ["", "1. e4 "])
def test_a_flood_of_brackets_is_one_error(before, bracket):
    assert read(f'{before}{bracket * 900_000}\n\n[Event "b"] 1. e4 *', "pgn")[-1:] == [E4]
    assert read(f"{before}{bracket * 900_000}", "pgn") == [("bad-pgn", 1)]
