"""Every command that prints a file can write it with -o."""

from pathlib import Path

import pytest

from ..support import BAD_PIECE, MISCOUNTED, ROOT, SHORT, SILENT, python

FINNISH = MISCOUNTED.replace("Lauri", "Väinö")
COMMANDS = [
    "new --white Väinö --black 李",
    "generate --seed 1",
    "board chess",
    "board draughts --svg",
    "fix in",
    "inspect in",
    "inspect in --fields",
    "inspect in --format json",
    "inspect in --svg",
    "grammar",
    "grammar --svg",
    "convert valid --to pgn",
    "conform Väinö --handed-in --format csv",
    "conform Väinö --handed-in",
]


@pytest.fixture(autouse=True)
def files(cli):
    Path("in").write_bytes(FINNISH.encode())
    Path("valid").write_bytes(SHORT.replace("Lauri", "Väinö").encode())
    Path("corrupt").write_bytes(BAD_PIECE.encode())
    Path("empty").touch()
    Path("Väinö").mkdir()
    Path("out").write_bytes(b"old")


@pytest.mark.parametrize("command", COMMANDS)
def test_the_file_has_what_would_have_been_printed(cli, command):
    printed = cli(*command.split())
    assert printed.stdout
    assert cli(*command.split(), "-o", "out") == printed._replace(stdout=b"")
    assert Path("out").read_bytes() == printed.stdout
    assert cli(*command.split(), "--output", "-") == printed


def test_campo_writes_a_terrain(campo_cli):
    assert campo_cli("new", 5, 8, "--seed", 1, "-o", "out") == SILENT
    assert Path("out").read_bytes() == campo_cli("new", 5, 8, "--seed", 1).stdout


@pytest.mark.parametrize(("command", "text"), [("board chess", "♔"), ("inspect valid", "Väinö")])
def test_the_file_is_utf_8_with_line_feeds_whatever_the_terminal_is(command, text):
    python("-m", "shakki_grammar", *command.split(), "-o", "out", env={"PYTHONIOENCODING": "ascii"})
    assert text.encode() in Path("out").read_bytes()
    assert b"\r" not in Path("out").read_bytes()


def test_fix_keeps_the_encoding_of_its_input(cli):
    Path("in").write_bytes(FINNISH.encode("utf-16"))
    assert cli("fix", "in", "-o", "out").status == 0
    assert Path("out").read_bytes() == SHORT.replace("Lauri", "Väinö").encode("utf-16")


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("new --white Väinämöinen --black B", 2),
        ("generate --fault no-such-code", 2),
        ("fix corrupt", 1),
        ("fix missing", 2),
        ("fix in --write", 2),
        ("fix out", 2),
        ("inspect out", 2),
        ("inspect in --encoding utf-32", 1),
        ("convert empty --to html", 1),
        ("conform missing", 2),
    ],
)
def test_a_command_that_fails_leaves_the_old_file_and_makes_no_other(cli, command, status):
    before = sorted(Path().iterdir())
    assert cli(*command.split(), "-o", "out").status == status
    assert Path("out").read_bytes() == b"old"
    assert sorted(Path().iterdir()) == before


def test_a_result_that_is_empty_replaces_the_old_one(cli):
    assert cli("generate", "--count", 0, "-o", "out") == SILENT
    assert Path("out").read_bytes() == b""


def test_a_failure_of_the_command_is_not_reported_at_its_output(cli):
    assert cli("conform", "missing", "-o", "out").err == cli("conform", "missing").err


@pytest.mark.parametrize("command", ["conform Väinö", "grammar"])
def test_no_output_replaces_source_code(cli, command):
    Path("Väinö/chunkIO.py").write_text("pass")
    run = cli(*command.split(), "-o", "Väinö/chunkIO.py")
    assert run.err == "shakki: Väinö/chunkIO.py is Python source, which -o does not replace\n"
    assert Path("Väinö/chunkIO.py").read_text() == "pass"


def test_a_readable_file_has_no_parts_to_write(cli):
    assert cli("inspect", ROOT / "examples" / "club.sav", "-o", "out").status == 2
    assert Path("out").read_bytes() == b"old"


@pytest.mark.parametrize("name", ["new", "generate", "board", "fix", "inspect", "grammar"])
def test_the_example_in_the_help_writes_a_file(cli, name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    Path("rematch.shakki").write_text(SHORT)
    Path("miscounted.shakki").write_text(MISCOUNTED)
    _, *words = cli(name, "--help").out.splitlines()[-1].split()
    assert cli(*words).status == 0
    assert Path(words[words.index("-o") + 1]).read_bytes()


@pytest.mark.parametrize("command", ["board chess", "grammar", "inspect -"])
def test_an_svg_file_gets_a_picture(cli, command):
    assert cli(*command.split(), "-o", "out.SVG", stdin=SHORT).status == 0
    assert Path("out.SVG").read_text("utf-8") == cli(*command.split(), "--svg", stdin=SHORT).out
