"""The commands point out a legal file that is probably a mistake, and lose nobody's save."""

import json
from pathlib import Path

import pytest

import shakki_grammar as shakki
from shakki_grammar.cli.commands import fix

from ..support import BLACK, MISCOUNTED, ROOT, SHORT, SILENT, WHITE, chunk, record

CLUB = (ROOT / "examples" / "club.sav").read_text()
EERO = record("PLR09M5EeroKa4", WHITE)


@pytest.mark.parametrize("command", ["check --strict", "show --strict", "inspect", "fix"])
def test_a_name_that_has_taken_the_kings_letter_gets_a_note(cli, command):
    run = cli(*command.split(), "-", stdin=EERO)
    assert run.status == 0
    assert run.err == (
        "note[doubtful-name]: the name is read as 'EeroK', which leaves black with no king\n"
        " --> <stdin>:1:23\n"
        "  | SHAKKI1205072001PLR09M5EeroKa4PLR13V5LauriKd3Rf1END00\n"
        "  |                       ^\n"
        "  = help: if the name is 'Eero', change its length to 4\n\n"
    )


def test_the_note_is_also_for_english_and_for_fix(cli):
    english = "CHESS01205072001PLR09B5EeroKe8PLR03W1AEND00"
    (found,) = json.loads(cli("check", "--format=json", "-", stdin=english).out)
    assert found["severity"] == "note"
    assert "doubtful-name" in cli("fix", "-", stdin=EERO).err
    assert shakki.loads(EERO, strict=True).warnings == ()


@pytest.mark.parametrize("player", ["PLR12M5EeroDh8Ka4", "PLR09M7EeroKa4", "PLR12M8EeroDh7Ka4"])
def test_a_name_that_has_taken_other_parts_of_the_pieces_gets_it_too(cli, player):
    assert "if the name is 'Eero'" in cli("check", "-", stdin=record(player, WHITE)).err


@pytest.mark.parametrize(
    "player",
    ["PLR12M5EeroKa4Ke8", "PLR10M5EeroKDa4", "PLR07M5EeroK", "PLR09M5EeroDa4", "PLR05M1Ka4"],
)
def test_a_name_may_well_end_in_the_kings_letter(cli, player):
    assert cli("check", "-", stdin=record(player, WHITE)) == SILENT


@pytest.mark.parametrize("command", ["check", "show"])
def test_a_readable_file_has_no_name_length_to_warn_about(cli, command):
    text = CLUB.replace("Eero", "EeroK").replace("King : g8\n", "")
    assert cli(command, "-", stdin=text).err == ""


@pytest.mark.parametrize("command", ["check", "show", "inspect", "fix", "convert --to fen"])
def test_a_remark_among_pieces_is_an_error_in_every_command(cli, command):
    text = CLUB.replace("Knight", "# officers\nKnight")
    run = cli(*command.split(), "-", stdin=text)
    assert run.status == 1
    assert "error[bad-line]: 1 piece in the unknown section '# officers'" in run.err


@pytest.mark.parametrize(("command", "printed"), [("inspect", ""), ("fix", CLUB)])
def test_a_valid_readable_file_is_not_called_corrupt(cli, command, printed):
    run = cli(command, "-", stdin=CLUB)
    assert run.status == 0
    assert run.out == printed
    assert run.err.startswith("note: <stdin> is in the readable format")
    assert cli(command, "-", stdin=CLUB.replace("g8", "g9")).status == 1


def test_fix_does_not_overwrite_a_save_that_was_made_while_it_ran(cli, monkeypatch):
    (path := Path("file")).write_text(MISCOUNTED)
    usual = fix.reads_back

    def and_someone_saves(*arguments):
        path.write_text(MISCOUNTED.replace("Lauri", "Jussi"))
        return usual(*arguments)

    monkeypatch.setattr(fix, "reads_back", and_someone_saves)
    run = cli("fix", "--write", "file")
    assert run.status == 1
    assert "file has changed while" in run.err
    assert path.read_text() == MISCOUNTED.replace("Lauri", "Jussi")
    assert list(Path().iterdir()) == [path]


def test_fix_does_not_write_what_would_read_back_otherwise(cli, monkeypatch):
    # The check is against a bug in this library, so we add one.
    monkeypatch.setattr("shakki_grammar.streams.Decoder.encode", lambda _, text: text[:-1].encode())
    Path("file").write_text(MISCOUNTED)
    run = cli("fix", "--write", "file")
    assert run.status == 1
    assert "would not read back" in run.err
    assert Path("file").read_text() == MISCOUNTED


def test_a_folder_that_cannot_be_written_is_named(cli, monkeypatch, tmp_path):
    # For root every folder is writable, so we simulate the error.
    def refusing(suffix, prefix, folder):
        raise PermissionError(13, "Permission denied", f"{folder}/{prefix}x{suffix}")

    Path("file").write_text(MISCOUNTED)
    monkeypatch.setattr("tempfile.mkstemp", refusing)
    run = cli("fix", "--write", "file")
    assert run.status == 2
    assert run.err.endswith(f"file: cannot create a file in its folder, {tmp_path.resolve()}\n")


def test_a_damaged_line_of_utf_8_keeps_its_bytes_although_it_has_two_records(cli):
    second = record("CMT02ä李", BLACK, WHITE).replace("SHAKKI", "XHAKKY")
    damaged = "\ufeffa title ".encode() + b"\xff " + f"{second}\n".encode()
    run = cli("fix", "-", stdin=damaged + MISCOUNTED.encode())
    assert run.stdout == damaged + record(BLACK, WHITE).encode()


@pytest.mark.parametrize(
    ("text", "comment"),
    [
        (record(BLACK, WHITE, "CMT27Black to move+ST09b - - 0 1"), "Black to move"),
        (record("CMT09hiCMT02ok", BLACK, WHITE), "hi"),
        (f"{record('CMT61Mate in 2PLR10M5MarkoKa4PLR10V5LauriKd3')}\n{SHORT}", "Mate in 2"),
        (f"{record(BLACK, WHITE, 'CMT24ok')}\n{record('XYZ00')}", "ok"),
    ],
)
def test_a_comment_that_has_taken_in_what_follows_it_gets_a_note(cli, text, comment):
    run = cli("check", "--strict", "-", stdin=text)
    assert run.status == 0
    assert run.err.startswith("note[doubtful-size]")
    assert f"if the comment is '{comment}', change its size to {len(comment):02}" in run.err


@pytest.mark.parametrize("comment", ["see CMT06 above", "the END00 tag", "PLR10 is too small"])
def test_a_comment_may_well_quote_a_header(cli, comment):
    assert cli("check", "-", stdin=record(chunk("CMT", comment), BLACK, WHITE)) == SILENT
