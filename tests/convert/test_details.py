"""The data that is stored with a position (results, tags and operations), and its spelling."""

import io
import pickle

import pytest

import shakki_grammar as shakki
from shakki_grammar import Date, convert, dumps, loads
from shakki_grammar.convert import from_fen, from_pgn, pgn_tags, to_epd, to_fen, to_pgn

from ..support import SHORT
from .test_convert import E4, START, read, rejection, with_losses
from .test_real_files import ROOK, after


def notes_with_a_place(text):
    _, losses = with_losses(from_pgn, text)
    return [loss for loss in losses if loss.startswith("<")]


@pytest.mark.parametrize(
    ("spellings", "standard"),
    [
        ("1-0|1:0|1 - 0|1–0|1-O|+:-", "1-0"),
        ("0-1|0:1|0 - 1|O-1|-:+", "0-1"),
        ("1/2-1/2|½-½|½:½|0.5-0.5|0,5:0,5|1/2|=-=", "1/2-1/2"),
    ],
)
def test_each_spelling_of_a_result(spellings, standard):
    for spelling in spellings.split("|"):
        assert read(f"1. e4 {spelling}\n1. d4 *", "pgn") == [E4, after("d4")]
        for text in f"1. e4 {spelling}", f'[Result "{spelling}"] 1. e4 *':
            assert to_pgn(from_pgn(text)).endswith(f"\n{standard}\n")
            assert pgn_tags(from_pgn(text))["Result"] == standard


@pytest.mark.parametrize("tag", ["", '[Result "?"]', '[Result ""]', '[Result "*"]'])
def test_the_marker_fills_in_for_a_tag_that_says_nothing(tag):
    assert pgn_tags(from_pgn(f"{tag} 1. e4 e51-0"))["Result"] == "1-0"
    assert notes_with_a_place(f"{tag} 1. e4 1-0") == []


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (
            '[Result "0-1"]\n1. e4 1-0',
            "2:7: the Result tag says '0-1', but the moves end in '1-0'; '0-1' is kept",
        ),
        (
            '[Result "won"]\n1. e4 1-0',
            "2:7: the Result tag says 'won', but the moves end in '1-0'; '1-0' is kept",
        ),
        (
            "1. e4 {a e3 {b} c5 *",
            "1:7: a comment has a { in it; if its } is missing, moves are lost",
        ),
        (
            "1. e4 ; good 1... e5 2. Nf3 Nc6\n*",
            "1:7: the moves at the end of this comment are not played",
        ),
        (
            "1. e4 f6 2. Qh5# 1-0",
            "1:13: this move is not checkmate, so moves may be missing",
        ),
        (
            "1. f3 e5 2. g4 Qh4# 1-0",
            "1:16: this is checkmate, but the result is not 0-1",
        ),
        (
            "1. e4 e5 2. 1-0",
            "1:10: this number has no move after it, so one may be missing",
        ),
        (
            '[plycount "3"]\n1. e4 e5 1-0',
            "1:12: the game has fewer half-moves than its PlyCount tag says",
        ),
        (
            f'[FEN "{START} w - - 0 7"]\n9. e3 *',
            "2:4: the FEN tag is at move 7, so moves may be missing before this one",
        ),
        (
            "1. Nf3 N c6 *",
            "1:8: this N is read as an annotation (novelty), not as a knight",
        ),
        (
            f'[FEN "{START}"]\n... e3 *',
            "2:5: this move is numbered as black's, but is played as white's",
        ),
        (
            f'[FEN "{START} b"]\n1. -- e3 *',
            "2:4: this null move is played as black's, so white moves next",
        ),
    ],
)
def test_an_ambiguity_is_reported_with_its_location(text, note):
    assert notes_with_a_place(text) == [f"<text>:{note}"]
    for game in from_pgn(text), *convert.iter_games(io.StringIO(text), "pgn"):
        assert [f"{each.location}: {each.message}" for each in game.warnings] == [f"<text>:{note}"]


def test_a_game_with_no_result_may_be_truncated():
    (note,) = from_pgn("1. e4 e5").warnings
    assert "truncated" in note.message
    assert from_pgn("1. e4 e5 *").warnings == from_pgn("1. e4 e5", at=1).warnings == ()


def test_a_command_prints_each_ambiguity_once(cli):
    run = cli("convert", "-", "--to", "fen", stdin='[Result "0-1"] 1. e4 1-0\n1. d4\n1. c4\n')
    assert run.status == 0
    assert run.err.count("the Result tag says") == run.err.count("truncated") == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. e4 -- 2. d4 *", [after("e4 -- d4")]),
        ("1. e4\n1. e5 2. Nf3 *", [after("e4 e5 Nf3")]),
        ("My best game\n1. e4 *", [("bad-pgn", 1), E4]),
        ('[Eve\n[Event "b"] 1. e4 *', [("bad-pgn", 1), E4]),
        ('[Event "a"] 1. e4 e5\n[2. d4]\n[Event "b"] 1. e4 *', [("bad-pgn", 2), E4]),
        ("e4 e5\n\nd4 d5", [("bad-pgn", 1)]),
        ('[Event "a"]\n[Result "*"]\n[Event "a"]\n\n1. e4 *', [E4]),
        ('[Event "a"]\n1. e4\n[Result "1-0"]\n', [E4, ("bad-pgn", 3)]),
        ('[FEN "4k3/8/8/8/8/8/8/R3K2R w KQ"]\n1. 0-0-\n0 *', [("bad-pgn", 3)]),
        ('[Event "a"]\n1. e4 e5\n(1-0)\n1. d4 d5\n(0-1)', [after("e4 e5"), after("d4 d5")]),
        ("1. e4 (1-0) e5 (1-0)\n2. d4 (1-0) 1-0", [after("e4 e5 d4")]),
        (f'[FEN "{ROOK}"\n[Event "a"]\n1. a3 *', [("bad-pgn", 1)]),
        ("1. e4 e5 2. N f3 *", [("bad-move", 1)]),
        ("1. e4 1-0.\n1. e4 1-0 (on time)\n1. e4 *", [E4] * 3),
    ],
)
def test_odd_games(text, expected):
    assert read(text, "pgn") == expected


@pytest.mark.parametrize("more", ["", " {resigns}\n"])
def test_a_result_in_brackets(more):
    assert pgn_tags(from_pgn(f"1. e4 e5 (1-0){more}"))["Result"] == "1-0"


@pytest.mark.parametrize(
    ("between", "comments"),
    [
        (" {a}\n", [("a",), ("z",)]),
        ("\n{a}\n\n", [("a",), ("z",)]),
        ("\n{a}\n", [(), ("a", "z")]),
        (" {a}\n\n; b\n{c}\n\n", [("a",), ("b", "c", "z")]),
    ],
)
def test_a_comment_between_games_goes_to_the_nearer(between, comments):
    text = f'[FEN "{ROOK}"] *{between}[FEN "{START}"] *\n\n{{z}}\n'
    assert [game.comments for game in convert.iter_games(io.StringIO(text), "pgn")] == comments


def test_a_promotion_needs_its_piece():
    error = rejection(from_pgn, '[FEN "4k3/P7/8/8/8/8/8/4K3"] 1. a8 *')
    assert error.message == "'a8' does not say what the pawn is promoted to"


@pytest.mark.parametrize("between", ["", " "])
def test_a_missing_semicolon_does_not_hide_the_next_position(between):
    line = f"{ROOK} w - - bm Ra8#{between}{START} w - - bm e4;"
    assert rejection(from_fen, line).code == "bad-operation"


def test_a_variant_is_named_before_its_moves():
    error = rejection(from_pgn, '[Variant "Crazyhouse"] 1. e4 B@b6 *')
    assert error.message == "only standard chess and Chess960 can be converted"


def test_tags_and_operations_are_written_in_ascii_order():
    game = from_pgn('[b "1"][WhiteElo "2"][ECO "3"][Annotator "4"][Round "5"] *')
    names = [line[1:].split()[0] for line in to_pgn(game).splitlines()[7:-2]]
    assert names == ["Annotator", "ECO", "FEN", "SetUp", "WhiteElo", "b"]
    line = to_epd(from_fen(f'{ROOK} w - - 3 9 id "x"; bm Ra8#; D1 20;'))
    assert line == f'{ROOK} w - - D1 20; bm Ra8#; fmvn 9; hmvc 3; id "x";'


@pytest.mark.parametrize(
    ("given", "written"),
    [("2001-7-5", "2001.07.05"), ("2001/7", "2001.07.??"), ("1972", "1972.??.??"), ("May", "May")],
)
def test_dates_are_written_as_the_standard_spells_them(given, written):
    assert f'[Date "{written}"]' in to_pgn(from_pgn(f'[Date "{given}"] *'))


def test_castling_letters_are_written_in_order():
    game = from_fen(f"{START} w qkQK")
    assert to_fen(game) == f"{START} w KQkq - 0 1"
    assert to_epd(game) == f"{START} w KQkq -"


@pytest.mark.parametrize("control", ["\x1b", "\t", "\0", "\x7f", "\x85", "\u2028"])
def test_no_control_character_is_written(control):
    with_operations = from_fen(f'{ROOK} w - - id "a{control}b";')
    with_tags = from_pgn(f'[White "a{control}b"][Site "a{control}b"] {{a{control}b}} *')
    for write, game, count in (to_epd, with_operations, 1), (to_pgn, with_tags, 3):
        text, losses = with_losses(write, game)
        assert text.count("a b") == count
        assert control not in text
        assert "control characters" in losses[-1]


def test_a_control_character_leaves_no_gap_at_the_end_of_an_operation():
    assert to_epd(from_fen(f"{ROOK} w - - id a\x01; c0 \x01;")) == f"{ROOK} w - - c0; id a;"


def test_a_truncated_tag_is_marked_inside_the_text():
    assert rejection(from_pgn, "[F").span == shakki.Span(2, 2)


def test_a_puzzle_is_read_from_python():
    line = f'{ROOK} b - - bm Kf8 h6; id "a; \\"b\\""; noop; c0 "C:\\games\\"; hmvc +3;'
    puzzle = loads(dumps(from_fen(line)))
    assert convert.side_to_move(puzzle) is shakki.Color.BLACK
    assert convert.epd_operations(puzzle) == {
        "bm": ("Kf8", "h6"),
        "c0": ("C:\\games\\",),
        "hmvc": ("3",),
        "id": ('a; "b"',),
        "noop": (),
    }
    assert convert.epd_operations(from_fen(to_epd(puzzle))) == convert.epd_operations(puzzle)
    assert pgn_tags(loads(dumps(from_pgn('[TimeControl "5 \\"+3"] *'))))["TimeControl"] == '5 "+3'


def test_a_plain_record_has_white_to_move_and_no_operations():
    game = loads(SHORT)
    assert convert.side_to_move(game) == shakki.Color.WHITE
    assert convert.epd_operations(game) == {}
    for function in convert.side_to_move, convert.epd_operations, pgn_tags:
        with pytest.raises(TypeError):
            function(SHORT)


def test_an_error_after_a_zero_width_space_is_marked_where_it_is():
    assert rejection(from_fen, f"\u200b{ROOK}\u200b x").location.marked == "x"


@pytest.mark.parametrize(
    ("format", "good", "bad"),
    [
        ("pgn", '[Event "a"]\n\n1. e4 *', '[Event "b"]\n\n1. e4 e4 {so} 1-0'),
        ("fen", START, f"{ROOK} x - -"),
        ("shakki", SHORT, SHORT.replace("Ka4", "Ha4")),
    ],
)
def test_a_bad_record_can_be_set_aside(format, good, bad):
    errors = []
    file = io.StringIO(f"{good}\n{bad}\n{good}\n")
    assert len(list(convert.iter_games(file, format, on_error=errors.append))) == 2
    assert [error.text.strip() for error in errors] == [bad]
    assert pickle.loads(pickle.dumps(errors[0])).text == errors[0].text


def test_dates_sort():
    in_order = [Date(31, 12, 1999), Date(2, 1, 2000), Date(31, 2, 2000), Date(1, 3, 2000)]
    assert sorted([*in_order[2:], *in_order[:2]]) == in_order
    assert in_order[0] <= in_order[0] < in_order[1]
    with pytest.raises(TypeError):
        sorted([in_order[0], "2000-01-01"])


@pytest.mark.parametrize(
    ("tag", "marker", "kept"), [("1-0", "0-1", "0-1"), ("0-1", "1-0", "0-1"), ("1-0", "1/2", "1-0")]
)
def test_a_checkmate_decides_between_two_results(tag, marker, kept):
    game = from_pgn(f'[Result "{tag}"] 1. f3 e5 2. g4 Qh4# {marker}')
    assert pgn_tags(game)["Result"] == kept


@pytest.mark.parametrize(("date", "has_a_note"), [("25.12.2001", True), ("1885.??.??", False)])
def test_show_does_not_make_up_a_date(cli, date, has_a_note):
    run = cli("show", "-", stdin=f'[Date "{date}"] 1. e4 *')
    assert f"Date:    {date}\n" in run.out
    assert ("stored only as text" in run.err) == has_a_note


def test_show_says_when_the_date_is_unknown(cli):
    assert "Date:    unknown" in cli("show", "-", stdin="1. e4 *").out


def test_a_new_date_replaces_a_partly_unknown_one():
    game = from_pgn('[Date "1858.??.??"] 1. e4 *')
    assert pgn_tags(game.with_date(game.date))["Date"] == "1858.01.01"
