import io
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shakki_grammar as shakki
from shakki_grammar import convert, readable
from shakki_grammar.course import BrokenReader, CorruptedChessFileError, HumanWriteableIO

from ..manual.markdown import blocks
from ..strategies import games
from ..support import BLACK, ROOT, SILENT, WHITE, chunk, corpus, record

ENGLISH = (ROOT / "examples" / "club.sav").read_text()
FINNISH = blocks(ROOT / "docs" / "readable.md")[0][1]
PLACEMENT = "6k1/7p/8/8/8/5N2/8/6K1"


def faults(text):
    with pytest.raises(shakki.CorruptedChessFileError) as refusal:
        readable.loads(text)
    found = refusal.value.diagnostics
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
    losses = []
    game = readable.loads(newline.join(lines).rstrip().encode("utf-16"), on_loss=losses.append)
    assert game == readable.loads(text.replace("Eero", "#1 : Eero"))
    assert game.board.fen() == PLACEMENT
    assert game.date == shakki.Date(24, 12, 2003)
    assert convert.full_names(game) == ("Aino Virtanen", "#1 : Eero")
    assert set(losses) == {"the unknown section '#Audience' is left out"}


@pytest.mark.parametrize("version", ["1.222", "13.5.2001", ""])
def test_any_version_and_any_date(version):
    game = readable.loads(ENGLISH.replace("1.3", version).replace("24.12.2003", "spring"))
    assert game.version == 12
    assert [each.code for each in game.warnings] == ["bad-date"]
    assert '[Date "spring"]' in convert.to_pgn(game)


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
    "piece", ["Knight : f3", "kinght:F3", "Ratsu : f3", "Knight f3", "Knight : f3 # moved"]
)
def test_a_remark_does_not_swallow_pieces_in_silence(piece):
    text = ENGLISH.replace("Knight : f3", f"# officers\n{piece}")
    (warning,) = readable.loads(text).warnings
    assert (
        warning.message == "'#officers' starts an unknown section, which is left out with 1 piece"
    )
    with pytest.raises(shakki.CorruptedChessFileError):
        readable.loads(text, strict=True)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Pawn", "# white\nPawn", "a second #White"),
        ("Pawn", "# comments\nPawn", "a second #Comments"),
        ("Knight : f3", "Knight : f3\n# state\n+ST : b - - 0 1", "with its '+ST'"),
        ("#Comments", "# saved on\nDate : 5.7.2001\n#Comments", "with its 'Date'"),
    ],
)
def test_a_remark_that_may_take_other_lines_is_a_note(old, new, words):
    (note,) = readable.loads(ENGLISH.replace(old, new), strict=True).warnings
    assert words in note.message


def test_another_unknown_section_is_no_warning():
    assert readable.loads(f"{ENGLISH}#Hall\nSeat : a1\nKing : Harald\n", strict=True)


def test_a_bishop_with_or_without_dots():
    for word in "Lähetti", "LAHETTI", "La\u0308hetti":
        assert readable.loads(FINNISH.replace("Ratsu", word)).board["f3"].letter == "B"


def test_all_faults_come_in_one_pass():
    text = ENGLISH.replace("Black :", "Blak :").replace("#White", "#Whyte").replace("Pawn", "Torni")
    text = text.replace("f3", "g8").replace("King : g1", "King g1\nKing : g9")
    assert faults(text) == [
        ("bad-key", 5, 1, "did you mean Black?"),
        ("bad-piece", 13, 1, "did you mean Rook?"),
        ("missing-section", 15, 2, "did you mean #White?"),
        ("bad-line", 16, 1, "a line here is like King : g8"),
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
    ],
    ids=range(10),
)
def test_one_fault(old, new, code):
    assert [found[0] for found in faults(ENGLISH.replace(old, new))] == [code]


def comes_back(game):
    losses = []
    return (
        readable.loads(readable.dumps(game).encode(), on_loss=losses.append) == game and not losses
    )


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


def test_the_commands_tell_it_by_its_first_line(cli, tmp_path):
    (tmp_path / "a.pgn").write_text(f"\n{ENGLISH}#Audience\n\ufeff{FINNISH}", "utf-8")
    assert cli("check", "a.pgn") == SILENT
    assert cli("show", "a.pgn").out.count("White:   Aino Virtanen") == 2
    run = cli("convert", "a.pgn", "--to", "readable")
    assert run.out == f"{ENGLISH}\n{FINNISH}"
    assert "'#Audience'" in run.err
    run = cli("check", "-", stdin=ENGLISH + FINNISH.replace("g8", "g9"))
    assert run.status == 1
    assert " --> <stdin>:29:12" in run.err
    assert [each.code for each in readable.load("a.pgn").warnings] == ["trailing-data"]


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
