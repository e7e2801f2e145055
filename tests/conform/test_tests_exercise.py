"""A student's `test.py` earns the points of the mistakes that it catches."""

import json
from pathlib import Path

import pytest

from shakki_grammar import conform
from shakki_grammar.conform.exercises.tests import MISTAKES, make_reader

from ..support import REMATCH
from . import in_process
from .students import CHUNK_IO, student

THOROUGH = Path(__file__).with_name("thorough_tests.txt").read_text("utf-8")
START = f"""import unittest
from io import StringIO
from chunkIO import *

EXAMPLE = {REMATCH!r}

def load(text=EXAMPLE):
    return ChunkIO().load_game(StringIO(text))

class Test(unittest.TestCase):
"""
NAME = """
    def test_name(self):
        self.assertEqual(load().get_black().get_name(), "Marko")
"""
WHOLE_EXAMPLE = """
    def test_example(self):
        stream = StringIO(EXAMPLE)
        load()
        game = ChunkIO().load_game(stream)
        self.assertFalse(stream.closed)
        self.assertEqual((game.black.name, game.white.name), ("Marko", "Lauri"))
        found = {(c, r): game.board.get_piece(c, r) for c in range(8) for r in range(8)}
        self.assertEqual(
            {at: (piece.type, piece.owner) for at, piece in found.items() if piece},
            {
                (0, 3): (Piece.KING, game.black), (1, 2): (Piece.PAWN, game.black),
                (0, 5): (Piece.ROOK, game.black), (2, 2): (Piece.PAWN, game.black),
                (3, 2): (Piece.KING, game.white), (5, 0): (Piece.KNIGHT, game.white),
            },
        )
"""


@pytest.fixture
def grade(tmp_path):
    def grade(source, **options):
        (tmp_path / "test.py").write_text(source, "utf-8")
        return conform.judge(tmp_path / "test.py", **options)

    return grade


def rules(report):
    return [finding.rule for finding in report.findings]


def test_the_correct_reader_is_correct(tmp_path):
    report = in_process.judge(student(tmp_path, make_reader(None)))
    assert (report.points, report.findings) == (100, ())


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake.description[:40])
def test_each_mistake_is_one_that_a_reader_would_lose_points_for(tmp_path, mistake):
    assert make_reader(None).count(mistake.old) == 1
    folder = student(tmp_path, make_reader(mistake))
    # The shared board would outlast its case in this process.
    report = conform.judge(folder) if mistake.rule == "fresh-state" else in_process.judge(folder)
    assert report.findings[0].rule == mistake.rule or (
        report.findings[0].rule == "only-our-error" and "Error" in mistake.description
    ), report


def test_thorough_tests_get_full_points_whatever_the_student_s_reader_is(grade, tmp_path):
    student(tmp_path, "raise SystemExit")
    report = grade(THOROUGH)
    assert (report.points, report.max_points, report.findings) == (100, 100, ())
    assert (report.exercise, report.passed, report.failed) == ("tests", len(MISTAKES), 0)


def test_all_that_the_example_can_show_earns_less_than_half(grade):
    report = grade(START + WHOLE_EXAMPLE)
    assert 20 < report.points < 50
    assert len(report.findings) == report.failed == len(MISTAKES) - report.passed
    assert "your tests do not catch a reader that accepts a record that has no END" in str(report)
    assert "_require" not in str(report)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("def test_it(self): pass", ["assertions"]),
        ("def test_it(self): load(); self.assertTrue(True)", ["assertions"]),
        ("def test_it(self): self.assertIsNotNone(load())", ["assertions"]),
        ("def test_it(self): self.skipTest('later')", ["assertions"]),
        ("def test_it(self): self.fail()", ["wrong-test"]),
        ("def test_it(self): raise SystemExit", ["wrong-test"]),
        ("def test_it(self): __import__('os')._exit(0)", ["wrong-test"]),
        ("def test_it(self):\n        with self.subTest(): self.fail()", ["wrong-test"]),
        (f"setUpClass = classmethod(lambda cls: 1 / 0){NAME}", ["wrong-test"]),
        ("def test_it(self): self.assertTrue(open('made', 'x'))", ["wrong-test"]),
        ("def check(self): pass", ["runs"]),
        ("def test_it(self)", ["runs"]),
        (f"{NAME}class Test: pass", ["runs"]),
        (f"{NAME}Tests = Test; del Test", ["runs"]),
        (f"{NAME}unittest.main()", ["runs"]),
    ],
)
def test_tests_that_tell_nothing_get_nothing(grade, body, expected):
    report = grade(f"{START}    {body}")
    assert (report.points, report.max_points, rules(report)) == (0, 100, expected)


def test_a_wrong_or_endless_test_is_reported_and_the_others_count(grade):
    wrong = """
    def test_miscounted(self):
        try:
            load(EXAMPLE.replace("PLR13", "PLR12"))
        except CorruptedChessFileError:
            self.fail("it should load")

    def test_endless(self):
        while True: pass
"""
    report = grade(START + NAME + wrong, timeout=0.5)
    assert report.points == grade(START + NAME).points > 0
    endless, miscounted, *_ = report.findings
    assert endless.got == "test_endless fails on a correct reader: test.py:22: no answer in 0.5 s"
    assert miscounted.got.endswith("test.py:19: AssertionError: it should load")
    assert "a piece continues past the end of its chunk" in miscounted.hint


def test_a_test_may_use_what_an_earlier_one_has_left(grade):
    in_order = """
    def test_1(self):
        Test.game = load()

    def test_2(self):
        self.assertEqual(Test.game.get_black().get_name(), "Marko")
"""
    assert grade(START + in_order).points == grade(START + NAME).points


def test_an_expected_failure_that_passes_catches_the_mistake(grade):
    rejection = """
    @unittest.expectedFailure
    def test_header(self):
        load(EXAMPLE.replace("SHAKKI", "SHOKKI"))
"""
    assert conform.Share("header", 3, 3) in grade(START + rejection).rules


def test_a_teacher_s_points_are_shared_among_the_mistakes(grade):
    report = grade(START + NAME, points={"names": 10})
    assert conform.Share("names", 5, 10) in report.rules
    assert report.max_points == 106


def test_a_class_is_graded_on_its_tests_only_when_asked(cli, tmp_path):
    for name, source in ("aino", THOROUGH), ("eero", START + NAME):
        (student(tmp_path / name, CHUNK_IO) / "test.py").write_text(source, "utf-8")
    (tmp_path / "eero" / "chunkIO.py").unlink()

    def graded(*arguments):
        reports = json.loads(cli("conform", "--format", "json", *arguments).out)
        return [(report["exercise"], report["points"] == 100) for report in reports]

    assert graded("aino", "eero", "--exercise", "tests") == [("tests", True), ("tests", False)]
    assert graded("aino/test.py", "eero/test.py") == [("tests", True), ("tests", False)]
    assert graded("aino/test.py", "aino/chunkIO.py") == [("chunks", True)]
    assert graded("eero", "--handed-in") == [("chunks", False)]
    assert cli("conform", "aino/test.py", "--dialect", "chess").status == 2
    assert cli("conform", "aino/test.py", "--dialect", "shakki").status == 0
