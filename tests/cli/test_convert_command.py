"""`shakki convert` detects the format from an extension, and no command hides a warning."""

from pathlib import Path

import pytest

import shakki_grammar as shakki
from shakki_grammar import convert
from shakki_grammar.convert.registry import OUTPUT_FORMATS

from ..support import ENGLISH, SHORT, WHITE, record

FORMATS = {f"out.{name}": name for name in OUTPUT_FORMATS if name != "readable"}
FORMATS |= {"out.sav": "readable", "a.jsonl": "json", "a.htm": "html", "a.pgn.FEN": "fen"}


@pytest.mark.parametrize("file", FORMATS)
def test_the_extension_chooses_the_format(cli, file):
    assert cli("convert", "-", "-o", file, stdin=SHORT).status == 0
    expected = cli("convert", "-", "--to", FORMATS[file], stdin=SHORT)
    assert Path(file).read_bytes() == expected.stdout


def test_to_wins_over_the_extension(cli):
    assert cli("convert", "-", "--to", "shakki", "-o", "out.fen", stdin=SHORT).status == 0
    assert Path("out.fen").read_text() == f"{SHORT}\n"


@pytest.mark.parametrize("output", ["", "-o -", "-o out.txt", "-o fen"])
def test_a_format_that_cannot_be_detected_is_a_usage_error(cli, output):
    (old := Path("out.txt")).write_text("old")
    run = cli("convert", "-", *output.split(), stdin=SHORT)
    assert (run.status, run.out) == (2, "")
    assert "--to (readable, shakki, chess, json, pgn, fen, epd, svg, html)" in run.err
    assert list(Path().iterdir()) == [old]
    assert old.read_text() == "old"


def test_an_extension_that_is_only_written_does_not_choose_the_input_format(cli):
    Path("in.svg").write_text("junk")
    assert cli("convert", "in.svg", "--to", "fen").err.startswith("error[bad-magic]")


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
def test_convert_shows_a_doubtful_name(cli, format):
    text = record("PLR09M5EeroKa4", WHITE)
    note = cli("check", "-", stdin=text).err
    run = cli("convert", "-", "--strict", "--to", format, stdin=text)
    assert run.status == 0
    assert note.startswith("note[doubtful-name]")
    assert run.err.startswith(note)


def test_json_has_no_name_length_to_warn_about(cli):
    text = convert.to_json(shakki.loads(record("PLR09M5EeroKa4", WHITE)))
    assert cli("convert", "-", "--to", "shakki", stdin=text).err == ""


def test_english_json_is_translated(cli):
    text = convert.to_json(shakki.loads(ENGLISH, grammar=shakki.CHESS))
    assert cli("convert", "-", "--to", "shakki", stdin=text).out == f"{SHORT}\n"


def test_show_reports_the_warnings_about_a_pgn_game(cli):
    run = cli("show", "-", stdin='[Result "0-1"]\n1. e4 1-0')
    assert "note: <stdin>:2:7: the Result tag says '0-1', but the moves end in '1-0'" in run.err
