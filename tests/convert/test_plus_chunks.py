"""A + chunk is found whether or not the game was loaded, and a bad one is never guessed at."""

import pickle
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import clock
import pytest

import shakki_grammar as shakki
from shakki_grammar import ChunkType, CorruptedChessFileError, convert, dumps, loads, readable
from shakki_grammar.combinators import regex
from shakki_grammar.convert import FullName, State
from shakki_grammar.convert.format import ignore
from shakki_grammar.convert.registry import load_format
from shakki_grammar.plus_chunks import GivenDate, GivenFor, Operations, Tags

from ..support import BLACK, HEADER, PLACEMENT, SHORT, WHITE, chunk, record

BAD_STATE = record(BLACK, WHITE, "+ST09b - - 0 x")
# The bad character of each is its x. The last one is needed, since no rook is on h1.
NEEDED_BY = {
    "+ST09b - - 0 x": "fen epd pgn html",
    "+NM05xAino": "pgn svg html",
    "+OP02wx": "epd",
    "+PT02wx": "pgn",
    "+DT01x": "pgn",
    "+ST09w K - 0 1+GV01x": "fen epd pgn html",
}


@pytest.mark.parametrize("bad", NEEDED_BY)
@pytest.mark.parametrize("format", ["fen", "epd", "pgn", "svg", "html"])
def test_a_bad_chunk_is_an_error_exactly_where_it_is_needed(cli, bad, format):
    text = record(BLACK, WHITE, bad)
    run = cli("convert", "-", "--to", format, stdin=f"\n{text}")
    is_needed = format in NEEDED_BY[bad].split()
    assert run.status == (1 if is_needed else 0)
    assert (run.out == "") == is_needed
    assert run.err.startswith("error[bad-chunk]" if is_needed else "warning[bad-chunk]")
    assert run.err.count("bad-chunk") == 1
    assert f"<stdin>:2:{text.index('x') + 1}\n" in run.err


def test_the_other_records_go_through(cli):
    run = cli("convert", "-", "--to", "fen", stdin=f"{SHORT}\n{BAD_STATE}\n{SHORT}")
    assert run.status == 1
    assert run.out == f"{PLACEMENT} w - - 0 1\n" * 2
    assert (
        "error[bad-chunk]: expected a number, but found 'x'\n"
        " --> <stdin>:2:70\n"
        "  | ...ST09b - - 0 xEND00\n"
        "  |                ^\n"
        "  = help: correct this +ST chunk or remove it; valid data looks like b KQkq - 3 40\n"
    ) in run.err


@pytest.mark.parametrize("command", ["show", "convert --to fen"])
@pytest.mark.parametrize("write", [dumps, readable.dumps, convert.to_json])
def test_the_error_is_on_its_line_in_every_format(cli, command, write):
    text = "\n\n" + write(loads(BAD_STATE))
    line = text[: text.index("b - - 0 x")].count("\n") + 1
    run = cli(*command.split(), "-", stdin=text)
    assert (run.status, run.out) == (1, "")
    assert run.err.startswith("error[bad-chunk]: expected a number, but found 'x'\n")
    assert f" --> <stdin>:{line}:" in run.err


def test_the_error_is_not_lost_among_too_many_warnings(cli):
    text = record(BLACK, WHITE, "+GV01x" * 101, "+ST09b - - 0 x")
    run = cli("convert", "-", "--to", "fen", stdin=text)
    assert (run.status, run.out) == (1, "")
    assert "error[bad-chunk]: expected a number" in run.err


@pytest.mark.parametrize(
    ("function", "bad"),
    [
        (convert.to_fen, "+ST09b - - 0 x"),
        (convert.to_epd, "+ST09b - - 0 x"),
        (convert.to_pgn, "+ST09b - - 0 x"),
        (convert.to_chess, "+ST09b - - 0 x"),
        (convert.side_to_move, "+ST09b - - 0 x"),
        (lambda game: game.find(State), "+ST09b - - 0 x"),
        (convert.full_names, "+NM05xAino"),
        (convert.epd_operations, "+OP02wx"),
        (convert.pgn_tags, "+PT02wx"),
        (convert.pgn_tags, "+DT01x"),
    ],
)
def test_a_function_that_needs_a_bad_chunk_raises(function, bad):
    text = record(BLACK, WHITE, bad)
    game = loads(text, strict=True)
    with pytest.raises(CorruptedChessFileError) as raised:
        function(game)
    (error,) = raised.value.diagnostics
    assert (error.code, error.span.start) == ("bad-chunk", text.index("x"))


@pytest.mark.parametrize("format", ["shakki", "chess", "json", "readable"])
def test_bad_chunks_are_copied_unchanged(cli, format):
    text = record(BLACK, WHITE, *NEEDED_BY)
    there = cli("convert", "-", "--to", format, stdin=text)
    back = cli("convert", "-", "--to", "shakki", stdin=there.out)
    assert (there.status, back.status) == (0, 0)
    assert back.out == f"{text}\n"
    assert cli("convert", "-", "--to", format, "--strict", stdin=text).status == 1


def new_and_loaded(game):
    loaded = loads(dumps(game))
    return [
        game,
        loaded,
        pickle.loads(pickle.dumps(loaded)),
        convert.from_json(convert.to_json(game)),
        readable.loads(readable.dumps(game)),
    ]


EPD = convert.from_fen(f'{PLACEMENT} b - - bm Ka5; c0 "{"a" * 200}";', white="Aino-Maija")
PGN = convert.from_pgn('[Site "Turku"] [Date "1972.??.??"] *')


@pytest.mark.parametrize(
    ("made", "value"),
    [
        (EPD, State(shakki.Color.BLACK)),
        (EPD, FullName(shakki.Color.WHITE, "Aino-Maija")),
        (EPD, GivenFor(PLACEMENT)),
        (EPD, Operations(shakki.Color.BLACK, (("bm", "Ka5"), ("c0", f'"{"a" * 200}"')))),
        (PGN, Tags(shakki.Color.WHITE, (("Site", "Turku"),))),
        (PGN, GivenDate(shakki.Date(1, 1, 1972), "1972.??.??")),
    ],
)
def test_a_class_finds_and_removes_the_same_after_a_load(made, value):
    kind = type(value)
    for game in new_and_loaded(made):
        assert game.find(kind) == value
        assert game.find_all(kind) == (value,)
        assert game.without(kind) == made.without(kind) != made
        assert game.without(kind).find(kind) is None


def test_several_classes_are_found_in_the_records_order():
    for game in new_and_loaded(EPD):
        for kinds in State | shakki.Player | FullName, (State, shakki.Player, FullName):
            found = [type(value) for value in game.find_all(kinds)]
            assert found == [FullName, shakki.Player, shakki.Player, State]


def test_the_joint_of_a_long_comment_is_not_a_value():
    for game in new_and_loaded(loads(SHORT).add_comment("word " * 30)):
        assert game.find_all(str) == ()
        assert game.without(str) == game


def test_a_bad_chunk_can_be_removed_and_does_not_disturb_other_classes():
    @runtime_checkable
    class Named(Protocol):
        name: str

    game = loads(BAD_STATE)
    assert dumps(game.without(State)) == SHORT
    assert game.find(FullName) is None
    assert game.find(Named) == game.black


def test_a_users_own_meaning_of_a_tag_wins():
    @dataclass(frozen=True)
    class Words:
        text: str

    grammar = shakki.SHAKKI.with_chunk(ChunkType("+ST", Words, regex(".*").map(Words)))
    game = loads(BAD_STATE, grammar=grammar)
    assert game.find(Words) == Words("b - - 0 x")
    assert game.find(State) is None
    assert game.without(State) == game


def test_two_long_values_stay_apart_when_the_chunk_between_them_is_removed():
    full = chunk("+OP", f"w id {'a' * 93};")
    game = loads(f"{HEADER}{BLACK}{WHITE}{full}XYZ00{chunk('+OP', 'w c0 b;')}END00")
    assert len(game.find_all(Operations)) == 2
    assert game.without("XYZ").find_all(Operations) == game.find_all(Operations)


@pytest.mark.parametrize("format", ["shakki", "json"])
def test_nothing_is_written_that_the_games_grammar_would_reject(format):
    game = loads(record(BLACK, WHITE, "CLK0803000280"), grammar=clock.grammar)
    with pytest.raises(shakki.UnwritableError):
        load_format(format).write(game.add(clock.CLOCK, clock.Clock(1, 2)), on_loss=ignore)
