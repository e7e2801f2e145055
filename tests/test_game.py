import copy
import dataclasses
import datetime
import pickle

import pytest

import shakki_grammar as shakki
from shakki_grammar import Color, Date, Game, UnwritableError, create_piece, dumps, loads

from .support import BLACK, ENGLISH, PLACEMENT, REMATCH, SHORT, WHITE, chunk, record

QUEEN = create_piece("queen", "white")
GAME = loads(record("XYZ02ab", BLACK, "CMT02hi", WHITE))


def test_what_a_game_shows():
    game = loads(REMATCH)
    assert game.white.name == "Lauri"
    assert game.version == 12
    assert game.date.to_date() == datetime.date(2001, 7, 5)
    assert game.comments == ("Laurin revanssipeli, hyvin huonosti on taas menossa...",)
    assert game.white.pieces == {
        "d3": create_piece("king", "white"),
        "f1": create_piece("knight", "white"),
    }
    assert repr(game) == f"<Game 'Lauri' against 'Marko', 2001-07-05, {PLACEMENT}>"
    with pytest.raises(KeyError):
        game.board["h8"]


def test_values_are_immutable_hashable_and_picklable():
    game = loads(REMATCH.replace("0507", "3102"))
    for value in (
        game,
        game.tree,
        game.board,
        game.white,
        game.tree.chunks[0],
        game.warnings[0],
        QUEEN,
    ):
        for twin in pickle.loads(pickle.dumps(value)), copy.deepcopy(value):
            assert twin == value
            assert hash(twin) == hash(value)
            assert str(twin) == str(value)
    for mapping in game.board, game.white.pieces:
        with pytest.raises(TypeError):
            mapping["a1"] = QUEEN
    with pytest.raises(dataclasses.FrozenInstanceError):
        game.white = game.black


def test_games_are_equal_when_they_are_written_the_same():
    assert loads(SHORT) == loads(f" {SHORT} junk")
    assert loads(SHORT) != loads(record(WHITE, BLACK))
    assert loads(SHORT) != loads(ENGLISH, grammar=shakki.CHESS)


def test_new():
    expected = "SHAKKI0705070987PLR09V4AinoDa1PLR06M4EeroEND00"
    assert (
        dumps(Game.new("Aino", "Eero", "8/8/8/8/8/8/8/Q7", date=Date(5, 7, 987), version=7))
        == expected
    )
    assert (
        dumps(Game.new("Aino", "Eero", {"a1": QUEEN}, date=datetime.date(987, 7, 5), version=7))
        == expected
    )
    before = datetime.date.today()
    game = Game.new("A", "B", grammar=shakki.CHESS)
    assert game.board == shakki.ChessBoard()
    assert dumps(game)[:8] == "CHESS012"
    assert before <= game.date.to_date() <= datetime.date.today()
    assert not Game.new("A", "B", {}).board


@pytest.mark.parametrize("placement", ["", "8/8", f"{PLACEMENT} w - - 0 1", "9/8/8/8/8/8/8/8"])
def test_a_bad_placement(placement):
    with pytest.raises(shakki.FormatError, match="bad-placement"):
        Game.new("A", "B", placement)


@pytest.mark.parametrize(
    ("edited", "black", "white", "more"),
    [
        (GAME.put("h8", QUEEN), BLACK, "PLR16V5LauriKd3Rf1Dh8", ""),
        (GAME.put("b3", QUEEN, replace=True), "PLR15M5MarkoKa4Ta6c3", "PLR16V5LauriKd3Rf1Db3", ""),
        (GAME.move("b3", "b2"), "PLR17M5MarkoKa4b2Ta6c3", WHITE, ""),
        (GAME.move("b3", "b3"), BLACK, WHITE, ""),
        (GAME.move("d3", "c3", replace=True), "PLR15M5MarkoKa4b3Ta6", "PLR13V5LauriKc3Rf1", ""),
        (GAME.remove("a6"), "PLR14M5MarkoKa4b3c3", WHITE, ""),
        (GAME.rename("WHITE", "李明"), BLACK, "PLR10V2李明Kd3Rf1", ""),
        (GAME.rename(Color.BLACK, "123456789"), "PLR21M9123456789Ka4b3Ta6c3", WHITE, ""),
        (GAME.add_comment("x" * 99), BLACK, WHITE, "CMT99" + "x" * 99),
    ],
)
def test_an_edit_changes_nothing_else(edited, black, white, more):
    assert dumps(edited) == record("XYZ02ab", black, "CMT02hi", white, more)
    again = loads(dumps(edited))
    assert edited.board == again.board
    assert edited.tree.span == again.tree.span
    assert [chunk.span for chunk in edited.tree.chunks] == [
        chunk.span for chunk in again.tree.chunks
    ]


def test_a_date_can_be_impossible_or_at_its_limits():
    assert [warning.code for warning in GAME.with_date(Date(31, 2, 2001)).warnings] == [
        "impossible-date"
    ]
    assert dumps(GAME.with_date(Date(1, 1, 0))).startswith("SHAKKI1201010000")
    assert dumps(Game.new("A", "B", date=Date(31, 12, 9999), version=0)).startswith(
        "SHAKKI0031129999"
    )


PLR = shakki.Grammar.of(GAME.tree.dialect).chunk_types["PLR"]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (
            lambda: GAME.rename("white", "1234567890"),
            "a name must be text of 1 to 9 characters, not '1234567890'",
        ),
        (lambda: GAME.rename("white", ""), "a name must be text of 1 to 9 characters, not ''"),
        (
            lambda: GAME.rename("white", None),
            "a name must be text of 1 to 9 characters, not None",
        ),
        (
            lambda: GAME.add_comment("\ud800"),
            "'\\ud800' has a lone surrogate, which cannot be saved in a file",
        ),
        (lambda: GAME.put("i1", QUEEN), "'i1' is not a square from a1 to h8"),
        (lambda: GAME.move("a4", "a9"), "'a9' is not a square from a1 to h8"),
        (lambda: GAME.put("a4", QUEEN), "a4 is taken by a king; pass replace=True"),
        (lambda: GAME.move("d3", "c3"), "c3 is taken by a pawn; pass replace=True"),
        (
            lambda: GAME.put("a1", create_piece("draught", "white")),
            "a draught is not a chess piece",
        ),
        (
            lambda: Game.new("A", "B", {"a1": create_piece("draught-king", "black")}),
            "a draught-king is not a chess piece",
        ),
        (
            lambda: Game.new("A", "B", "QQQQQQQQ/" * 7 + "8"),
            "a chunk holds at most 99 characters, and this PLR chunk needs 171",
        ),
        (
            lambda: Game.new("A", "B", version=100),
            "the version must be a whole number from 0 to 99, not 100",
        ),
        (
            lambda: Game.new("A", "B", version=1.0),
            "the version must be a whole number from 0 to 99, not 1.0",
        ),
        (
            lambda: GAME.with_date(Date(32, 1, 1)),
            "the day must be a whole number from 1 to 31, not 32",
        ),
        (
            lambda: GAME.with_date(Date(1, 0, 1)),
            "the month must be a whole number from 1 to 12, not 0",
        ),
        (
            lambda: GAME.with_date(Date(1, 1, -1)),
            "the year must be a whole number from 0 to 9999, not -1",
        ),
        (lambda: GAME.add(PLR, GAME.white), "this game already has its two players"),
        (
            lambda: PLR.chunk(shakki.Player(Color.BLACK, "A", (("a1", QUEEN),))),
            "the black player cannot have a white piece",
        ),
    ],
)
def test_what_the_format_cannot_hold_is_rejected_immediately(edit, message):
    with pytest.raises(UnwritableError) as caught:
        edit()
    assert str(caught.value) == message


def test_invalid_arguments():
    for edit in (lambda: GAME.remove("h8"), lambda: GAME.move("h8", "h7")):
        with pytest.raises(KeyError):
            edit()
    with pytest.raises(TypeError, match="create_piece"):
        GAME.put("h8", "Q")


def test_a_record_cannot_be_built_past_the_limit():
    def build(last):
        chunks = [
            loads(record(BLACK, WHITE, chunk("CMT", "x" * size))).tree.chunks[2]
            for size in (95, last)
        ]
        return shakki.SHAKKI.assemble(12, GAME.date, [chunks[0]] * 9999 + [chunks[1]])

    assert len(build(74).source) == 1_000_000
    with pytest.raises(
        UnwritableError,
        match=r"^a record holds at most 1,000,000 characters, and this one needs 1,000,001$",
    ):
        build(75)


def test_a_rook_stays_a_rook_in_the_other_dialect():
    english = loads(ENGLISH, grammar=shakki.CHESS)
    assert english.board.fen() == PLACEMENT
    assert dumps(english) == ENGLISH
    assert dumps(english, grammar=shakki.SHAKKI) == SHORT
    assert dumps(loads(SHORT), grammar=shakki.CHESS) == ENGLISH
    assert dumps(english.put("h8", QUEEN)).endswith("Nf1Qh8END00")
    with pytest.raises(UnwritableError, match="version"):
        dumps(loads(ENGLISH.replace("012", "100"), grammar=shakki.CHESS), grammar=shakki.SHAKKI)
