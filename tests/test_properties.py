import pytest
from hypothesis import given
from hypothesis import strategies as st

import shakki_grammar as shakki
from shakki_grammar import convert

from . import invariants
from .strategies import SNIPPETS, games, mutated, near_records
from .support import book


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


@given(near_records | st.text())
def test_any_text_loads_or_raises_our_error(text):
    invariants.shakki_bytes(text.encode())
    invariants.repair(text.encode())


SEEDS = invariants.seeds()


@pytest.mark.parametrize("invariant", SEEDS, ids=lambda invariant: invariant.__name__)
@given(data=st.data())
def test_every_reader_keeps_its_invariants(invariant, data):
    near = mutated(st.sampled_from(SEEDS[invariant]), [*SNIPPETS, *'{}[]()";,/*-\t\\'])
    invariant(data.draw(near.map(str.encode) | st.binary()))


@given(games(tags=st.sampled_from(["XYZ", "+AB"])), st.data())
def test_fix_never_writes_a_third_file(game, data):
    original = shakki.dumps(game)
    chunk = data.draw(st.sampled_from(game.tree.chunks))
    at = chunk.span.start + 3
    damaged = f"{original[:at]}{data.draw(st.integers(0, 99)):02}{original[at + 2 :]}"
    try:
        fixed = shakki.fix(damaged).text
    except shakki.CorruptedChessFileError:
        return
    assert fixed == original or (fixed == damaged and shakki.loads(damaged))


@pytest.mark.parametrize("name", ["openings", "endgames"])
def test_the_books_are_built_written_and_read_back(name):
    for line in book(name):
        placement = line.split()[0]
        assert (
            shakki.loads(shakki.dumps(shakki.Game.new("A", "B", placement))).board.fen()
            == placement
        )
