import io
import json
import sys

import chess
import chess.pgn
import chess.variant
import pytest

import shakki_grammar as shakki
from shakki_grammar import Date, FormatError, convert, dumps, loads
from shakki_grammar.convert import from_fen, from_json, from_pgn, to_fen, to_json, to_pgn

from ..support import BLACK, ENGLISH, PLACEMENT, REMATCH, ROOT, SHORT, WHITE, book, record, slow

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"
E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR"
SHUFFLED = "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR"


def with_losses(function, *arguments):
    losses = []
    return function(*arguments, on_loss=losses.append), losses


def rejection(function, text):
    with pytest.raises(FormatError) as raised:
        function(text)
    return raised.value.diagnostics[0]


def read(text, format=None):
    found = []

    def on_error(error):
        found.append((error.diagnostics[0].code, error.diagnostics[0].location.line))

    for game in convert.iter_games(io.BytesIO(text.encode()), format, on_error=on_error):
        found.append(game.board.fen())
    return found


@pytest.mark.parametrize("name", ["openings", slow("endgames")])
def test_the_books_round_trip(name):
    for line in book(name):
        game = loads(dumps(from_fen(line)), strict=True)
        assert with_losses(to_fen, game) == (line, [])
        assert {square: piece.letter for square, piece in game.board.items()} == {
            chess.square_name(square): piece.symbol()
            for square, piece in chess.Board(line).piece_map().items()
        }


@pytest.mark.parametrize(
    ("given", "state"),
    [
        ("", "w - - 0 1"),
        (" b", "b - - 0 1"),
        (" b KQkq e3\r\n", "b KQkq e3 0 1"),
        (" b Kq - 7", "b Kq - 7 1"),
        ("\tb  HAha -  007 0 ", "b HAha - 7 0"),
        (' w - - bm #3; id "a; \\"b";', "w - - 0 1"),
        (" w - - hmvc 12; c0 x; fmvn 34", "w - - 12 34"),
        (" w - - 1 2 ;D1 20 ;D2 400", "w - - 1 2"),
        (" w - - 1 2 bm e4", "w - - 1 2"),
        (" w - a6 0 1;", "w - a6 0 1"),
    ],
)
def test_fen_as_it_is_found(given, state):
    assert to_fen(from_fen(f"# a comment\n\n% another\n {E4}{given}")) == f"{E4} {state}"


@pytest.mark.parametrize(
    "fen", [f"{SHUFFLED} w KQkq - 0 1", f"{SHUFFLED} w HFhf - 0 1", "8/8/8/8/8/8/8/8 w K e6 0 1"]
)
def test_a_state_that_is_given_is_kept_until_the_placement_changes(fen):
    assert with_losses(to_fen, loads(dumps(from_fen(fen)))) == (fen, [])
    edited = from_fen(fen).put("g1", shakki.create_piece("pawn", "white"), replace=True)
    assert (
        with_losses(to_fen, edited)[1][0]
        == "castling rights that no longer fit the placement are dropped"
    )


@pytest.mark.parametrize(
    "bad",
    [
        "w - - x 1",
        "w - - zero one",
        "w - - 1x",
        "w - - hmvc x;",
        "white",
        "w - - 0 1 2",
        f"w - - {'9' * 5000}",
    ],
)
def test_a_bad_state_is_an_error(bad):
    assert rejection(from_fen, f"{START} {bad}").code.startswith("bad-")


def test_the_record_of_a_fen():
    assert (
        dumps(from_fen("8/8/8/8/8/8/8/K6k"))
        == "SHAKKI1201011970PLR10V5WhiteKa1PLR10M5BlackKh1END00"
    )
    game = from_fen("8/8/8/8/8/8/8/8 b", white="Aino-Maija", black="B", date=Date(5, 7, 2001))
    assert dumps(game) == record(
        "+NM11wAino-Maija", "PLR11V9Aino-Maij", "PLR03M1B", "+ST09b - - 0 1"
    )


def test_one_position_is_wanted():
    assert rejection(from_fen, "# nothing\n").code == "truncated"
    assert rejection(from_fen, f"{START}\n{E4}").code == "trailing-data"


@pytest.mark.parametrize(
    ("move", "state"),
    [
        (("h1", "h3"), "b Qkq e3"),
        (("e8", "e6"), "b KQ e3"),
        (("e1", "f3"), "b kq e3"),
        (("e4", "e5"), "b KQkq -"),
        (("d1", "e2"), "b KQkq -"),
    ],
)
def test_an_export_drops_what_an_edit_made_stale(move, state):
    edited = loads(dumps(from_fen(f"{E4} b KQkq e3 0 1"))).move(*move)
    fen, losses = with_losses(to_fen, edited)
    assert fen == f"{edited.board.fen()} {state} 0 1"
    assert len(losses) == 1


def test_full_names_of_any_length_are_kept_until_the_player_is_renamed():
    game = loads(dumps(from_fen(START, white="ä" * 300, black="Nepomniachtchi")))
    assert game.white.name == "ä" * 9
    assert convert.full_names(game) == ("ä" * 300, "Nepomniachtchi")
    by_a_plain_reader = loads(dumps(game).replace("9Nepomniac", "9NepoNepoN"))
    assert with_losses(convert.full_names, by_a_plain_reader) == (
        ("ä" * 300, "NepoNepoN"),
        ["a full name that no longer matches the black player's name is dropped"],
    )


def test_everything_dropped_is_reported():
    game = loads(record("CMT01a", "XYZ00", "+OP03???", BLACK, WHITE).replace("I12", "I13"))
    lost = ["names", "the date", "the version", "comments", "EPD operations", "'XYZ' chunks"]
    assert with_losses(to_fen, game) == (
        f"{PLACEMENT} w - - 0 1",
        [f"FEN cannot hold {what}" for what in lost],
    )


def test_python_chess_boards():
    board = chess.Board()
    for move in ["e4", "a6", "e5", "d5"]:
        board.push_san(move)
        assert to_fen(game := convert.from_chess(board)) == board.fen()
        assert convert.to_chess(game) == board
    assert game.find(convert.State).en_passant == "d6"
    assert (
        convert.to_chess(from_fen(f"{SHUFFLED} w HFhf")).fen(shredder=True)
        == f"{SHUFFLED} w HFhf - 0 1"
    )
    with pytest.raises(ValueError, match="variant"):
        convert.from_chess(chess.variant.AtomicBoard())


def test_without_python_chess_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "chess.pgn", None)
    for use in (
        lambda: from_pgn("1. e4"),
        lambda: convert.to_chess(loads(SHORT)),
    ):
        with pytest.raises(ImportError, match="pip install"):
            use()


def test_a_pgn_game_agrees_with_python_chess():
    text = (ROOT / "examples" / "opera.pgn").read_text()
    game = from_pgn(text)
    assert to_fen(game) == chess.pgn.read_game(io.StringIO(text)).end().board().fen()
    assert game.date == Date(1, 1, 1858)
    assert game.white.name == "Morphy, P"


def test_a_latin_1_name_round_trips():
    name = "Häkkinen-Söderström, Päivi"
    text = f'[White "{name}"]\n[Black "A \\"B\\" \\\\"]\n\n1. e4 *'
    game = loads(dumps(from_pgn(text.encode("latin-1"), encoding="latin-1")))
    headers = chess.pgn.read_game(io.StringIO(to_pgn(game))).headers
    assert headers["White"] == name
    assert headers["FEN"] == f"{E4} b KQkq - 0 1"
    # python-chess undoes escapes only from version 2 on, so we look at the text itself.
    assert '[Black "A \\"B\\" \\\\"]' in to_pgn(game)
    assert from_pgn(to_pgn(game)) == game


def test_pgn_holds_comments_and_text_stays_text():
    game = loads(REMATCH)
    assert from_pgn(to_pgn(game)).comments == game.comments
    assert with_losses(to_pgn, game)[1] == []
    hostile = game.rename("white", '"]\n[a "').add_comment("} 1. Kc4 {\n\n[Event")
    text, losses = with_losses(to_pgn, hostile)
    assert from_pgn(text).board == game.board
    assert from_pgn(text).white.name == '"] [a "'
    assert losses


@pytest.mark.parametrize(
    ("given", "date"),
    [
        ("1998.??.??", (3, 2, 1998)),
        ("????.07.??", (3, 7, 2000)),
        ("1998-5-31", (31, 5, 1998)),
        ("1998.13.01", (3, 2, 2000)),
    ],
)
def test_unknown_parts_of_a_date_take_the_defaults(given, date):
    assert from_pgn(f'[Date "{given}"] *', date=Date(3, 2, 2000)).date == Date(*date)


@pytest.mark.parametrize(
    "text",
    [
        "1.e4",
        "% x\r\n{hi} 1. e4! $1 {a\r\n\r\n[b] ( c} (1. d4 (1. c4) 1... d5)"
        " ; rest ( {\r\n1/2-1/2 {after}\r\n\x1a",
        f'[FEN "{E4} b KQkq e3 0 1"]',
        f'[Variant "From Position"][FEN "{START} w KQkq - 0 1"] ; why\n\n\n\n1. e4\n\n*',
    ],
)
def test_pgn_as_it_is_found(text):
    assert to_fen(from_pgn(text)) == f"{E4} b KQkq - 0 1"


def test_chess960_castling():
    game = from_pgn('[Variant "Chess960"]\n[FEN "6k1/8/8/8/8/8/8/RK6 w A - 0 1"]\n1. 0-0-0 *')
    assert game.board.fen() == "6k1/8/8/8/8/8/8/2KR4"
    assert '[Variant "Chess960"]' in to_pgn(from_fen(f"{SHUFFLED} w KQkq"))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("hello world", "bad-pgn"),
        ("*", "bad-pgn"),
        ("e4 is a good move", "bad-pgn"),
        ("1. e4 e5 2. Nf9 Nc6", "bad-move"),
        ("1. e4 e5 2. Xf3", "bad-move"),
        ("1. Nf3 a6 2. d3 a5 3. Nd2", "bad-move"),
        ("1. e4 @ e5", "bad-pgn"),
        ("1. e4 {e5", "bad-pgn"),
        ("1. e4 (e5", "bad-pgn"),
        ("1. e4 ) e5", "bad-pgn"),
        ("1. e4 e5 1-0 2. Nf3", "bad-pgn"),
        ('[White "A"]', "bad-pgn"),
        ('[White "A"]\n[White "B"] *', "bad-pgn"),
        ('[SetUp "1"] 1. e4', "bad-pgn"),
        ('[Variant "Atomic"] 1. e4', "bad-pgn"),
        ('[FEN "8/8"] *', "bad-placement"),
    ],
)
def test_junk_is_an_error_and_never_a_position(text, code):
    assert rejection(from_pgn, text).code == code


def test_half_a_game_is_not_accepted_as_a_whole_one():
    assert read('[Event "?"]\n\n1. e4 e5\n[%clk 1]\n2. Nf3 *') == [("bad-pgn", 4)]
    assert "may be truncated" in with_losses(from_pgn, "1. e4 e5")[1][-1]
    assert "may be truncated" not in with_losses(from_pgn, "1. e4 e5 *")[1][-1]


def test_reading_continues_after_bad_games():
    games = ["1. e4 *", "1. e5 *", "1. e4 {open", "*", "1. e4"]
    text = "".join(f'[Event "?"]\n\n{moves}\n\n' for moves in games)
    assert read(text) == [E4, ("bad-move", 7), ("bad-pgn", 11), START, E4]
    assert read("1. e4 *\n\n1. e5 *\n1. e4 1-0 1. e4 *") == [E4, ("bad-move", 3), E4, E4]


DOCUMENT = {
    "version": 1,
    "dialect": "SHAKKI",
    "record_version": 12,
    "date": "2001-07-05",
    "chunks": [
        {"tag": "XYZ", "data": "ä\n\u2028\x9b"},
        {
            "tag": "PLR",
            "color": "black",
            "name": "A",
            "pieces": [{"kind": "knight", "square": "a1"}],
        },
        {"tag": "PLR", "color": "white", "name": "B", "pieces": []},
    ],
}


def test_version_1_of_the_json():
    game = loads(record("XYZ04ä\n\u2028\x9b", "PLR06M1ARa1", "PLR03V1B"))
    assert json.loads(to_json(game)) == DOCUMENT
    assert to_json(game).isprintable()
    assert (
        from_json(json.dumps(DOCUMENT))
        == from_json(json.dumps(DOCUMENT, indent=2).encode("utf-16"))
        == game
    )


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 1', '"version": 2', "this is version 2"),
        ('"version": 1', '"version": true', "whole number"),
        ('"version": 1', '"version": 1, "more": 1', "exactly the keys"),
        ('"version": 1', '"version": 1, "version": 1', "same key twice"),
        ('"SHAKKI"', "[]", "CHESS or SHAKKI"),
        ("12", "9" * 5000, "4300"),
        ("2001-07-05", "2001-13-05", "the month"),
        ("2001-07-05", "5.7.2001", "YYYY-MM-DD"),
        ("XYZ", "END", "ends a record"),
        ("XYZ", "\\ud800ab", "three characters"),
        ("knight", "draught", "not a chess piece"),
        ('"white"', '"black"', "both players are black"),
        ("[]", "[" * 100_000 + "]" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_json(old, new, words):
    assert words in rejection(from_json, json.dumps(DOCUMENT).replace(old, new)).message


def test_collections_report_bad_lines_and_continue():
    line = to_json(loads(SHORT))
    assert read(f"{line}\njunk\n\n{line[:-1]}\n{line}\n") == [
        PLACEMENT,
        ("bad-json", 2),
        ("bad-json", 4),
        PLACEMENT,
    ]
    assert read(f"junk\r\n{START}\r8/8\n{E4}") == [
        ("bad-placement", 1),
        START,
        ("bad-placement", 3),
        E4,
    ]
    assert read(f"{SHORT}\n{ENGLISH}") == [PLACEMENT] * 2
    assert read(f"{START}\n{'x' * 1_000_001}\n{E4}") == [START, ("too-large", 2)]


def test_a_format_must_be_known():
    with pytest.raises(ValueError, match="choose from"):
        read(START, "svg")


@pytest.mark.parametrize("gap", ["", "\ufeff", "\n\ufeff"])
def test_json_files_may_be_joined(gap):
    assert read(gap.join([to_json(loads(SHORT))] * 3)) == [PLACEMENT] * 3


@pytest.mark.parametrize("indent", [None, 2])
def test_json_of_the_wrong_shape_is_reported_at_its_key(indent):
    text = json.dumps(DOCUMENT, indent=indent).replace('"a1"', '"a9"')
    found = rejection(from_json, text)
    assert found.message.startswith("chunks[1].pieces[0].square: ")
    assert text[found.span.start : found.span.end] == '"a9"'


def test_a_warning_about_a_converted_record_is_shown(cli):
    run = cli("show", "-", "--strict", stdin=json.dumps(DOCUMENT).replace("07-05", "02-31"))
    assert run.status == 1
    assert run.err[:22] == "error[impossible-date]"
