"""Other programs read the PGN that we write."""

import io
import random
import re

import chess
import chess.pgn
import pytest

from shakki_grammar import convert, dumps, loads
from shakki_grammar.convert import from_fen, from_pgn, pgn_tags, to_fen, to_pgn

from .games import random_game
from .test_convert import E4, SHUFFLED, START, with_losses


def read_back(game):
    """Return the board that python-chess reads, after checking that it has seen every tag."""
    text = to_pgn(game)
    theirs = chess.pgn.read_game(io.StringIO(text))
    assert theirs.errors == []
    assert dict(theirs.headers) == pgn_tags(game)
    assert all(re.fullmatch("[A-Za-z0-9][A-Za-z0-9_]*", name) for name in theirs.headers)
    assert pgn_tags(from_pgn(text)).keys() == pgn_tags(game).keys()
    return theirs.end().board()


def test_a_tag_name_is_respelled_and_no_value_is_lost():
    names = {
        "a.b": "a_b_2",
        "a_b": "a_b",
        "a-b": "a_b_3",
        "Pää": "Paa",
        "FÉN": "FEN_2",
        "имя": "Tag",
    }
    game = from_pgn("".join(f'[{name} "{name}"]' for name in names) + " 1. e4 *")
    tags, losses = with_losses(pgn_tags, game)
    assert {old: tags[new] for old, new in names.items()} == {old: old for old in names}
    assert len(losses) == 5
    assert read_back(game).board_fen() == E4
    assert '[a.b "a.b"]' in dumps(game)


def test_the_move_number_is_at_least_1():
    tags, losses = with_losses(pgn_tags, from_fen(f"{START} w - - 0 0"))
    assert tags["FEN"] == f"{START} w - - 0 1"
    assert len(losses) == 1


@pytest.mark.parametrize("fen", [f"{START} w HAha", f"{SHUFFLED} w KQkq", f"{SHUFFLED} w HFhf"])
@pytest.mark.parametrize("tags", [{}, {"Variant": "Standard"}])
def test_chess960_castling_rights_get_a_variant_tag(fen, tags):
    board = read_back(convert.updated(from_fen(fen), tags=tags))
    assert board.chess960
    assert board.castling_xfen() == "KQkq"


@pytest.mark.parametrize(
    "variant", ["", "?", "FromPosition", "Freestyle", "wild/fr", "wild/2", "Fischerandom", "chess "]
)
def test_a_variant_is_spelled_as_others_know_it(variant):
    assert read_back(from_pgn(f'[Variant "{variant}"][FEN "{START}"] *')).board_fen() == START


def test_a_fen_tag_that_came_with_the_game_does_not_outlive_its_state():
    game = from_pgn(f'[FEN "{E4} b KQkq e3 0 1"] *')
    edited = game.replace(convert.STATE, convert.State(convert.side_to_move(game), "Kk"))
    assert read_back(edited).fen() == f"{E4} b Kk - 0 1"


@pytest.mark.parametrize("seed", range(40))
def test_python_chess_gets_the_same_position(seed):
    chance = random.Random(seed)
    board = random_game(chance, chance.randrange(60))
    if seed % 2:
        board = chess.Board.from_chess960_pos(chance.randrange(960))
    game = loads(dumps(from_fen(board.fen(shredder=seed % 3 == 0, en_passant="fen"))))
    assert read_back(game).fen() == board.fen()
    assert to_fen(from_pgn(to_pgn(game))) == board.fen()
