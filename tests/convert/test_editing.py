"""Changing a puzzle's names, side to move, operations and tags."""

import io

import pytest
from long_names import grammar as long_names

import shakki_grammar as shakki
from shakki_grammar import Color, Date, UnwritableError, convert, dumps, loads, readable
from shakki_grammar.convert import (
    FULL_NAME,
    FullName,
    epd_operations,
    from_fen,
    from_pgn,
    full_names,
    pgn_tags,
    to_epd,
    to_fen,
    updated,
)
from shakki_grammar.course import ChunkIO

from ..support import BLACK, WHITE, chunk, record
from .test_convert import SHUFFLED, START, with_losses
from .test_real_files import ROOK

AINO = "Aino-Maija Virtanen"
EERO = "Eero-Pekka Korhonen"
PUZZLE = from_fen(f'{ROOK} w Q - 3 40 id "one"; bm Ra8#;', white=AINO, black=EERO)
GAME = from_pgn(
    f'[Event "{AINO} - {EERO}"][White "{AINO}"][Black "{EERO}"][Date "1972.??.??"]'
    f'[Annotator "{AINO}"][Opening "Open"][Termination "{AINO} won"] 1. e4 1-0'
)


@pytest.mark.parametrize("game", [PUZZLE, GAME, from_fen(f"{SHUFFLED} w KQkq")])
def test_what_is_read_can_be_given_back(game):
    white, black = full_names(game)
    again = updated(game, white=white, black=black, turn=convert.side_to_move(game))
    assert again == updated(game) == game
    again = updated(game, operations=epd_operations(game), tags=pgn_tags(game))
    assert to_epd(again) == to_epd(game)
    assert convert.to_pgn(again) == convert.to_pgn(game)


@pytest.mark.parametrize("name", ["Bo", "123456789", "Ten chars!", "ä" * 300])
def test_a_name_of_any_length(name):
    game = loads(dumps(updated(PUZZLE, black=name)))
    assert game == from_fen(f'{ROOK} w Q - 3 40 id "one"; bm Ra8#;', white=AINO, black=name)
    assert PUZZLE.replace(FULL_NAME, FullName(Color.BLACK, name)) == game
    assert PUZZLE.add(FULL_NAME, FullName(Color.BLACK, name)) == game


def test_a_grammar_with_long_names_needs_no_other_chunk():
    game = updated(shakki.Game.new("A", "B", ROOK, grammar=long_names), white=AINO)
    assert game.white.name == AINO
    assert len(game.tree.chunks) == 2


def test_the_players_can_change_sides():
    game = updated(GAME, white=EERO, black=AINO)
    assert pgn_tags(game) == pgn_tags(GAME) | {"White": EERO, "Black": AINO}


def test_a_new_turn_drops_what_was_true_only_of_the_old_one():
    assert with_losses(to_epd, updated(PUZZLE, turn="black"))[0] == (
        f'{ROOK} b Q - fmvn 40; hmvc 3; id "one";'
    )
    passed = from_fen("4k3/8/8/8/3pP3/8/8/4K3 b - e3")
    assert to_fen(updated(passed, turn=Color.WHITE)).endswith(" w - - 0 1")
    both = updated(PUZZLE, turn=Color.BLACK, operations={"bm": ("h6",)})
    assert epd_operations(both)["bm"] == ("h6",)


@pytest.mark.parametrize(
    "operations",
    [
        {},
        {"bm": ("Ra8#", "Ra7"), "noop": (), "ce": ("+15",)},
        {"id": ("x",), "c0": ('a; "b" C:\\', ""), "own": ("two words", START, "ä" * 300)},
        {"hmvc": ("7",), "fmvn": ("9",)},
    ],
)
def test_operations_replace_the_old_ones(operations):
    game = loads(dumps(updated(from_fen(f"{ROOK} w - - bm Ke2; dm 1;"), operations=operations)))
    assert epd_operations(game) == epd_operations(from_fen(to_epd(game))) == operations


def test_the_counters_are_the_state_of_play():
    assert to_fen(updated(PUZZLE, operations={"fmvn": ("9",)})) == f"{ROOK} w Q - 3 9"


def test_new_operations_do_not_bring_back_what_a_move_made_false():
    moved = GAME.move("h8", "h6")
    game = updated(moved, operations={"bm": ("e5",)})
    assert epd_operations(game) == {"bm": ("e5",)}
    assert pgn_tags(game) == pgn_tags(moved)
    assert pgn_tags(game)["Result"] == "*"
    assert game.find(convert.STATE).castling == "KQq"
    assert epd_operations(game.move("a7", "a6")) == {}


def test_tags_replace_the_old_ones():
    tags = pgn_tags(GAME) | {"Result": "0-1", "Date": "1980.05.??", "White": "Bo", "Note": 'a "b"'}
    del tags["Opening"], tags["Termination"]
    game = loads(dumps(updated(GAME, tags=tags)))
    assert pgn_tags(game) == tags | {"Event": f"Bo - {EERO}", "Annotator": "Bo"}
    assert game.white.name == "Bo"
    assert game.date == Date(1, 5, 1980)


def test_the_names_the_date_and_the_position_stay_if_the_tags_lack_them():
    found = pgn_tags(updated(GAME, tags={"site": "Turku"}))
    assert found["Site"] == "Turku"
    assert found["Event"] == "?"
    for name in "White", "Black", "Date", "FEN":
        assert found[name] == pgn_tags(GAME)[name]


def test_only_a_new_value_may_keep_the_old_name():
    puzzle = updated(GAME, operations={"id": (AINO,)})
    tags = pgn_tags(puzzle) | {"FormerName": AINO}
    operations = epd_operations(puzzle) | {"c0": (AINO,)}
    game = updated(puzzle, white="Bo", tags=tags, operations=operations)
    assert [name for name, value in pgn_tags(game).items() if AINO in value] == ["FormerName"]
    assert epd_operations(game) == {"c0": (AINO,), "id": ("Bo",)}


def test_a_question_mark_is_no_name_and_no_date():
    game = updated(GAME, tags={"Black": "?", "Date": "????.??.??"})
    assert full_names(game) == (AINO, "Black")
    assert game.date == Date(1, 1, 1970)
    assert "+DT" not in dumps(game)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"white": ""}, UnwritableError, "name"),
        ({"white": 5}, TypeError, "a player's name"),
        ({"turn": "w"}, ValueError, "choose from"),
        ({"operations": {"bm": "Ra8#"}}, TypeError, "a tuple of operands"),
        ({"operations": {"dm": (1,)}}, TypeError, "a str for each operand"),
        ({"operations": {"b m": ()}}, UnwritableError, "valid name for an EPD"),
        ({"operations": {"hmvc": ("x",)}}, UnwritableError, "one number"),
        ({"operations": {"c0": ("a\nb",)}}, UnwritableError, "line break"),
        ({"tags": {"Round": 1}}, TypeError, "a str as the value"),
        ({"tags": {"Pää": "x"}}, UnwritableError, "valid name for a PGN"),
        ({"tags": {"Variant": "Atomic"}}, UnwritableError, "only standard chess"),
        ({"tags": {"FEN": START}}, ValueError, "cannot change it"),
        ({"tags": {"White": "A"}, "white": "B"}, ValueError, "two different"),
    ],
)
def test_a_mistake_is_reported(arguments, error, message):
    with pytest.raises(error, match=message):
        updated(GAME, **arguments)


@pytest.mark.parametrize("name", ["Bo", "Aino-Maij"])
@pytest.mark.parametrize(
    "game",
    [
        GAME.add_comment(f"{'long ' * 17}{AINO} resigned"),
        updated(PUZZLE, operations={"id": (f"{AINO}, 1972",), "player": (AINO,)}),
        PUZZLE.add_comment("by Aino-Maija \r\n  Virtanen"),
        from_fen(f"{ROOK} w - - id {AINO} 1972;", white=AINO, black=EERO),
        readable.loads(readable.dumps(PUZZLE) + f"\n#Hall\nSeat : {AINO}\n"),
    ],
)
def test_a_rename_leaves_no_copy_of_the_full_name(game, name):
    renamed = loads(dumps(game)).rename("white", name)
    assert full_names(renamed) == (name, EERO)
    assert "Virtanen" in readable.dumps(game)
    assert "Virtanen" not in readable.dumps(renamed)


def test_a_rename_removes_a_full_name_that_was_stale_already():
    game = loads(record(chunk("+NM", f"w{AINO}"), WHITE, BLACK))
    assert "+NM" not in dumps(game.rename("white", "Bo"))


def test_a_rename_changes_no_other_words():
    text = (
        '[White "Alekhine"][Black "Alekhine, B"][Event "Alekhine - Alekhine, B"][Site "Alekhines"]'
        '[Opening "Alekhine Defense"] {Alekhine wins} *'
    )
    game = from_pgn(text).rename("white", "Bo")
    assert pgn_tags(game) == pgn_tags(from_pgn(text)) | {"White": "Bo", "Event": "Bo - Alekhine, B"}
    assert game.comments == ("Alekhine wins",)
    for name in "White", "A", "1500", "Unknown", "   ":
        game = from_fen(f'{ROOK} w - - c0 "A win for White,   1500, Unknown";', white=name)
        assert to_epd(game.rename("white", "Bo")) == to_epd(game)


def test_a_rename_needs_a_bad_chunk_only_if_the_name_is_in_it():
    game = loads(record(WHITE, BLACK, chunk("+PT", "Lauri")))
    assert game.rename("black", "Bo").black.name == "Bo"
    with pytest.raises(UnwritableError, match="does not parse"):
        game.rename("white", "Bo")


def test_the_course_classes_keep_a_full_name_unless_it_is_changed():
    def saved(game):
        output = io.StringIO()
        ChunkIO().save_game(game, output)
        return loads(output.getvalue())

    game = ChunkIO().load_game(io.StringIO(dumps(PUZZLE)))
    assert saved(game) == PUZZLE
    game.white.name = "Bo"
    assert full_names(saved(game)) == ("Bo", EERO)
