"""Every example in the manual is run."""

import doctest
import os
import re
import shutil
import subprocess

import pytest

import shakki_grammar as shakki
from shakki_grammar import campo, convert, readable

from ..conform import students
from ..support import ROOT, environment
from .markdown import COMMANDS, PAGES, blocks

TUTORIAL = ROOT / "docs" / "tutorial.md"


def tidy(text):
    return [line.rstrip() for line in text.rstrip().splitlines()]


def run_python(text, names):
    test = doctest.DocTestParser().get_doctest(text, names, "manual", None, 0)
    failed, tried = doctest.DocTestRunner().run(test, clear_globs=False)
    assert failed == 0
    assert bool(tried)
    names.update(test.globs)


def run_commands(text, _):
    for command, expected in re.findall(
        r"^\$ (.*)\n((?:[^$].*\n|\n)*)", text.replace("\n\n", "\n \n"), re.MULTILINE
    ):
        env = environment(PYTHONUNBUFFERED="1")
        run = subprocess.run(
            ["sh", "-c", f"{COMMANDS}({command}) 2>&1"],
            env=env,
            capture_output=True,
            encoding="utf-8",
        )
        printed, shown = tidy(run.stdout), tidy(expected)
        if shown[-1:] == ["..."]:
            # The page shows only the start of this output.
            shown.pop()
            del printed[len(shown) :]
        assert printed == shown


def is_from_the_examples(text, _):
    sources = [*(ROOT / "examples").glob("*.py"), ROOT / "shakki_grammar" / "grammar.py"]
    assert any(text in path.read_text("utf-8") for path in sources)


def is_a_record(text, _):
    game = shakki.loads(
        text, strict=True, grammar=shakki.CHESS if text.startswith("CHESS") else shakki.SHAKKI
    )
    losses = []
    convert.to_pgn(game, on_loss=losses.append)
    assert shakki.dumps(game) == text.strip()
    assert losses == []


def is_as_we_write_it(text, _):
    assert readable.dumps(readable.loads(text, strict=True)) == text


RUNNERS = {
    "pycon": run_python,
    "console": run_commands,
    "python": is_from_the_examples,
    "shakki": is_a_record,
    "json": lambda text, _: convert.from_json(text),
    "readable": is_as_we_write_it,
    "terrain": lambda text, _: campo.loads_terrain(text),
}
# Other tests and the scripts in .ci run these, and "text" is for pictures.
ELSEWHERE = {"abnf", "py", "sh", "powershell", "text"}


def create_the_users_files(folder):
    """Create the files that the pages assume, or tell their reader to save."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    (folder / "docs").mkdir()

    (clock,) = [text for language, text in blocks(TUTORIAL) if language == "python"]
    (folder / "clock.py").write_text(clock, "utf-8")

    wrong_reader = students.changed(students.CHUNK_IO, '"R": Piece.KNIGHT', '"R": Piece.ROOK')
    students.student(folder, wrong_reader)
    shutil.copytree(ROOT / "shakki_grammar" / "conform" / "default_modules", folder / "course")
    (folder / "submissions").mkdir()
    for name, reader in ("aino", students.CHUNK_IO), ("eero", wrong_reader):
        submission = students.student(folder / "submissions" / name, reader)
        shutil.copy(students.SOLUTIONS.parent / "thorough_tests.txt", submission / "test.py")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    create_the_users_files(tmp_path)
    monkeypatch.chdir(tmp_path)
    names = {}
    has_skipped = False
    for language, text in blocks(page):
        assert language in RUNNERS.keys() | ELSEWHERE
        if language == "console" and os.name != "posix":
            has_skipped = True
        elif language in RUNNERS:
            RUNNERS[language](text, names)
    if has_skipped:
        pytest.skip("its other examples pass, and its commands need sh, as POSIX has")


@pytest.mark.install
def test_the_tutorials_install_commands(tmp_path):
    (commands,) = [text for language, text in blocks(TUTORIAL) if language == "sh"]
    subprocess.run(["git", "clone", "-q", ROOT, tmp_path], check=True)
    script = f"{commands}cd examples\nshakki show opera.pgn"
    run = subprocess.run(["sh", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert "Morphy, Paul" in run.stdout, run.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path
        assert target.exists()
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub("[^a-z ]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


def test_the_picture_is_current():
    assert (ROOT / "docs" / "rematch.svg").read_text("utf-8").strip() == shakki.load(
        ROOT / "examples" / "rematch.shakki"
    ).svg()


@pytest.mark.parametrize(
    ("picture", "command"),
    [
        ("record.svg", ["inspect", "--svg", str(ROOT / "examples" / "rematch.shakki")]),
        ("rules.svg", ["grammar", "--svg"]),
    ],
)
def test_a_picture_is_what_its_command_draws(cli, picture, command):
    assert cli(*command).out == (ROOT / "docs" / picture).read_text("utf-8")
