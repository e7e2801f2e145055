import random
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shakki_grammar as shakki
from shakki_grammar import convert
from shakki_grammar.combinators import rest
from shakki_grammar.pieces import SQUARES

from . import invariants
from .edits import outcome
from .strategies import SNIPPETS, games, mutated, near_records
from .support import book, record, share, slow


@given(games())
def test_a_game_is_written_and_read_back_equal(game):
    again = shakki.loads(shakki.dumps(game).encode())
    assert again == game
    assert hash(again) == hash(game)
    assert again.board == game.board
    assert again.white == game.white
    assert again.black == game.black
    assert [chunk.span for chunk in again.tree.chunks] == [chunk.span for chunk in game.tree.chunks]
    assert again.tree.span == game.tree.span
    assert again.tree.source == game.tree.source
    assert again.warnings == game.warnings


@given(games())
def test_json_and_the_english_dialect_lose_nothing(game):
    assert shakki.dumps(convert.from_json(convert.to_json(game))) == shakki.dumps(game)
    english = shakki.loads(shakki.dumps(game, grammar=shakki.CHESS), grammar=shakki.CHESS)
    assert english.board == game.board
    assert shakki.dumps(english, grammar=shakki.SHAKKI) == shakki.dumps(game)
    assert convert.from_json(convert.to_json(english)) == english


def test_any_text_loads_or_raises_our_error():
    loaded, fixed = [], []

    @given(near_records, st.text())
    def check(near_record, any_text):
        loaded.append(invariants.shakki_bytes(near_record.encode()))
        fixed.append(invariants.repair(near_record.encode()))
        invariants.shakki_bytes(any_text.encode())
        invariants.repair(any_text.encode())

    check()
    assert share(loaded, True) > 0.25
    assert share(fixed, True) > 0.25


SEEDS = invariants.seeds()


@pytest.mark.parametrize("invariant", SEEDS, ids=lambda invariant: invariant.__name__)
def test_every_reader_keeps_its_invariants(invariant):
    accepted = []

    @given(
        mutated(st.sampled_from(SEEDS[invariant]), [*SNIPPETS, *'{}[]()";,/*-\t\\']), st.binary()
    )
    def check(near_seed, any_bytes):
        accepted.append(invariant(near_seed.encode()))
        invariant(any_bytes)

    check()
    assert share(accepted, True) > 0.05


def record_of_odd_texts(chance):
    def text(most):
        parts = chance.choices([*" 0159MVKNä²李xyz.,", "a1", "Aino"], k=chance.randint(1, most))
        return "".join(parts)[:most]

    squares = chance.sample(sorted(SQUARES), chance.randint(0, 20))
    pieces = {square: chance.choice(list(shakki.ChessBoard().values())) for square in squares}
    game = shakki.Game.new(text(9), text(9), pieces, date=shakki.Date(5, 7, 2001))
    for tag in chance.choices(["CMT", "XYZ", "+AB"], k=chance.randint(0, 3)):
        game = game.add(shakki.ChunkType(tag, str, rest, str), text(40))
    return game


def test_fix_never_writes_a_wrong_repair():
    chance = random.Random(0)
    outcomes = []
    for _ in range(300):
        game = record_of_odd_texts(chance)
        original = shakki.dumps(game)
        chunk = chance.choice(game.tree.chunks)
        size = chance.choice([size for size in range(100) if size != len(chunk.data)])
        at = chunk.span.start + len(chunk.tag)
        outcomes.append(outcome(f"{original[:at]}{size:02}{original[at + 2 :]}", original))
    assert set(outcomes) <= {"restored", "declined", "still loads"}
    assert share(outcomes, "restored") > 0.75


@pytest.mark.parametrize(
    ("valid", "damaged"),
    [
        ("PLR06M1\nKa1", "PLR00M1\nKa1"),
        ("PLR08M6END000", "PLR00M6END000"),
        ("PLR03M1ACMT04CMT0", "PLR03M1ACMT66CMT0"),
        ("PLR03M1A+AB050ä 5N+AB07AinoM ²", "PLR03M1A+AB990ä 5N+AB07AinoM ²"),
    ],
)
def test_fix_never_writes_a_wrong_repair_where_data_and_structure_look_alike(valid, damaged):
    with suppress(shakki.CorruptedChessFileError):
        assert shakki.fix(record(damaged, "PLR03V1B")).text == record(valid, "PLR03V1B")


@pytest.mark.parametrize("name", ["openings", slow("endgames")])
def test_the_books_are_built_written_and_read_back(name):
    for line in book(name):
        placement = line.split()[0]
        assert (
            shakki.loads(shakki.dumps(shakki.Game.new("A", "B", placement))).board.fen()
            == placement
        )
