"""A Windows shell hands wildcards to the program as they were typed."""

import json
import os
from pathlib import Path

import pytest

import shakki_grammar.cli

from ..conform.students import ONLY_RAISES, student
from ..support import BAD_PIECE, SHORT, SILENT, posix_only


@pytest.fixture
def as_on_windows(monkeypatch):
    if os.name != "nt":
        monkeypatch.setattr(shakki_grammar.cli, "SHELL_LEAVES_WILDCARDS", True)


def test_check_reads_every_match_in_order(as_on_windows, cli):
    for name in "c.shakki", "B.shakki", "a.shakki", "d.txt":
        Path(name).write_text(BAD_PIECE)
    run = cli("check", "*.shakki")
    assert run.status == 1
    assert run.err.index("a.shakki") < run.err.index("B.shakki") < run.err.index("c.shakki")
    assert "d.txt" not in run.err


@pytest.mark.parametrize(
    ("pattern", "name"), [("*.*", "peli"), ("**/*.shakki", "x.shakki"), ("**/*.*", "a/b/x.shakki")]
)
def test_a_pattern_for_all_files_misses_none(as_on_windows, cli, pattern, name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(BAD_PIECE)
    assert "bad-piece" in cli("check", pattern).err


def test_brackets_are_not_wildcards(as_on_windows, cli):
    Path("game[1].shakki").write_text(SHORT)
    Path("game1.shakki").write_text(BAD_PIECE)
    assert cli("check", "game[1].shakk?", "game[1].shakki") == SILENT


def test_a_pattern_that_matches_nothing_is_rejected(as_on_windows, cli):
    Path("a.shakki").write_text(SHORT)
    run = cli("check", "*.shakki", "*.shaki")
    assert run.status == 2
    assert "no file matches *.shaki" in run.err


def test_a_command_of_one_file_takes_one_match_and_no_more(as_on_windows, cli):
    Path("a.shakki").write_text(SHORT)
    assert "Marko" in cli("show", "*.shakki").out
    Path("b.shakki").write_text(SHORT)
    run = cli("fix", "--write", "*.shakki")
    assert run.status == 2
    assert "*.shakki matches 2 files" in run.err


def test_conform_takes_a_class(as_on_windows, cli):
    Path("submissions").mkdir()
    for name in "aino", "eero":
        student(Path("submissions", name), ONLY_RAISES)
    out = cli("conform", "submissions/*", "--format", "json").out
    assert [Path(report["reader"]).name for report in json.loads(out)] == ["aino", "eero"]


def test_campo_expands_them_too(as_on_windows, campo_cli):
    for name in "a.txt", "b.txt":
        Path(name).write_text("J,,,,\n,,,,F")
    assert [line[:5] for line in campo_cli("check", "?.txt").out.splitlines()] == ["a.txt", "b.txt"]


@posix_only("a star in a file's name")
def test_elsewhere_a_name_is_taken_as_the_shell_gave_it(cli):
    Path("*").write_text(SHORT)
    Path("other").write_text(BAD_PIECE)
    assert cli("check", "*") == SILENT
