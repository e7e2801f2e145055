"""No command writes to one of its inputs, or replaces a file with a part of its output."""

import os
import shlex
import sys
import zipfile
from pathlib import Path

import pytest

from ..support import BAD_PIECE, MISCOUNTED, PLACEMENT, ROOT, SHORT, posix_only, python

SHAKKI = ("-m", "shakki_grammar")
FEN = f"{PLACEMENT} w - - 0 1\n"
GRAMMAR = "from shakki_grammar import SHAKKI as grammar\n"
LINKS = [os.link, pytest.param(os.symlink, marks=posix_only("symbolic links"))]


@pytest.fixture(autouse=True)
def files(cli):
    for folder in "class/aino/src", "class/eero", "template", "lib", "my readers":
        os.makedirs(folder)
    for name in "r.sh", "lib/r.jar", "my readers/r.sh", "template/letters.txt", "out":
        Path(name).write_text("#!/bin/sh\nexit 1\n")
        Path(name).chmod(0o755)
    for name in "aino/chunkIO.py", "aino/src/Reader.java", "eero.zip":
        Path("class", name).write_text("pass")
    Path("in").write_text(SHORT)


def assert_rejected(cli, arguments, output):
    before = Path(output).read_bytes()
    run = cli(*arguments, "-o", output)
    assert run.status == 2
    assert "an input of this command" in run.err or "is Python source" in run.err
    assert Path(output).read_bytes() == before


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("./r.sh", "r.sh"),
        ("sh r.sh", "./lib/../r.sh"),
        ("sh 'my readers/r.sh'", "my readers/r.sh"),
        ("sh -c 'true;./r.sh --fast'", "r.sh"),
        ("sh -c \"sh 'my readers/r.sh'\"", "my readers/r.sh"),
        ("run --script=r.sh", "r.sh"),
        ('run "O\'Hara" r.sh', "r.sh"),
        ("java -jar lib/r.jar", "lib/r.jar"),
        ("java -cp lib Adapter", "lib/r.jar"),
        (f"java -cp classes{os.pathsep}lib/* Adapter", "lib/r.jar"),
    ],
)
def test_a_file_that_a_command_names_is_kept(cli, command, output):
    assert_rejected(cli, ["conform", "--command", command], output)


@posix_only("scripts that are programs")
def test_a_program_on_the_path_is_kept(cli, monkeypatch):
    monkeypatch.setenv("PATH", os.path.abspath("lib"))
    assert_rejected(cli, ["conform", "--command", "r.jar"], "lib/r.jar")


@pytest.mark.parametrize(
    "output",
    [
        "class/aino/chunkIO.py",
        "class/aino/src/Reader.java",
        "class/eero.zip",
        "template/letters.txt",
    ],
)
def test_what_a_class_has_handed_in_is_kept(cli, output):
    paths = ["class/aino", "class/eero", "class/eero.zip"]
    assert_rejected(cli, ["conform", *paths, "--template", "template"], output)


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize(
    ("arguments", "file"),
    [
        ("convert in --to fen", "in"),
        ("fix in", "in"),
        ("inspect in", "in"),
        ("conform --command ./r.sh", "r.sh"),
        ("conform class/aino", "class/aino/chunkIO.py"),
        ("conform class/aino/chunkIO.py", "class/aino/chunkIO.py"),
    ],
)
def test_a_link_to_an_input_is_that_input(cli, link, arguments, file):
    link(file, "link")
    assert_rejected(cli, arguments.split(), "link")


@posix_only("symbolic links")
def test_a_submission_that_is_a_link_is_kept(cli):
    Path("download").write_text("pass")
    os.symlink("../../download", "class/eero/chunkIO.py")
    assert_rejected(cli, ["conform", "class/eero"], "download")
    assert_rejected(cli, ["board", "chess"], "class/eero/chunkIO.py")


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("command", ["grammar", "generate", "new --white A --black B", "fix in"])
def test_the_file_of_a_grammar_is_kept(cli, link, command):
    Path("rules").write_text(GRAMMAR)
    link("rules", "own_rules.py")
    try:
        assert_rejected(cli, [*command.split(), "--grammar", "own_rules:grammar"], "rules")
    finally:
        del sys.modules["own_rules"]


def test_the_archive_of_a_grammar_is_kept():
    with zipfile.ZipFile("rules.zip", "w") as archive:
        archive.writestr("zipped.py", GRAMMAR)
    path = {"PYTHONPATH": f"{ROOT}{os.pathsep}rules.zip"}
    run = python(*SHAKKI, "grammar", "--grammar", "zipped:grammar", "-o", "rules.zip", env=path)
    assert run.returncode == 2
    assert zipfile.is_zipfile("rules.zip")


@pytest.mark.parametrize("command", ["convert - --to fen", "fix -", "inspect -"])
def test_redirected_standard_input_is_kept(command):
    with open("in") as same:
        run = python(*SHAKKI, *shlex.split(command), "-o", "in", stdin=same, text=True)
    assert run.stderr == "shakki: in is an input of this command; write to another file\n"
    assert Path("in").read_text() == SHORT


def test_campo_does_not_add_its_verdict_to_the_terrain():
    Path("field").write_text("J, ,F\n")
    with open("field", "a") as same:
        assert python("-m", "shakki_grammar.campo", "check", "field", stdout=same).returncode == 2
    assert Path("field").read_text() == "J, ,F\n"


@pytest.mark.parametrize("format", ["text", "json", "csv", "html"])
@pytest.mark.parametrize("readers", [1, 2])
def test_an_earlier_report_among_the_inputs_is_replaced(cli, format, readers):
    arguments = ["conform", *["class/eero"] * readers, "--handed-in", "--format", format]
    report = Path("class/eero/report")
    assert cli(*arguments, "-o", report).status == 1
    first = report.read_bytes()
    report.write_bytes(first + b"stale")
    assert cli(*arguments, "-o", report).status == 1
    assert report.read_bytes() == first


def test_a_file_that_is_no_input_is_replaced_by_a_report(cli):
    assert cli("conform", "class/eero", "--command", "absent r.sh", "-o", "out").status == 1
    assert Path("out").read_text().startswith("reader ")


def test_a_partial_conversion_replaces_no_content(cli):
    Path("in").write_text(f"{SHORT}\n{BAD_PIECE}\n")
    Path("old").write_text("old")
    Path("empty").touch()
    run = cli("convert", "in", "--to", "fen", "-o", "old")
    assert run.status == 1
    assert "note: old is unchanged, since the output is incomplete" in run.err
    assert Path("old").read_text() == "old"
    for name in "new", "empty":
        assert cli("convert", "in", "--to", "fen", "-o", name).status == 1
        assert Path(name).read_text() == FEN


@pytest.mark.parametrize("command", ["inspect", "inspect --svg"])
def test_a_view_of_a_corrupt_record_is_complete(cli, command):
    Path("in").write_text(BAD_PIECE)
    assert cli(*command.split(), "in", "-o", "out").status == 1
    assert Path("out").read_bytes() == cli(*command.split(), "in").stdout


def test_a_view_that_stops_at_a_huge_record_is_not_complete(cli):
    Path("in").write_text(f"{SHORT}\n{SHORT[:-5]}{('XYZ99' + 'x' * 99) * 10_000}END00\n{SHORT}")
    before = Path("out").read_bytes()
    assert cli("inspect", "in", "-o", "out").status == 1
    assert Path("out").read_bytes() == before


def test_a_copy_with_a_record_that_fix_declines_is_complete(cli):
    Path("in").write_bytes(f"{MISCOUNTED}\n{BAD_PIECE}\n".encode())
    assert cli("fix", "in", "-o", "out").status == 1
    assert Path("out").read_text() == f"{SHORT}\n{BAD_PIECE}\n"


def test_redirected_output_is_finished_even_if_nobody_reads_the_notes():
    Path("in").write_text(f"{SHORT}\n" * 3)
    reader, writer = os.pipe()
    os.close(reader)
    with open("out", "w") as out:
        run = python(*SHAKKI, "convert", "in", "--to", "fen", stdout=out, stderr=writer)
    os.close(writer)
    assert run.returncode == 0
    assert Path("out").read_text() == FEN * 3


def test_a_rejected_check_appends_no_empty_array_to_its_input(tmp_path):
    file = tmp_path / "game"
    file.write_text(SHORT)
    with file.open("ab") as same:
        assert python(*SHAKKI, "check", "--format=json", file, stdout=same).returncode == 2
    assert file.read_text() == SHORT
