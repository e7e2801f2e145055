"""Chess files as people save them. The cases in `cases.jsonl` are model-written."""

import io
import json
from html.parser import HTMLParser
from pathlib import Path

import chess
import chess.pgn
import pytest

import shakki_grammar as shakki
from shakki_grammar import Date, convert, dumps, loads
from shakki_grammar.convert import from_fen, from_pgn, to_epd, to_fen, to_pgn

from ..support import ROOT, SHORT
from .test_convert import E4, START, read, rejection, with_losses

LINES = (Path(__file__).parent / "cases.jsonl").read_text("utf-8").splitlines()
ROOK = "6k1/5ppp/8/8/8/8/8/R3K3"
PUZZLE = f'[Result "1-0"]\n[FEN "{ROOK} w - - 0 1"]\n\n1. Ra8# 1-0\n'


@pytest.mark.parametrize("case", list(map(json.loads, LINES)), ids=lambda case: case["name"])
def test_case(cli, case):
    Path(case["file"]).write_bytes(case["text"].encode())
    run = cli("convert", case["file"], "--to", "fen")
    assert run.out.splitlines() == case["positions"]
    assert run.status == case["status"]


def after(moves):
    board = chess.Board()
    for move in moves.split():
        board.push_san(move)
    return board.board_fen()


ITALIAN = "e4 e5 Nf3 Nf6 Bc4 Bc5 d3"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. e4 { note *\n\n1. d4 {fine} d5 *", [("bad-pgn", 1)]),
        ('1. e4 { note *\n[White "A"]\n1. d4 {fine} *', [("bad-pgn", 1), after("d4")]),
        ('1. e4 {as in\n1. e4 c5, [A "b"]} e5 *', [after("e4 e5")]),
        ("1. e4 1... e5 2. Nf3 2. ... Nf6\n1. d4", [after("e4 e5 Nf3 Nf6"), after("d4")]),
        ("1. e4 (1. d4) e5 2. a3 a6 3. b3 2. c6", [after("e4 e5 a3 a6 b3 c6")]),
        ('1. e4 e5\n[Stray "x"]\n2. Nf3 *', [after("e4 e5"), ("bad-pgn", 3)]),
        ('[White A]\n[Black "B"]\n\n1. e4 *\n\n[White "A"]\n1. e4 *', [("bad-pgn", 1), E4]),
        ('[White "A"]\n\n[Black "B"]\n1. e4 *', [E4]),
        (f'[FEN "{ROOK}"]\n\n[White "A"]\n[FEN "{E4}"]\n\n', [ROOK, E4]),
        ('[White "A"][Result "*"]\n\n[Event "b"]\n1. e4', [START, E4]),
        ('[Event "a"][Result "*"][Event "b"] 1. e4', [START, E4]),
        (f"1. {ITALIAN} 0-0", [after(f"{ITALIAN} O-O")]),
        (f'[Result "0-0"] 1. {ITALIAN} 0-0\n1. e4', [after(ITALIAN), E4]),
        (f"1. {ITALIAN} d6 0–0 O–O ½–½", [after(f"{ITALIAN} d6 O-O O-O")]),
        ("1.e2–e4N e5?!∞ 2.♘f3+= N +/- Nc6 -+ =", [after("e4 e5 Nf3 Nc6")]),
        ("1. e4 a6 2. e5 d5 3. exd6 ep *", [after("e4 a6 e5 d5 exd6")]),
        ("1. e4 {" + "long " * 5000 + "\n1. a3 } e5 *\n1. e4", [after("e4 e5"), E4]),
        ("1. e4 {note e5 2. Nf3 {x} Nc6 *\n1. e4 *", [("bad-pgn", 1), E4]),
        ("1. e4 {a { b} e5 *", [after("e4 e5")]),
        ("1. e4 e5 *\n" * 2000, [after("e4 e5")] * 2000),
    ],
    ids=range(20),
)
def test_where_a_game_ends(text, expected):
    assert read(text, "pgn") == expected


@pytest.mark.parametrize("junk", ["+=", "N", "1.", "0-0", "1/2", "()", "%x\n±"])
def test_junk_is_never_the_starting_position(junk):
    assert rejection(from_pgn, junk).code == "bad-pgn"


@pytest.mark.parametrize(
    "operations",
    [
        'acd 12; bm Ra8#; c0 "' + "ä" * 300 + '"; id "a; \\"b"; noop;',
        "fmvn 1; hmvc 0;",
        "bm Ra8# Ra7; fmvn 7; hmvc 3;",
    ],
)
def test_every_operation_comes_back(operations):
    line = f"{ROOK} w - - {operations}"
    assert with_losses(to_epd, loads(dumps(from_fen(line)))) == (line, [])


@pytest.mark.parametrize(
    ("given", "written", "notes"),
    [
        ("3 40", "fmvn 40; hmvc 3;", 0),
        ("bm #1; 00:00 @ 1k/s; id x; and so on", "bm #1; id x;", 1),
        ('bm Ra8#; id "one', 'bm Ra8#; id "one";', 0),
        ("bm Ra8#; depth 12", "bm Ra8#; depth 12;", 0),
        ("- -", "", 0),
    ],
)
def test_epd_as_it_is_found(given, written, notes):
    game, losses = with_losses(from_fen, f"{ROOK} w - - {given}")
    assert to_epd(game) == f"{ROOK} w - - {written}".strip()
    assert len(losses) == notes


@pytest.mark.parametrize("more", ["hmvc x;", f"{START} w - -"])
def test_words_hide_neither_a_counter_nor_a_position(more):
    assert rejection(from_fen, f"{ROOK} w - - bm Ra8#; {more}").code == "bad-operation"


def headers(text):
    return dict(chess.pgn.read_game(io.StringIO(text)).headers)


@pytest.mark.parametrize(
    "text",
    [
        (ROOT / "examples" / "opera.pgn").read_text(),
        f'[Annotator "{"ä " * 200}"]\n[Date "1972.??.??"]\n[White "?"]\n\n1. e4 1-0',
        '[Date "1970.01.01"]\n[White "White"]\n[Black ""]\n[Result "0-0"]\n\n*',
        f'[Date "spring 1972"]\n[SetUp "1"]\n[FEN "{E4} b KQkq e3 0 1"]\n\n*',
    ],
)
def test_every_tag_comes_back(text):
    written, losses = with_losses(to_pgn, loads(dumps(from_pgn(text))))
    assert headers(text).items() <= headers(written).items()
    assert losses == []


def test_no_name_or_date_is_made_up():
    found = headers(to_pgn(from_fen(START)))
    assert found["White"] == "?"
    assert found["Black"] == "?"
    assert found["Date"] == "????.??.??"
    game = from_pgn('[White "?"][Date "1972.??.??"] *', white="Aino")
    assert game.white.name == "Aino"
    assert headers(to_pgn(game))["White"] == "Aino"
    assert headers(to_pgn(game.with_date(Date(5, 7, 1972))))["Date"] == "1972.07.05"


def test_an_edit_drops_what_was_true_only_of_the_old_position():
    puzzle = from_fen(f'{ROOK} w - - bm Ra8#; id "one";')
    assert to_epd(puzzle.rename("white", "Aino")).endswith('bm Ra8#; id "one";')
    turned = puzzle.replace(convert.STATE, convert.State(shakki.Color.BLACK))
    for edited in puzzle.move("a1", "b1"), turned:
        line, losses = with_losses(to_epd, edited)
        assert line.endswith(' - - id "one";')
        assert len(losses) == 1
    text, losses = with_losses(to_pgn, from_pgn(f'[Site "X"]{PUZZLE}').remove("h7"))
    assert headers(text)["Result"] == "*"
    assert headers(text)["Site"] == "X"
    assert len(losses) == 1


def test_at_chooses_the_position(cli):
    assert "--at start" in cli("convert", "-", "--to", "fen", stdin=PUZZLE).err
    assert cli("convert", "-", "--to=fen", "--at=start", stdin=PUZZLE).out.startswith(ROOK)
    assert to_fen(from_pgn("1. e4 e5 *", at=1)) == f"{E4} b KQkq - 0 1"
    run = cli("show", "-", "--at", "2", stdin=PUZZLE)
    assert run.status == 1
    assert "only 1 half-move" in run.err
    assert cli("show", "-", "--at", "-1", stdin=PUZZLE).status == 2
    with pytest.raises(ValueError, match="half-moves"):
        from_pgn(PUZZLE, at="middle")


def test_export_form():
    game = from_pgn('[ECO "A"][Round "1"][Site "C:\\games\\"] *').add_comment("word % [ " * 11)
    text = to_pgn(game)
    assert [line.split()[0] for line in text.splitlines()[:7]] == [
        f"[{name}" for name in ["Event", "Site", "Date", "Round", "White", "Black", "Result"]
    ]
    assert '[Site "C:\\\\games\\\\"]' in text
    assert max(map(len, text.splitlines())) < 80
    assert from_pgn(text).comments == (game.comments[0].strip(),)


@pytest.mark.parametrize(("given", "written"), [("kqKQ", "KQkq"), ("qK", "Kq"), ("KKKK", "K")])
def test_castling_rights_in_any_order(given, written):
    game = from_fen(f"{START} w {given}")
    assert (
        headers(to_pgn(game))["FEN"] == convert.to_chess(game).fen() == f"{START} w {written} - 0 1"
    )


def test_html_keeps_text_as_text(cli):
    hostile = from_fen(f"{ROOK} b", white="<script>&amp;").add_comment("</p><img src=x>")
    page = cli("convert", "-", "--to", "html", stdin=f"{SHORT}\n{dumps(hostile)}").out
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.append(tag)
    parser.handle_data = texts.append
    parser.feed(page)
    assert tags.count("svg") == 2
    assert {"script", "img", "link"} & set(tags) == set()
    assert {"2. Black to move", "<script>&amp;", "</p><img src=x>", "Lauri"} <= set(texts)


def test_a_new_game_may_castle(cli):
    assert to_fen(loads(cli("new", "--white=A", "--black=B").out)) == chess.STARTING_FEN
    game = shakki.Game.new("A", "B")
    assert to_fen(game) == chess.STARTING_FEN
    assert (
        to_fen(game.add(convert.STATE, convert.State(shakki.Color.BLACK))) == f"{START} b - - 0 1"
    )
    assert to_fen(shakki.Game.new("A", "B", START)) == f"{START} w - - 0 1"


@pytest.mark.parametrize(
    ("rows", "help"),
    [
        (["Id,FEN,Moves", "1,{},a1a8", "2,{},a1a7"], "cut -d , -f 2 "),
        (["FEN\tRating", "{}\t1500"], "cut -f 1 "),
        (["Title;FEN", "Back rank;{}"], "cut -d ';' -f 2 "),
        (["sep=,", "My puzzles", "Id,FEN", "1,", "2,{}"], "cut -d , -f 2 "),
        (["Id | FEN", "1 | {}"], "cut -d '|' -f 2 "),
        (["{},Ra8#"] * 19, "cut -d , -f 1 "),
        (['"Two rooks, or one and a pawn",1,"{}"'] * 3, "column 3 into a text file"),
    ],
)
def test_a_table_gets_one_message(cli, rows, help):
    Path("puzzles.csv").write_text("\n".join(rows).replace("{}", f"{ROOK} w - - 0 1"))
    run = cli("convert", "puzzles.csv", "--to", "fen")
    assert run.status == 1
    assert run.out == ""
    assert run.err.count("error[") == run.err.count("error[is-table]") == 1
    assert help in run.err


@pytest.mark.parametrize("first", ["Puzzles, part 1", f"{START} x - - id a;", f"{START}, good"])
def test_a_bad_first_line_does_not_make_a_table(first):
    found = read(f"{first}\n{ROOK} w - - id b;\n{E4} w - - id c;\n", "fen")
    assert found[1:] == [ROOK, E4]
