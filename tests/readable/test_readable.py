import io
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shakki_grammar as shakki
from shakki_grammar import convert, readable
from shakki_grammar.combinators import rest
from shakki_grammar.course import BrokenReader, CorruptedChessFileError, HumanWriteableIO

from ..manual.markdown import blocks
from ..strategies import games
from ..support import BLACK, ROOT, SILENT, WHITE, chunk, corpus, record

ENGLISH = (ROOT / "examples" / "club.sav").read_text()
FINNISH = blocks(ROOT / "docs" / "readable.md")[0][1]
PLACEMENT = "6k1/7p/8/8/8/5N2/8/6K1"


def find_errors(text):
    with pytest.raises(shakki.CorruptedChessFileError) as rejection:
        readable.loads(text)
    found = rejection.value.diagnostics
    return [(each.code, each.location.line, each.location.column, each.help) for each in found]


@pytest.mark.parametrize("text", [ENGLISH, FINNISH])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_as_people_write_it(text, newline):
    chance = random.Random(1)
    lines = []
    for line in text.replace("Eero", "#1 : Eero").splitlines():
        key, colon, value = line.partition(":")
        if not line.endswith("."):
            key = "".join(chance.choice([char.upper(), char.lower()]) for char in key)
        if line.startswith("#"):
            lines += ["#Audience", "King : x9"]
        lines += [f" \t{key}  {colon}\t{value} ", " "]
    game = readable.loads(newline.join(lines).rstrip().encode("utf-16"))
    assert game.without("+TX") == readable.loads(text.replace("Eero", "#1 : Eero"))
    assert game.board.fen() == PLACEMENT
    assert game.date == shakki.Date(24, 12, 2003)
    assert convert.full_names(game) == ("Aino Virtanen", "#1 : Eero")
    assert readable.dumps(game).count("#Audience\nKing : x9\n") == 4


@pytest.mark.parametrize("version", ["1.222", "13.5.2001", ""])
def test_any_version_and_any_date(version):
    game = readable.loads(ENGLISH.replace("1.3", version).replace("24.12.2003", "spring"))
    assert game.version == 12
    assert [each.code for each in game.warnings] == ["bad-date"]
    assert '[Date "spring"]' in convert.to_pgn(game)
    assert readable.dumps(game).startswith(f"CHESS {version or '1.2'} Save file\n")


@pytest.mark.parametrize(
    "date", ["24. 12. 2003", "2003-12-24", "2003.12.24", "24/12/2003", "12/24/2003"]
)
def test_a_date_with_one_meaning_is_read(date):
    assert readable.loads(ENGLISH.replace("24.12.2003", date)) == readable.loads(ENGLISH)


@pytest.mark.parametrize("date", ["24.12.03", "5.7.201", "5/7/2001", "03-12-24", "2003-24-12"])
def test_any_other_date_is_kept_as_text_with_a_warning(date):
    game = readable.loads(ENGLISH.replace("24.12.2003", date))
    assert [each.code for each in game.warnings] == ["bad-date"]
    assert date in shakki.dumps(game)


@pytest.mark.parametrize(
    "piece",
    [
        "Knight : f3",
        "kinght:F3",
        "Ratsu : f3",
        "Knight f3",
        "Knight : f3 # moved",
        "Knight : f9",
        "Knight : f 3",
        "Knight : 3f",
        "Nf3",
        "N : f3",
        "Knight on f3",
        "White knight : f3",
    ],
)
@pytest.mark.parametrize("remark", ["# officers", "# the\n# officers", "# officers\nof white"])
def test_a_remark_among_the_pieces_is_an_error(piece, remark):
    with pytest.raises(shakki.CorruptedChessFileError) as rejection:
        readable.loads(ENGLISH.replace("Knight : f3", f"{remark}\n{piece}"))
    (error,) = rejection.value.diagnostics
    assert error.message == "1 piece in the unknown section '# officers' would not be on the board"


REMARKS = [
    ("Knight", "# officers\nKnight", 17),
    ("King : g1", "# officers\nKing : g1", 16),
    ("Pawn", "# white\nPawn", 16),
    ("Knight", "# black\nKnight", 17),
    ("Knight", "#White\nKnight", 17),
    ("Pawn", "# musta\nPawn", 13),
    ("Pawn", "# comments\nPawn", 13),
    ("f3", "f3\n# state\n+ST : b - - 0 1", 19),
    ("f3", "f3\n#Other chunk\n+ST : b - - 0 1", 19),
    ("f3", "f3\n#Other chunks\n# my moves\nMOV : e2e4", 20),
    ("f3", "f3\n#Other chunks\n# as it was\nOrder : White Black", 20),
    ("Date", "+ST : b - - 0 1\nDate", 4),
    ("file", "file\n+ST : b - - 0 1", 2),
]


@pytest.mark.parametrize(("old", "new", "line"), REMARKS)
def test_a_title_that_cuts_lines_off_is_an_error(old, new, line):
    assert [each[:2] for each in find_errors(ENGLISH.replace(old, new))] == [("bad-line", line)]


@pytest.mark.parametrize(("old", "new", "line"), REMARKS)
def test_the_course_allows_any_title(old, new, line):
    game = HumanWriteableIO().load_game(io.StringIO(ENGLISH.replace(old, new)))
    assert game.get_board().get_piece(6, 7).get_player() is game.get_black()


def test_the_course_skips_an_unknown_section_and_continues_a_second_one():
    text = ENGLISH.replace("Knight", "# officers\nKnight") + "#Black\nRook : a1\n"
    with pytest.raises(CorruptedChessFileError, match="a second game follows"):
        HumanWriteableIO().load_game(io.StringIO(text + FINNISH))
    game = HumanWriteableIO().load_game(io.StringIO(text))
    assert game.get_board().get_piece(5, 2) is None
    assert game.get_board().get_piece(0, 0).get_player() is game.get_black()


def test_a_piece_among_the_comments_gets_a_note():
    game = readable.loads(ENGLISH.replace("#Comments", "#Comments\nRook : a1"), strict=True)
    assert game.comments[0] == "Rook : a1"
    assert [each.message for each in game.warnings] == [
        "this is a comment, and not a piece on the board"
    ]


def test_a_comment_about_a_save_file_starts_no_game():
    game = readable.loads(ENGLISH.replace("#Comments", "#Comments\nChess club save file"))
    assert game.comments[0] == "Chess club save file"
    assert game.board.fen() == PLACEMENT


def test_a_remark_does_not_cut_off_the_only_date():
    text = ENGLISH.replace("#Comments", "# saved on\nDate : 5.7.2001\n#Comments")
    assert readable.loads(text, strict=True).date == shakki.Date(24, 12, 2003)
    assert [each[:2] for each in find_errors(text.replace("Date : 24.12.2003", ""))] == [
        ("bad-line", 9)
    ]


def test_a_remark_among_the_pieces_fails_the_commands(cli):
    text = ENGLISH.replace("Knight", "# officers\nKnight")
    run = cli("convert", "-", "--to", "fen", stdin=text)
    assert (run.status, run.out) == (1, "")
    assert cli("check", "-", stdin=text).status == 1


def through_every_format(game):
    record = shakki.loads(shakki.dumps(game), grammar=shakki.CHESS)
    return readable.dumps(convert.from_json(convert.to_json(record)))


@pytest.mark.parametrize(
    ("old", "new", "diagnostics"),
    [
        ("#Black", "#1 move was bad\nSo was the second.\n\n#Black", [("bad-line", "note")]),
        ("#Black", "#Coments\nHyvä peli\n\n#Black", [("missing-section", "note")]),
        ("#Black", "# a\n\n#\n\n## a\nScore:\t1-0\n\n# a\n\n#Black", [("bad-line", "note")]),
        ("#Black", f"#{'x' * 97}\n{'y' * 98}\n{'z' * 500}\n\n#Black", [("bad-line", "note")]),
        ("#Black", "#Solution\nQueen : h5\n\n#Black", [("bad-line", "warning")]),
        ("Virtanen", "Virtanen\nEvent: club night", [("bad-key", "note")]),
        ("file", "file\nMy first game\nof many", [("bad-line", "note")]),
        ("1.3", "13.5.2001", []),
    ],
    ids=range(8),
)
def test_text_that_is_no_part_of_the_game_is_kept(old, new, diagnostics):
    text = ENGLISH.replace(old, new)
    game = readable.loads(text)
    assert game.board.fen() == PLACEMENT
    assert [(each.code, each.severity) for each in game.warnings] == diagnostics
    assert readable.dumps(game) == through_every_format(game) == text
    assert "\n" not in shakki.dumps(game)
    assert new in readable.dumps(game.move("g1", "h1").add_comment("later")).replace("\nlater", "")


@pytest.mark.parametrize(
    "section", ["#Hall\nSeat : a1\nKing : Harald", "#Notes\nQueen h5 wins", "# the end"]
)
def test_an_unknown_section_after_the_pieces_is_kept(section):
    game = readable.loads(f"{ENGLISH}{section}", strict=True)
    assert readable.dumps(game) == ENGLISH.replace("#Black", f"{section}\n\n#Black")


def test_text_like_pieces_is_never_written_after_the_pieces():
    game = readable.loads(f"{ENGLISH}#Notes\nMate in one\n#Solution\nQueen : h5")
    assert game.board.fen() == PLACEMENT
    assert "#Solution\nQueen : h5\n\n#Black" in readable.dumps(game)


def test_a_kept_title_does_not_become_a_real_one_in_the_other_language():
    game = readable.loads(FINNISH.replace("#Musta", "#White\nQueen : h5\n#Musta"))
    english = shakki.loads(shakki.dumps(game, grammar=shakki.CHESS), grammar=shakki.CHESS)
    assert "+TX : s#White\n+TX : sQueen : h5\n" in readable.dumps(english)
    assert comes_back(english)


KEPT_LINES = [
    *("#a", "#Musta", "#Kommentit", "#Muut lohkot", "Torni : h1", "+ST : b - - 0 1", "a", "a : b"),
    *("Tallennettu : 1.1.2001", "Musta : x", "", " a", "a\nb", "\x1b", "1.2", "1.5", "x" * 98),
    *("shakki 1 tallennustiedosto", "\ufeffa", "a\x1ab"),
]


@given(st.lists(st.tuples(st.sampled_from("vtmss?"), st.sampled_from(KEPT_LINES)), max_size=4))
def test_any_kept_text_comes_back_the_same(lines):
    chunks = [chunk("+TX", place + text) for place, text in lines]
    game = shakki.loads(record(BLACK, *chunks, WHITE))
    assert comes_back(game)
    assert "\x1b" not in readable.dumps(game)


def test_a_format_that_cannot_hold_kept_text_says_so():
    losses = []
    convert.to_pgn(readable.loads(f"{ENGLISH}#Audience"), on_loss=losses.append)
    assert "PGN cannot hold the extra text of a readable file" in losses


def test_an_end_of_file_mark_hides_no_text():
    game = readable.loads(ENGLISH.replace("To be continued.", "one\x1atwo : three"))
    assert game.comments == ("one", "two : three")


@pytest.mark.parametrize("second", [FINNISH, ENGLISH.replace("g8", "g9")])
def test_a_second_game_is_an_error(second):
    help = "use convert.iter_games to read several games"
    assert find_errors(ENGLISH + second) == [("trailing-data", 18, 1, help)]


TEXT = shakki.ChunkType("TXT", str, rest, str, long=True)
WITH_TEXT = shakki.SHAKKI.with_chunk(TEXT)


@pytest.mark.parametrize("length", [99, 100, 198, 199, 500])
@pytest.mark.parametrize("letter", ["x", " "])
@pytest.mark.parametrize("grammar", [shakki.SHAKKI, WITH_TEXT])
def test_a_long_value_is_one_line_and_stays_one_value(length, letter, grammar):
    value = "!" + letter * (length - 1)
    game = shakki.loads(record(BLACK, WHITE), grammar=grammar).add(TEXT, value).add(TEXT, "next")
    text = readable.dumps(game)
    assert text.count("TXT : ") == 2
    assert readable.loads(text) == game
    shorter = readable.loads(text.replace("!", ""))
    assert shorter.find_all(TEXT) == (value[1:], "next")


def test_full_chunks_of_a_tag_that_is_not_long_stay_apart():
    short = shakki.SHAKKI.with_chunk(shakki.ChunkType("TXT", str, rest, str))
    game = shakki.loads(record(BLACK, WHITE, chunk("TXT", "x" * 99), "TXT01y"), grammar=short)
    assert readable.dumps(game).endswith(f"TXT : {'x' * 99}\nTXT : y\n")


def test_built_in_long_values_and_odd_comments_are_one_line_too():
    game = shakki.loads(record(BLACK, WHITE, chunk("+DT", "0" * 99), chunk("+DT", "\t")))
    game = game.add_comment("two\nlines " * 30)
    text = readable.dumps(game)
    assert (text.count("+DT : "), text.count("CMT : "), text.count("+CC")) == (1, 1, 0)
    assert comes_back(game)


def test_a_line_that_is_too_long_says_what_to_add():
    with pytest.raises(shakki.CorruptedChessFileError, match="add the line Long : TXT"):
        readable.loads(f"{ENGLISH}#Other chunks\nTXT : {'x' * 100}")


def test_a_bishop_with_or_without_dots():
    for word in "Lähetti", "LAHETTI", "La\u0308hetti":
        assert readable.loads(FINNISH.replace("Ratsu", word)).board["f3"].letter == "B"


def test_all_errors_come_in_one_pass():
    text = ENGLISH.replace("Black :", "Blak :").replace("#White", "#Whyte").replace("Pawn", "Torni")
    text = text.replace("f3", "g8").replace("King : g1", "King g1\nKing : g9")
    assert find_errors(text) == [
        ("bad-key", 5, 1, "did you mean Black?"),
        ("bad-piece", 13, 1, "did you mean Rook?"),
        ("missing-section", 15, 2, "did you mean #White?"),
        ("bad-line", 16, 1, "write a line such as King : g8"),
        ("bad-square", 17, 8, "a square is a letter from a to h and a digit from 1 to 8"),
        ("square-taken", 18, 1, "move or remove one of them"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("Save file", "Tallennustiedosto", "bad-magic"),
        (ENGLISH, "", "bad-magic"),
        ("#Black", "#Audience", "missing-section"),
        ("Black : Eero", "", "missing-player"),
        ("Black : Eero", "Black :", "bad-name"),
        ("Black : Eero", "Black : A\nBlack : B", "bad-key"),
        (
            "King : g1",
            "".join(f"Queen : {f}{r}\n" for f in "abcde" for r in range(1, 9)),
            "unwritable",
        ),
        ("f3", 'f3\n#Other chunks\nXYZ : "open', "unwritable"),
        ("f3", "f3\n#Other chunks\nPLR : W1C", "extra-player"),
        ("To be", f"{'x' * 99}\n" * 10_000, "too-large"),
        ("f3", "f3\n#Other chunks\nLong : PLR", "unwritable"),
        ("f3", "f3\n#Other chunks\nOrder : White\nOrder : Black", "bad-key"),
        ("f3", "f3\n#Other chunks\nBlack : Eero\nBlack : Eero", "bad-key"),
        ("f3", "f3\n#Other chunks\nBlack : Matti", "unused-line"),
        ("f3", "f3\n#Other chunks\n+NM : wAino Mäkinen", "bad-name"),
    ],
    ids=range(15),
)
def test_one_error(old, new, code):
    assert [found[0] for found in find_errors(ENGLISH.replace(old, new))] == [code]


def comes_back(game):
    return readable.loads(readable.dumps(game).encode()) == game


@given(games(), st.randoms(use_true_random=False), st.booleans())
def test_any_record_comes_back_the_same(game, random, in_english):
    chunks = [chunk(each.tag, each.data) for each in game.tree.chunks]
    random.shuffle(chunks)
    game = shakki.loads(shakki.dumps(game)[:16] + "".join(chunks) + "END00")
    if in_english:
        game = shakki.loads(shakki.dumps(game, grammar=shakki.CHESS), grammar=shakki.CHESS)
    assert comes_back(game)


@pytest.mark.parametrize(
    "chunks",
    [
        [chunk("CMT", "# no section"), chunk("CMT", "chess 1 save file"), chunk("CMT", '"a"')],
        [chunk("CMT", "x" * 99), chunk("CMT", ""), chunk("CMT", "x" * 99), chunk("CMT", " y")],
        [chunk("+PT", "x" * 99), chunk("#a:", "b"), chunk("+OP", "x" * 99), chunk("+OP", "")],
        [chunk("+NM", "bMarko Polo"), chunk("+NM", "wStale name")],
        [chunk("+ST", "b - - 0 x"), chunk("+NM", "b"), chunk("+NM", "?"), chunk("+TX", "")],
        [chunk("XYZ", "x" * 99), chunk("XYZ", "x" * 99), chunk("#a:", "x" * 99), chunk("#a:", "")],
        [chunk("CMT", "a"), chunk("+CC", ""), chunk("CMT", "b")],
    ],
)
def test_odd_chunks_come_back_the_same(chunks):
    assert comes_back(shakki.loads(record(*chunks, BLACK, WHITE)))


def test_the_corpus_and_converted_games_come_back_the_same():
    assert all(comes_back(shakki.loads(text)) for _, text, _ in corpus("valid"))
    assert comes_back(convert.from_pgn((ROOT / "examples" / "opera.pgn").read_text()))
    assert comes_back(convert.from_fen("8/8/8/8/8/8/8/8 b K", white=" ä" * 99, black="B" * 200))


def test_a_long_comment_comes_back_as_one_line():
    text = ENGLISH.replace("To be", "To be " * 50)
    assert readable.dumps(readable.loads(text)) == text


def test_the_commands_detect_it_by_its_first_line(cli, tmp_path):
    (tmp_path / "a.pgn").write_text(f"\n{ENGLISH}#Audience\n\ufeff{FINNISH}", "utf-8")
    assert cli("check", "a.pgn") == SILENT
    assert cli("show", "a.pgn").out.count("White:   Aino Virtanen") == 2
    run = cli("convert", "a.pgn", "--to", "readable")
    with_audience = ENGLISH.replace("#Black", "#Audience\n\n#Black")
    assert (run.out, run.err) == (f"{with_audience}\n{FINNISH}", "")
    run = cli("check", "-", stdin=ENGLISH + FINNISH.replace("g8", "g9"))
    assert run.status == 1
    assert " --> <stdin>:29:12" in run.err
    with pytest.raises(shakki.CorruptedChessFileError, match="a second game follows"):
        readable.load("a.pgn")


@pytest.mark.parametrize("text", [ENGLISH, FINNISH, FINNISH.lower()])
def test_shakki_load_says_what_to_call(text):
    with pytest.raises(shakki.CorruptedChessFileError, match=r"readable\.load"):
        shakki.loads(text)


def test_a_record_with_the_first_lines_ending_in_a_comment_is_still_a_record(cli):
    text = record(chunk("CMT", "Tallennustiedosto\n#a"), BLACK, WHITE)
    assert "Marko" in cli("show", "-", stdin=text).out


def test_the_courses_class():
    game = HumanWriteableIO().load_game(io.StringIO(ENGLISH))
    assert game.get_white().get_name() == "Aino Virtanen"
    assert game.get_board().get_piece(5, 2).get_player() is game.get_white()
    for stream in BrokenReader(ENGLISH, 5), io.StringIO(ENGLISH[:40]):
        with pytest.raises(CorruptedChessFileError):
            HumanWriteableIO().load_game(stream)
