import os
import re
from pathlib import Path

import pytest

import shakki_grammar as shakki
from shakki_grammar import convert, readable
from shakki_grammar.combinators import rest

from ..support import (
    BAD_PIECE,
    BLACK,
    ENGLISH,
    REMATCH,
    ROOT,
    SHORT,
    SILENT,
    WHITE,
    chunk,
    in_terminal,
    named,
    posix_only,
    record,
)

pytestmark = posix_only("sh and sed")


@pytest.fixture
def edit(cli, monkeypatch, tmp_path):
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    def run(content, editor, *options):
        monkeypatch.setenv("EDITOR", editor)
        Path("file").write_bytes(content.encode() if isinstance(content, str) else content)
        return cli("edit", "file", *options), Path("file").read_bytes()

    return run


def renamed(text, name="Eero"):
    return re.sub(r"PLR17(.)5Marko", rf"PLR{12 + len(name)}\g<1>{len(name)}{name}", text)


@pytest.mark.parametrize("text", [REMATCH, ENGLISH, record(WHITE, "XYZ01 ", BLACK, "CMT01#")])
def test_an_edit_changes_the_name_and_its_counts_and_nothing_else(edit, text):
    run, after = edit(f" {text} junk\r\n", "sed -i s/Marko/Eero/")
    assert run.status == 0
    assert after.decode() == f" {renamed(text)} junk\r\n"
    assert os.listdir() == ["file"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_other_records_and_the_encoding_stay(edit, encoding):
    first = f"{SHORT.replace('Lauri', 'Väinö')}\r\n{BAD_PIECE}\r\n"
    options = ["--record=3", *named(encoding)]
    run, after = edit(f"{first}{SHORT}".encode(encoding), "sed -i s/Marko/Päivi/", *options)
    assert run.status == 0
    assert after == f"{first}{renamed(SHORT, 'Päivi')}".encode(encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_readable_file_is_edited_as_utf_8_and_keeps_its_encoding(edit, encoding):
    text = (
        "CHESS 1.2 Save file\r\n#Game metadata\r\nBlack : Eero\r\nWhite : Jörg\r\n#Black\r\n#White"
    )
    run, after = edit(text.encode(encoding), "sed -i s/Eero/Väinö/", *named(encoding))
    assert run == SILENT
    assert after == text.replace("Eero", "Väinö").encode(encoding)


def test_the_bad_bytes_of_other_text_stay(edit):
    other = record("CMT07HYVÄ… ä", BLACK, WHITE)
    before = f"{other}\n{SHORT} ä\n{other}".encode("cp1252")
    run, after = edit(before, "sed -i s/Marko/Eero/", "--record=2")
    assert run.status == 0
    assert after.decode("cp1252") == f"{other}\n{renamed(SHORT)} ä\n{other}"


@pytest.mark.parametrize(
    "text", [f"{SHORT}\n{SHORT.replace('Lauri', 'Väinö')}", f"{SHORT}\nkäsin", f"{SHORT} käsin"]
)
def test_an_edit_does_not_put_utf_8_into_a_file_of_another_encoding(edit, text):
    before = text.encode("cp1252")
    run, after = edit(before, "sed -i s/Marko/Päivi/")
    assert (run.status, after) == (1, before)
    assert "would mix two encodings" in run.err
    assert "--encoding cp1252" in run.err
    for encoding in "cp1252", "utf-8":
        run, after = edit(before, "sed -i s/Marko/Päivi/", "--encoding", encoding)
        assert (run.status, after) == (0, before.replace(b"Marko", "Päivi".encode(encoding), 1))


def test_a_stray_byte_in_utf_8_can_be_edited_away(edit):
    text = SHORT.replace("Lauri", "Väinö")
    run, after = edit(text.encode().replace(b"Marko", b"Mar\xffko"), r"LC_ALL=C sed -i s/r.ko/rko/")
    assert run.status == 0
    assert after.decode() == text


def test_a_record_that_keeps_its_bad_byte_is_not_written(edit):
    before = BAD_PIECE.replace("Lauri", "Väinö").encode("cp1252")
    run, after = edit(before, "LC_ALL=C sed -i s/Ha4/Ka4/")
    assert (run.status, after) == (1, before)
    assert run.err.count("error[bad-encoding]") == 2
    assert Path(re.search("kept in (.*)", run.err)[1]).read_bytes().count(b"V\xe4in\xf6") == 1


def test_no_change_leaves_the_file_alone(edit):
    run, after = edit(f"\n{SHORT}\n\n", "true")
    assert run == SILENT
    assert after.decode() == f"\n{SHORT}\n\n"
    assert edit(BAD_PIECE, "true")[0].status == 1


@pytest.mark.parametrize(
    ("editor", "words"),
    [
        ("sed -i s/a4/a9/", "bad-square"),
        ("sed -i s/Kommentit/Komentit/", "did you mean #Kommentit"),
        ("sed -i s/Tallennettu/Talennettu/", "error[bad-key]"),
        ("sed -i 's/^#Kommentit/&\\n#a\\nTorni : h8/'", "error[bad-line]"),
        ("sed -i 's/^Torni/# valkoinen\\n&/'", "a second #Valkoinen"),
        ("sed -i s/5.7.2001/24.12.03/", "error[bad-date]"),
        ("sed -i s,5.7.2001,5/7/2001,", "error[bad-date]"),
        ("sed -i s/5.7.2001/31.2.2001/", "error[impossible-date]"),
        ("sed -i '$a #Muut lohkot\\n+ST : black - - 3 40'", "valid data looks like b KQkq - 3 40"),
        ("sed -i '$a #Muut lohkot\\nMusta : Eero'", "this name is not used"),
        ("sed -i '$a #Muut lohkot\\n+NM : bEero Virtanen'", "this name is not used"),
        ("sed -i '$a #Muut lohkot\\nJärjestys : Msta'", "no 'Msta' to put in order"),
        ("sed -i '$a #Muut lohkot\\n+st : b - - 0 1'", "did you mean +ST?"),
        ("sed -i '$a #Muut lohkot\\n+ST : w - - 0 1\\n+ST : b - - 0 1'", "only the first"),
        ("sed -i 's/^Torni/# upseerit\\n&/'", "error[bad-line]"),
        ("sed -i s/Marko/李/", "encoding cannot represent"),
        ("sed -i d", "must have exactly one game"),
        ("false", "the editor (false) failed"),
        ("echo >> file; sed -i s/Marko/Eero/", "has changed while"),
    ],
)
def test_after_a_failure_the_file_stays_and_the_text_is_kept(edit, editor, words):
    before = SHORT.replace("Lauri", "Väinö").encode("cp1252")
    run, after = edit(before, editor, "--encoding=cp1252")
    assert run.status == 1
    assert after.rstrip() == before
    assert words in run.err
    assert Path(re.search("kept in (.*)", run.err)[1]).exists()


TEXT = shakki.ChunkType("TXT", str, rest, str, long=True)
WITH_TEXT = shakki.SHAKKI.with_chunk(TEXT)
OWN_GRAMMAR = f"--grammar={__name__}:WITH_TEXT"


@pytest.mark.parametrize("length", [99, 100, 199, 250])
@pytest.mark.parametrize("options", [[], [OWN_GRAMMAR]])
def test_a_long_value_is_one_entry(edit, length, options):
    def with_texts(*texts):
        return shakki.dumps(shakki.loads(SHORT).add(TEXT, texts[0]).add(TEXT, texts[1]))

    value = "x" * (length - 1)
    run, after = edit(with_texts(f"!{value}", "next"), "sed -i 's/: !/: /'", *options)
    assert run == SILENT
    assert after.decode() == with_texts(value, "next")


def test_a_line_that_could_join_the_next_value_needs_the_grammar(edit):
    before = record(BLACK, WHITE, chunk("TXT", "short"), chunk("TXT", "next"))
    editor = f"sed -i s/short/{'x' * 99}/"
    run, after = edit(before, editor)
    assert (run.status, after.decode()) == (1, before)
    assert "pass --grammar" in run.err
    _, after = edit(before, editor, OWN_GRAMMAR)
    assert shakki.loads(after).find_all(TEXT) == ("x" * 99, "next")


def test_comments_keep_their_order_when_one_is_deleted(edit):
    _, after = edit(record("CMT05first", "CMT04#two", "CMT04last", BLACK, WHITE), "sed -i /first/d")
    assert shakki.loads(after).comments == ("#two", "last")


def test_a_long_value_may_be_typed_in(edit):
    run, after = edit(SHORT, f"sed -i '$a TXT : {'x' * 150}'", OWN_GRAMMAR)
    assert run == SILENT
    assert shakki.loads(after).find_all(TEXT) == ("x" * 150,)


def test_a_long_value_that_ends_with_a_full_chunk_is_one_entry(edit):
    before = record(BLACK, WHITE, chunk("TXT", "!" + "x" * 98), chunk("TXT", "x" * 99))
    run, after = edit(before, "sed -i 's/: !/: /'", OWN_GRAMMAR)
    assert run == SILENT
    assert shakki.loads(after).find_all(TEXT) == ("x" * 197,)


def test_kept_text_may_be_typed_in_and_edited(edit):
    run, after = edit(SHORT, "sed -i -e '$a #Yleisö\\nei ketään' -e '/^Musta/a Paikka : Espoo'")
    assert run.status == 0
    run, after = edit(after, "sed -i -e s/Espoo/Oulu/ -e s/ketään/montaa/")
    assert run.status == 0
    text = readable.dumps(shakki.loads(after))
    assert "Paikka : Oulu\n" in text
    assert "#Yleisö\nei montaa\n" in text


def test_a_date_with_its_year_first_is_read(edit):
    run, after = edit(SHORT, "sed -i s/5.7.2001/2003-12-24/")
    assert run == SILENT
    assert after.decode() == SHORT.replace("05072001", "24122003")


def test_what_was_odd_before_does_not_stop_an_edit(edit):
    before = record(BLACK, WHITE, "+ST03???").replace("0507", "3102")
    run, after = edit(before, "sed -i s/Marko/Eero/")
    assert run.status == 0
    assert after.decode() == renamed(before)


@pytest.mark.parametrize(
    "title",
    ["Kerhon tehtävät 2024\n\n", "SHAKKI puzzles\r\n", "CHESS960 games\n", "Each ends in END00\n"],
)
def test_a_title_is_no_record(edit, title):
    damaged = SHORT.replace("SHAKKI", "SHAKI")
    start = f"{title}{SHORT}\nRound 2\n{SHORT}\n{damaged}\n"
    run, after = edit(f"{start}{SHORT}", "sed -i s/Marko/Eero/", "--record", "4")
    assert run.status == 0
    assert after.decode() == f"{start}{renamed(SHORT)}"
    assert edit(f"{title}{SHORT}", "sed -i s/Marko/Eero/")[1].decode() == title + renamed(SHORT)


def test_an_odd_name_may_be_changed_where_it_is_shown(edit):
    run, after = edit(record("PLR10M5Eero Ka4", WHITE), "sed -i 's/: Eero/: Matti/'")
    assert run.status == 0
    assert after.decode() == record("PLR10M5MattiKa4", WHITE)


def test_a_best_move_that_no_longer_counts_is_pointed_out(edit):
    before = shakki.dumps(convert.from_fen("4k3/8/8/8/8/8/8/R3K3 w - - bm Ra8+;"))
    run, _ = edit(before, "sed -i s/a1/b1/")
    assert run.status == 0
    assert "write 4k3/8/8/8/8/8/8/1R2K3 here" in run.err
    assert edit(before, "sed -i s/Ra8/Ra7/")[0] == SILENT


def test_a_file_with_no_record_is_edited_whole(edit):
    assert edit("to do\n", f"sed -i 's/to do/{SHORT}/'")[1].decode() == f"{SHORT}\n"


def test_a_file_that_was_removed_meanwhile_is_not_brought_back(cli, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setenv("VISUAL", "rm file; sed -i s/Marko/Eero/")
    Path("file").write_text(SHORT)
    assert cli("edit", "file").status == 1
    assert not Path("file").exists()


def test_a_corrupt_record_opens_as_raw_text(edit):
    run, after = edit(f"{SHORT}\n{BAD_PIECE}\n", "sed -i s/MarkoH/EeroK/", "--record", "2")
    assert run.status == 0
    assert after.decode() == f"{SHORT}\n{renamed(SHORT)}\n"
    assert run.err.startswith("error[bad-piece]")


def test_a_readable_file_is_edited_as_it_is(edit):
    text = (ROOT / "examples" / "club.sav").read_text().lower() + "#audience\nnone"
    assert edit(text, "sed -i s/g8/h8/")[1].decode() == text.replace("g8", "h8")
    assert edit(text, "sed -i s/g8/h9/")[0].status == 1


def test_usage_errors(edit):
    assert edit(SHORT, "true", "--record", "2")[0].status == 2
    club = (ROOT / "examples" / "club.sav").read_text()
    assert edit(club, "true", "--record", "1")[0].status == 0
    assert edit(club, "true", "--record", "2")[0].status == 2
    assert edit(club * 2, "true", "--record", "1")[0].status == 2
    assert edit("8/8/8/8/8/8/8/8", "true")[0].status == 2


@pytest.mark.parametrize(("typed", "status"), [(b"\n", 0), (b"n\n", 1)])
def test_a_terminal_is_offered_the_editor_again(tmp_path, typed, status):
    (path := tmp_path / "file").write_text(SHORT)
    env = {"VISUAL": "sed -i -e s/a9/a5/ -e s/a4/a9/", "TMPDIR": str(tmp_path)}
    got, output = in_terminal("-m", "shakki_grammar", "edit", path, typed=typed, env=env)
    assert got == status
    assert "Edit again?" in output
    assert path.read_text() == (SHORT if status else SHORT.replace("a4", "a5"))
