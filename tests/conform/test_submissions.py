"""A class is graded as it is downloaded, with the teacher's own points, and on A+."""

import csv
import os
import re
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from shakki_grammar import conform
from shakki_grammar.conform import submissions
from shakki_grammar.conform.report import is_earlier_report

from ..support import ROOT, environment, posix_only
from .students import CHUNK_IO, ONLY_RAISES, changed

ENDLESS = "class ChunkIO:\n    def load_game(self, input):\n        while True: pass"


def make(path, files):
    """Make a zip or a folder."""
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                member = zipfile.ZipInfo()
                # The constructor would change a backslash on Windows.
                member.filename = name
                archive.writestr(member, content, zipfile.ZIP_DEFLATED)
        return path
    path.mkdir()
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(content, "utf-8")
    return path


def got(path, **options):
    return conform.judge(path, **options).findings[0].got


@pytest.fixture(params=["aino", "aino.zip"])
def submit(request, tmp_path):
    return lambda files: make(tmp_path / request.param, files)


@pytest.mark.parametrize(
    "name",
    ["chunkIO.py", "round 3/src/chunkIO.py", "aino_chunkIO.py", "a/V. Aino_12_chunkIO-1 (2).py"],
)
def test_the_file_is_found_with_its_neighbors(submit, name):
    helper = str(Path(name).with_name("helper.py").as_posix())
    junk = ["__MACOSX/._chunkIO.py", ".git/chunkIO.py", "venv/chunkIO.py", "test_chunkIO.py"]
    path = submit({name: f"import helper; {ONLY_RAISES}", helper: "", **dict.fromkeys(junk, "")})
    assert got(path) == "chunkIO.py:4: CorruptedChessFileError: no"


def test_handed_in_demands_the_exact_name_at_any_depth(tmp_path):
    prefixed = make(tmp_path / "a.zip", {"aino_chunkIO.py": ONLY_RAISES})
    assert got(prefixed, handed_in=True) == "aino_chunkIO.py must be named chunkIO.py"
    nested = make(tmp_path / "b.zip", {"src/chunkIO.py": ONLY_RAISES, "old_chunkIO.py": ""})
    assert got(nested, handed_in=True).startswith("chunkIO.py:4:")


def test_we_do_not_guess_among_several_files(submit):
    path = submit({"new/chunkIO.py": CHUNK_IO, "old/chunkIO.py": ONLY_RAISES})
    assert got(path).endswith(
        "several files that may be chunkIO.py: new/chunkIO.py, old/chunkIO.py"
    )


def test_the_file_at_the_top_is_the_course_s_choice_and_the_others_are_named(submit):
    report = conform.judge(submit({"chunkIO.py": ONLY_RAISES, "old/chunkIO.py": CHUNK_IO}))
    assert report.points == 0
    assert report.note.endswith("chunkIO.py was graded instead of old/chunkIO.py.")


def test_a_folder_around_the_work_changes_nothing(submit):
    report = conform.judge(submit({"a/chunkIO.py": ONLY_RAISES, "a/old_chunkIO.py": CHUNK_IO}))
    assert report.note.endswith("a/chunkIO.py was graded instead of a/old_chunkIO.py.")


def test_identical_copies_need_no_guess(tmp_path):
    folder = make(tmp_path / "aino", {"a/chunkIO.py": ONLY_RAISES})
    make(folder / "a.zip", {"a/chunkIO.py": (folder / "a/chunkIO.py").read_bytes()})
    assert got(folder).startswith("chunkIO.py:4:")


def test_a_zip_in_a_folder_is_opened_and_one_from_powershell_too(tmp_path):
    make(tmp_path / "aino" / "work.zip", {"src\\chunkIO.py": ONLY_RAISES})
    assert got(tmp_path / "aino").startswith("chunkIO.py:4:")
    assert os.listdir(tmp_path / "aino") == ["work.zip"]


def test_a_zip_writes_nothing_outside_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(make(tmp_path / "scratch", {})))
    outside = ["../../../a.py", "..\\..\\..\\b.py", (tmp_path / "c.py").as_posix()]
    path = make(tmp_path / "aino.zip", {"chunkIO.py": ONLY_RAISES, **dict.fromkeys(outside, "")})
    assert got(path).startswith("chunkIO.py:4:")
    assert sorted(each.name for each in tmp_path.rglob("*")) == ["aino.zip", "scratch"]


def test_a_zip_that_cannot_be_used_gets_the_reason(tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "_MAX_MEGABYTES", 1)
    large = make(tmp_path / "large.zip", {"chunkIO.py": ONLY_RAISES, "zeros": "0" * 1_000_000})
    assert "large.zip cannot be unpacked: it contains more than 1 MB" in got(large)
    assert got(make(tmp_path / "empty.zip", {})) == "the zip has no chunkIO.py"

    path = make(tmp_path / "aino.zip", {"chunkIO.py": CHUNK_IO})
    whole = path.read_bytes()
    path.write_bytes(whole[:200])
    assert "aino.zip was not opened" in got(path)
    path.write_bytes(whole[:100] + bytes(20) + whole[120:])
    assert got(path).startswith("aino.zip cannot be unpacked: ")
    flags = whole.rindex(b"PK\1\2") + 8
    path.write_bytes(whole[:flags] + b"\1" + whole[flags + 1 :])
    assert got(path) == "aino.zip cannot be unpacked: it needs a password"


@pytest.mark.parametrize("size", [10, pytest.param(100, marks=pytest.mark.slow)])
def test_a_mixed_class_gets_a_row_and_a_file_each(cli, tmp_path, size):
    kinds = [
        ("", {"chunkIO.py": CHUNK_IO}, "100", ""),
        (".zip", {"a/b/chunkIO.py": changed(CHUNK_IO, "OSError, ", "")}, "93", "only-our-error"),
        ("", {"a/x_chunkIO.py": changed(CHUNK_IO, "Piece.KNIGHT", "Piece.ROOK")}, "86", "pieces"),
        (".zip", {"chunkIO.py": "class ChunkIO"}, "0", "runs: chunkIO.py:1: SyntaxError"),
        ("", {"chunkIO.py": ENDLESS}, "0", "players: chunkIO.py:3: no answer"),
        ("", {}, "0", "runs: the folder has no"),
        (".zip", {}, "0", "runs: the zip has no"),
        ("", {"a/chunkIO.py": "1", "b/chunkIO.py": "2"}, "0", "runs: there are several"),
        (".zip", {"ChunkIO.py": ""}, "0", "runs: ChunkIO.py must be named"),
        ("", {"chunkIO.py": ONLY_RAISES}, "0", "players: chunkIO.py:4"),
    ] * (size // 10)
    paths = [make(Path("class", f"s{n}{kind[0]}"), kind[1]) for n, kind in enumerate(kinds)]
    run = cli("conform", *paths, "--format", "csv", "--feedback", "out", "--timeout", 1)
    rows = csv.DictReader(run.out.splitlines())
    assert len(os.listdir("out")) == size
    for path, row, (_, _, points, reason) in zip(paths, rows, kinds, strict=True):
        assert (Path(row["reader"]), row["points"]) == (path, points)
        assert row["main_reason"].startswith(reason)
        assert bool(row["main_reason"]) == bool(reason)
        feedback = Path("out", f"{path.name}.txt").read_text("utf-8")
        assert f": {points} of 100 points\n" in feedback


def test_what_cannot_be_opened_gets_a_row_or_is_named(cli):
    make(Path("aino"), {"v1/chunkIO.py": ONLY_RAISES, "final.zip": "damaged"})
    for name in "eero.7z", "lauri_chunkIO.py.txt", "notes.txt":
        Path(name).touch()
    run = cli("conform", *sorted(os.listdir()), "--format", "csv")
    reasons = {row["reader"]: row["main_reason"] for row in csv.DictReader(run.out.splitlines())}
    assert list(reasons) == ["aino", "eero.7z", "lauri_chunkIO.py.txt"]
    assert "eero.7z was not opened" in reasons["eero.7z"]
    assert reasons["lauri_chunkIO.py.txt"].endswith(".txt must be named chunkIO.py")
    assert "note: aino: v1/chunkIO.py was graded instead of final.zip." in run.err


def test_students_who_share_a_folder_share_no_files(tmp_path):
    writes = 'open("game.txt", "a").close(); open(__file__ + ".txt", "a").close()\n'
    folder = make(tmp_path / "class", {"aino_chunkIO.py": writes + ONLY_RAISES})
    (folder / "corrupted_chess_file_error.py").write_text("from another student")
    assert got(folder / "aino_chunkIO.py").startswith("chunkIO.py:5:")
    assert sorted(os.listdir(folder)) == ["aino_chunkIO.py", "corrupted_chess_file_error.py"]


def test_a_template_that_is_wrong_is_not_the_student_s_failure(cli):
    make(Path("template"), {"board.py": "class Board"})
    run = cli("conform", make(Path("aino"), {"chunkIO.py": CHUNK_IO}), "--template", "template")
    assert (run.status, run.out) == (2, "")
    assert "board.py" in run.err


def test_the_main_reason_is_the_finding_that_costs_the_most(cli):
    source = changed(CHUNK_IO, "Piece(player,", "Piece(player.name,").replace("OSError, ", "")
    run = cli("conform", make(Path("aino"), {"chunkIO.py": source}), "--format", "csv")
    assert next(csv.DictReader(run.out.splitlines()))["main_reason"].startswith("only-our-error")


def test_feedback_files_have_their_own_names_and_replace_nothing(cli):
    paths = [make(Path("class", name), {}) for name in ("a b", "a_b")]
    arguments = ["--format", "html", "--feedback", "class/out"]
    page = make(Path("class/out"), {}) / "a b.html"
    assert cli("conform", *paths, paths[0], *arguments).status == 2
    assert cli("conform", *paths, *arguments, "-o", page).status == 2
    # The folder of feedback may be among the paths, and is not a submission.
    run = cli("conform", *paths, "class/out", *arguments)
    assert run.status == 1
    assert "The rules that the class failed most often" in run.out
    assert set(os.listdir("class/out")) == {"a b.html", "a_b.html"}
    assert page.read_text().endswith("</html>\n")
    assert "a_b" not in page.read_text()

    page.write_text(page.read_text() + "my own notes")
    assert cli("conform", *paths, *arguments).status == 2
    assert page.read_text().endswith("my own notes")


def test_an_earlier_report_that_has_only_a_note_is_recognized(tmp_path):
    file = tmp_path / "report.txt"
    file.write_text("aino: 100 of 100 points\n\nchunkIO.py was graded instead of old/chunkIO.py.\n")
    assert is_earlier_report(str(file))


def test_a_teacher_s_own_points(cli):
    path = make(Path("aino"), {"chunkIO.py": changed(CHUNK_IO, "Piece.KNIGHT", "Piece.ROOK")})
    Path("points.toml").write_text("pieces = 50\r\nstream-open = 0\r\n", "utf-8-sig")
    run = cli("conform", path, "--points", "points.toml")
    assert run.out.startswith("aino: 85 of 141 points\n")
    assert run.out.endswith("Points lost: pieces 50, whole-records 6.\n")
    assert cli("conform", path, "--points", "points.toml", "-o", "points.toml").status == 2


@pytest.mark.parametrize(
    "text",
    ["peices = 1", "runs = 1", "pieces = -1", "pieces = 1.5", "pieces = true", "[pieces]", "a: 1"],
)
def test_wrong_points_are_a_usage_error(cli, text):
    Path("points.toml").write_text(text)
    run = cli("conform", make(Path("aino"), {"chunkIO.py": ONLY_RAISES}), "--points", "points.toml")
    assert (run.status, run.out) == (2, "")


@posix_only("a shell")
@pytest.mark.parametrize(
    ("has_template", "expected"), [(True, "grade\n"), (False, "error\ngrade\n")]
)
def test_the_recipe_for_the_platform_tells_its_own_failure_from_the_student_s(
    tmp_path, has_template, expected
):
    manual = (ROOT / "docs" / "teachers.md").read_text("utf-8")
    recipe = re.search(r"(?s)#!/bin/sh\n(.*?)```", manual)[1].replace(" /", " ./")
    for folder in ["feedback", "submission/user", *["exercise/template"] * has_template]:
        (tmp_path / folder).mkdir(parents=True)
    platform = f"""
        shakki() {{ {shlex.quote(sys.executable)} -m shakki_grammar "$@"; }}
        capture() {{ "$@" >> feedback/out 2> feedback/err; }}
        alias set-error='echo error #' grade='echo grade'
    """
    run = subprocess.run(
        ["sh", "-c", f"{platform}\n{recipe}"], cwd=tmp_path, env=environment(), capture_output=True
    )
    assert run.stdout.decode() == expected
