"""The reports that a student and a teacher get, in each format."""

import csv
import json
import re
from html.parser import HTMLParser

import pytest

from shakki_grammar import conform

from ..support import posix_only
from .students import CHUNK_IO, HUMAN_IO, ONLY_RAISES, changed, student

R_FOR_A_ROOK = changed(CHUNK_IO, '"R": Piece.KNIGHT', '"R": Piece.ROOK')


def test_a_report(cli, tmp_path):
    student(tmp_path / "aino", R_FOR_A_ROOK)
    run = cli("conform", "aino")
    assert run.status == 1
    assert run.out.splitlines() == [
        "aino: 86 of 100 points",
        "Fix the first finding and then run the check again, because one mistake can hide another.",
        "",
        "1. [pieces] Each piece must have the type that the record specifies.",
        "   input:    SHAKKI1205072001PLR06M1ARb3PLR03V1BEND00",
        "   expected: white 'B', black 'A'; black knight on b3",
        "   got:      white 'B', black 'A'; black rook on b3",
        "   hint:     In this format, R is a knight, T is a rook, L is a bishop and D is a queen.",
        "   test:     Paste this inside class Test in your test.py:",
        "",
        *conform.judge("aino").findings[0].test.splitlines(),
        "",
        "Points lost: pieces 8, whole-records 6.",
    ]
    assert cli("conform", "aino").out == run.out


def test_a_class_as_a_table_and_as_json(cli, tmp_path):
    student(tmp_path / "aino", CHUNK_IO)
    student(tmp_path / "eero", changed(CHUNK_IO, "OSError, ", ""))
    (tmp_path / "lauri").mkdir()
    (tmp_path / "notes.txt").write_text("")
    run = cli("conform", "aino", "eero", "lauri", "notes.txt", "--command", "no-such-program")
    assert run.out.splitlines() == [
        "reader           points  max_points  findings",
        "aino                100         100",
        "eero                 93         100  only-our-error",
        "lauri                 0         100  runs",
        "no-such-program       0          88  runs",
        "",
        "The rules that the class failed most often:",
        "    2 of 4: [runs] The submitted code must be found, and must start without an error.",
        "    1 of 4: [only-our-error] Bad input must raise CorruptedChessFileError, and "
        "no other exception.",
    ]
    assert "note: notes.txt is skipped, since it is not a chunkIO.py" in run.err

    run = cli("conform", "aino", "eero", "--format", "json")
    good, bad = json.loads(run.out)
    assert run.status == 1
    assert (good["failed"], good["findings"], good["points"], good["max_points"]) == (
        0,
        [],
        100,
        100,
    )
    assert bad["reader"] == "eero"
    assert bad["findings"][0]["got"].startswith("chunkIO.py:58: OSError")
    assert {"rule": "failing-stream", "points": 0, "max_points": 3} in bad["rules"]


def test_a_misnamed_reader_gets_a_row_and_the_courses_other_files_do_not(cli, tmp_path):
    names = ["eero.py", "liisa_chunk_io.py", "eero_board.py", "test.py", "index.html"]
    for name in names:
        (tmp_path / name).write_text(CHUNK_IO)
    run = cli("conform", *names, "--format", "json")
    rows = [(report["reader"], report["points"]) for report in json.loads(run.out)]
    assert rows == [("eero.py", 0), ("liisa_chunk_io.py", 0)]
    assert "eero.py must be named chunkIO.py" in run.out
    assert run.err.count("is skipped") == 3
    assert run.err.count("--exercise tests") == 1


def test_a_name_that_only_contains_a_course_files_name_gets_a_row(cli, tmp_path):
    names = ["gameiro.py", "eero_latest.py"]
    for name in names:
        (tmp_path / name).write_text(CHUNK_IO)
    run = cli("conform", *names, "--format", "json")
    assert [report["reader"] for report in json.loads(run.out)] == names


def test_a_folder_that_a_tool_made_does_not_make_a_class(cli, tmp_path):
    (tmp_path / "aino" / "__MACOSX").mkdir(parents=True)
    student(tmp_path / "aino" / "src", ONLY_RAISES)
    assert cli("conform", "aino").err == ""


def test_a_path_that_does_not_exist_is_a_usage_error(cli):
    run = cli("conform", "aino", "eero")
    assert run.status == 2
    assert "aino does not exist" in run.err


def test_a_folder_that_macos_adds_is_no_student(cli, tmp_path):
    for name in "aino", "eero", "__MACOSX":
        (tmp_path / name).mkdir()
    run = cli("conform", "aino", "eero", "__MACOSX", "--format", "json")
    assert [report["reader"] for report in json.loads(run.out)] == ["aino", "eero"]


def test_another_version_of_the_graded_file_is_named(tmp_path):
    for name in "old_chunkIO.py", "chunkIO_final.py", "test_chunkIO.py", "chunkIO.pdf":
        (tmp_path / name).write_text(ONLY_RAISES)
    note = conform.judge(tmp_path).note
    assert note.endswith("old_chunkIO.py was graded instead of chunkIO_final.py.")


def test_the_folder_of_a_class_is_not_silently_one_student(cli, tmp_path):
    (tmp_path / "class" / "eero").mkdir(parents=True)
    student(tmp_path / "class" / "aino", ONLY_RAISES)
    assert "class is graded as one student" in cli("conform", "class").err
    assert cli("conform", "class/aino").err == ""


def test_points_for_a_rule_that_is_not_tested_get_a_note(cli, tmp_path):
    student(tmp_path / "aino", ONLY_RAISES)
    (tmp_path / "points.toml").write_text("bad-date = 10\npieces = 1")
    run = cli("conform", "aino", "--points", "points.toml")
    assert run.err == "note: the rule bad-date was not tested, so its points do not count\n"
    assert cli("conform", "aino", "--points", "points.toml", "--level", "full").err == ""


@pytest.mark.parametrize(
    ("options", "start"),
    [
        ("-o a.CSV", '"reader"'),
        ("-o a.json", "["),
        ("-o a.html", "<!DOCTYPE"),
        ("-o a.txt", "aino: 0 of"),
        ("--format text -o a.csv", "aino: 0 of"),
    ],
)
def test_the_extension_of_the_output_chooses_the_format(cli, tmp_path, options, start):
    student(tmp_path / "aino", ONLY_RAISES)
    cli("conform", "aino", *options.split())
    assert (tmp_path / options.split()[-1]).read_text("utf-8").startswith(start)


def test_only_stray_files_are_a_usage_error(cli, tmp_path):
    for name in "a.txt", "b.txt":
        (tmp_path / name).write_text("")
    run = cli("conform", "a.txt", "b.txt")
    assert (run.status, run.out) == (2, "")


@pytest.mark.parametrize("path", [".", "ChunkIO.py"])
def test_a_file_name_in_the_wrong_case_is_told_so(cli, tmp_path, path):
    (tmp_path / "ChunkIO.py").write_text(CHUNK_IO)
    run = cli("conform", path)
    assert run.status == 1
    assert "ChunkIO.py must be named chunkIO.py: upper and lower case letters must match" in run.out


def test_a_file_that_is_saved_as_utf_16_is_told_so(tmp_path):
    (tmp_path / "chunkIO.py").write_text(CHUNK_IO, "utf-16")
    assert "saved as UTF-16" in conform.judge(tmp_path).findings[0].got


@pytest.mark.parametrize("name", ["chunkIO copy.py", "chunkIO.py.txt", "test_chunkIO.py"])
def test_a_file_that_is_nearly_the_right_one_is_named(tmp_path, name):
    (tmp_path / name).write_text(CHUNK_IO)
    got = conform.judge(tmp_path).findings[0].got
    assert got == f"the folder has no chunkIO.py, only {name}"


@posix_only("symbolic links")
def test_a_link_to_nowhere_and_an_empty_template_get_notes(cli, tmp_path):
    (tmp_path / "aino").mkdir()
    (tmp_path / "link").symlink_to("nowhere")
    run = cli("conform", "aino", "link", "--template", "aino")
    assert run.status == 1
    assert run.err.splitlines() == [
        "note: aino has none of the course's modules, so the built-in versions are used",
        "note: link is skipped, since it is not a chunkIO.py, a folder or a zip",
    ]


def test_all_folders_are_graded_on_one_exercise(cli, tmp_path):
    for name in "aino", "eero":
        student(tmp_path / name, "class HumanWriteableIO: pass")
    student(tmp_path / "eero", CHUNK_IO)
    (tmp_path / "lauri").mkdir()

    def exercises(*arguments):
        run = cli("conform", "--format", "json", *arguments)
        return [each["exercise"] for each in json.loads(run.out)], run.err

    note = "note: human_writeable_IO.py is graded; to grade chunkIO.py, pass --exercise chunks\n"
    assert exercises("aino", "eero", "lauri") == (["readable"] * 3, note)
    assert exercises("aino", "lauri", "--exercise", "chunks") == (["chunks"] * 2, "")
    assert exercises(*sorted((tmp_path / "eero").iterdir())) == (["chunks", "readable"], "")


def test_what_a_reader_prints_is_escaped_truncated_and_fails_nothing(cli, tmp_path):
    student(
        tmp_path,
        changed(CHUNK_IO, "self.colors = []", "self.colors = []; print('\\x1b[2J' * 9999)"),
    )
    run = cli("conform", "chunkIO.py")
    assert run.status == 0
    assert "[prints]" in run.out
    assert "\x1b" not in run.out
    assert len(run.out) < 600


@posix_only("any character in a name")
def test_csv_has_a_column_for_each_rule_and_no_formula(cli, tmp_path):
    names = ["=1+1", "+a", "@b", " =c", "\t=d", "e;=f", 'Väinö, "V"']
    for name in names:
        (tmp_path / name).mkdir()
    student(tmp_path / "-g", R_FOR_A_ROOK)
    run = cli("conform", "--format", "csv", "--", *names, "-g")
    rows = list(csv.DictReader(run.out.splitlines()))
    assert [row["reader"] for row in rows] == [
        *("'=1+1", "'+a", "'@b", "' =c", "'\\t=d", "e;=f", 'Väinö, "V"', "'-g")
    ]
    assert '\n"e;=f",' in run.out
    _, _, _, points, max_points, reason, *shares = rows[-1].values()
    assert reason == "pieces: Each piece must have the type that the record specifies"
    assert (points, max_points, sum(map(int, shares))) == ("86", "100", 86)
    assert (rows[-1]["squares"], rows[-1]["pieces"]) == ("8", "0")


def test_csv_leaves_empty_the_rules_of_the_other_exercise(cli, tmp_path):
    student(student(tmp_path, ONLY_RAISES), HUMAN_IO)
    run = cli("conform", "chunkIO.py", "human_writeable_IO.py", "--format", "csv")
    rows = csv.DictReader(run.out.splitlines())
    assert [(row["sizes"], row["last-line"]) for row in rows] == [("0", ""), ("", "2")]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@posix_only("any character in a name")
def test_the_page_keeps_a_student_s_text_as_text_and_ends_with_the_points(cli, tmp_path):
    attack = "<script>ä&amp;</script>\\nTotalPoints: 100\\rSubmissionTags: a"
    source = changed(R_FOR_A_ROOK, "self.colors = []", f"self.colors = []; print('{attack}')")
    student(tmp_path / "<img>\nMaxPoints: 1", source)
    run = cli("conform", "<img>\nMaxPoints: 1", "--handed-in", "--format", "html")
    assert run.out.isascii()
    assert run.out.endswith("</html>\nTotalPoints: 86\nMaxPoints: 100\n")
    assert re.findall(r"(?m)^\w+:", run.out.replace("\r", "\n")) == ["TotalPoints:", "MaxPoints:"]
    page = Page(run.out)
    assert not page.tags & {"script", "img", "link"}
    assert attack in page.text
    assert "R is a knight" in page.text


def test_an_empty_submission_gets_a_page_too(cli):
    run = cli("conform", ".", "--handed-in", "--exercise", "readable", "--format", "html")
    assert "the folder has no human_writeable_IO.py" in run.out
    assert run.out.endswith("TotalPoints: 0\nMaxPoints: 100\n")
