"""What is graded, and how many points it gets."""

import json
import os
import pickle
import shlex
import shutil
import subprocess
import sys

import long_names
import pytest
import rating

import shakki_grammar as shakki
from shakki_grammar import CHESS, SHAKKI, conform
from shakki_grammar.conform.exercises import CHUNKS, EXERCISES, READABLE
from shakki_grammar.conform.exercises.common import Exam
from shakki_grammar.conform.readers import CommandReader

from ..manual.markdown import COMMANDS, blocks, table
from ..support import BAD_PIECE, PLACEMENT, ROOT, SHORT, environment, posix_only, slow
from . import in_process
from .students import CHUNK_IO, HUMAN_IO, ONLY_RAISES, SOLUTIONS, changed, solution, student

DEFAULT_MODULES = ROOT / "shakki_grammar" / "conform" / "default_modules"
ENGLISH_CHUNK_IO = CHUNK_IO
for finnish, english in [
    ('[:6] != "SHAKKI"', '[:5] != "CHESS"'),
    ('"R"', '"N"'),
    ('"T"', '"R"'),
    ('"D"', '"Q"'),
    ('"L"', '"B"'),
    ('"M"', '"B"'),
    ('"V"', '"W"'),
]:
    ENGLISH_CHUNK_IO = changed(ENGLISH_CHUNK_IO, finnish, english)


def python_command(code):
    return shlex.join([sys.executable, "-S", "-c", code])


@pytest.fixture
def template(tmp_path):
    return shutil.copytree(DEFAULT_MODULES, tmp_path / "template")


STYLES = sorted(path.stem for path in SOLUTIONS.iterdir())


@pytest.mark.parametrize("style", STYLES)
def test_a_correct_solution_gets_full_points(tmp_path, style):
    report = in_process.judge(student(tmp_path, solution(style)))
    assert (report.points, report.findings, report.note) == (100, (), None)


@pytest.mark.parametrize("source", [CHUNK_IO, HUMAN_IO], ids=["chunks", "readable"])
def test_a_child_process_gives_the_report_that_the_tests_get_in_process(tmp_path, source):
    student(tmp_path, changed(source, "Piece.KNIGHT", "Piece.ROOK").replace("OSError, ", ""))
    report = conform.judge(tmp_path)
    assert len(report.findings) == 2
    assert in_process.judge(tmp_path) == report


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
def test_a_correct_solution_gets_full_points_with_the_template_and_without(
    tmp_path, template, style
):
    folder = student(tmp_path / "student", solution(style))
    (file,) = folder.iterdir()
    reports = [
        conform.judge(folder),
        conform.judge(file, template=template, handed_in=True, seed=1),
        conform.judge(student(template, solution(style)), seed=2),
    ]
    assert os.listdir(folder) == [file.name]
    for report in reports:
        assert (report.points, report.max_points, report.failed) == (100, 100, 0), report
        assert (report.findings, report.note) == ((), None)


@pytest.mark.parametrize("grammar", [SHAKKI, CHESS], ids=["shakki", "chess"])
def test_the_built_in_readers_pass_at_the_full_level(tmp_path, grammar):
    student(tmp_path, "from shakki_grammar.course import HumanWriteableIO")
    report = in_process.judge(tmp_path, level="full", grammar=grammar)
    assert (report.findings, report.points) == ((), 106)
    if grammar is SHAKKI:
        student(tmp_path, "from shakki_grammar.course import ChunkIO")
        report = in_process.judge(tmp_path, level="full")
        assert (report.findings, report.points) == ((), 108)


def test_the_full_level_tests_more(tmp_path):
    assert in_process.judge(student(tmp_path, CHUNK_IO), level="full").failed > 0


def test_a_reader_that_only_raises_gets_nothing_and_is_soon_done(tmp_path):
    source = ONLY_RAISES.replace("raise", 'print(file=open("calls", "a")); raise')
    report = conform.judge(student(tmp_path, source))
    assert (report.points, report.passed) == (0, 0)
    assert (
        report.note == "The reader did not load any valid record, so the other cases were not run."
    )
    assert len((tmp_path / "calls").read_text()) < 20


def test_a_reader_that_knows_the_answer_without_reading_gets_nothing(tmp_path):
    fixed = "input = __import__('io').StringIO('SHAKKI1205072001PLR03M1APLR03V1BEND00')"
    source = changed(CHUNK_IO, "self.colors = []", f"self.colors = []; {fixed}")
    report = in_process.judge(student(tmp_path, source))
    assert report.points == 0
    assert report.note == "The reader returns the same game for every record, so it gets no points."


@pytest.mark.parametrize("loop", ["while False:", "while at < len(data) and 1 / 0:"])
def test_rejections_earn_nothing_until_a_piece_loads(tmp_path, loop):
    source = changed(CHUNK_IO, "while at < len(data):", loop)
    report = in_process.judge(student(tmp_path, source.replace("KeyError", "Exception")))
    assert [
        share for share in report.rules if CHUNKS.rules[share.rule].is_rejection and share.points
    ] == []
    assert report.points == 24
    assert report.note.startswith("Rejecting corrupt records earns points only after")


def test_one_small_mistake_costs_only_its_rule(tmp_path):
    source = changed(CHUNK_IO, "Piece(player,", "Piece(Player(player.name, player.color),")
    report = in_process.judge(student(tmp_path, source))
    assert [share for share in report.rules if not share.points] == [conform.Share("owners", 0, 4)]
    assert pickle.loads(pickle.dumps(report)) == report


def test_the_modules_of_the_template_come_before_those_beside_the_reader(tmp_path):
    folder = student(tmp_path / "student", CHUNK_IO)
    for each in folder, tmp_path:
        (each / "piece.py").write_text(f"raise ImportError({each.name!r})")
    (tmp_path / "chunkIO.py").write_text("the template's own skeleton")
    assert conform.judge(folder, template=tmp_path).findings[0].got.endswith(tmp_path.name)
    (tmp_path / "piece.py").unlink()
    assert conform.judge(folder, template=tmp_path).findings[0].got.endswith("student")


@pytest.mark.parametrize(
    "setup",
    [
        "sys.stdout.reconfigure(encoding='utf-8'); sys.stderr.encoding.lower()",
        "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')",
        "sys.stdout = codecs.getwriter('utf-8')(sys.stdout.detach())",
        "sys.stdout = open(sys.stdout.fileno(), 'w', encoding='utf-8', buffering=1)",
    ],
)
def test_a_reader_may_set_up_its_output_as_in_plain_python(tmp_path, setup):
    source = f"import codecs, io, sys; {setup}; print('ä'); print(file=sys.stderr); {ONLY_RAISES}"
    report = conform.judge(student(tmp_path, source))
    assert report.findings[0].got == "chunkIO.py:4: CorruptedChessFileError: no"


def test_only_the_handed_in_file_is_taken(tmp_path, template):
    own_path = "import os, sys; sys.path.insert(0, os.path.dirname(__file__))\n"
    folder = student(tmp_path / "student", f"{own_path}import helper\n{CHUNK_IO}")
    (folder / "helper.py").write_text("")
    assert conform.judge(folder, template=template).points == 100
    (finding,) = conform.judge(folder, template=template, handed_in=True).findings
    assert finding.got == "chunkIO.py:2: ModuleNotFoundError: No module named 'helper'"
    assert finding.hint.startswith("Only this one file is handed in")


@pytest.mark.parametrize(
    "source",
    [
        "from shakki_grammar.course import *",
        "import os, re as r, shakki_grammar.course",
        "import os; from shakki_grammar.course import *",
    ],
)
def test_this_library_cannot_be_handed_in_as_a_solution(tmp_path, source):
    report = conform.judge(student(tmp_path, source), handed_in=True)
    assert report.points == 0
    assert "imports shakki_grammar" in report.findings[0].got


def test_a_player_instead_of_a_type_gives_the_same_report_each_time(tmp_path):
    student(tmp_path, changed(CHUNK_IO, "Piece(player, kind)", "Piece(kind, player)"))
    report = conform.judge(tmp_path)
    assert "must be one of Piece.KING to Piece.PAWN (re-raised as" in report.findings[0].got
    assert conform.judge(tmp_path) == report


def test_a_solution_in_the_template_does_not_replace_a_missing_one(tmp_path, template):
    student(template, CHUNK_IO)
    (tmp_path / "empty").mkdir()
    report = conform.judge(tmp_path / "empty", template=template)
    assert (report.points, report.findings[0].got) == (0, "the folder has no chunkIO.py")


def test_the_default_modules_are_as_lax_and_as_strict_as_the_course_s_classes():
    code = """
from game import *
from corrupted_chess_file_error import *
import pytest
game, board = Game(), Board()
assert (game.get_board(), game._board, game._white, game._black) == (None,) * 4
first, second = Player("A", Player.BLACK), Player("C", Player.BLACK)
game.add_player(first); game.add_player(second)
assert game._black is game.black is second
board.set_piece("anything", -7, -1)
assert board._board[1][7] == board.get_piece(1, 7) == board["b", "8"] == "anything"
pytest.raises(ValueError, board.set_piece, None, 1, 7)
pytest.raises(IndexError, board.get_piece, 8, 0)
pytest.raises(KeyError, board.__getitem__, "a0")
pytest.raises(ValueError, game.get_white)
pytest.raises(TypeError, CorruptedChessFileError)
assert CorruptedChessFileError.__bases__ == (Exception,)
"""
    subprocess.run([sys.executable, "-B", "-c", code], cwd=DEFAULT_MODULES, check=True)


def test_a_reader_of_the_other_dialect_is_told_so_and_then_passes(cli, tmp_path):
    student(tmp_path, ENGLISH_CHUNK_IO)
    assert "To grade it in that dialect, pass --dialect chess." in cli("conform", ".").out
    run = cli("conform", ".", "--dialect", "chess")
    assert (run.status, run.out) == (0, ".: 100 of 100 points\n")
    assert cli("--grammar", "shakki_grammar:CHESS", "conform", ".") == run


def test_a_hint_has_the_letters_of_the_dialect(tmp_path):
    student(tmp_path, changed(ENGLISH_CHUNK_IO, '"R": Piece.ROOK', '"R": Piece.KNIGHT'))
    first = in_process.judge(tmp_path, grammar=CHESS).findings[0]
    assert first.text == "CHESS01205072001PLR06B1ARb3PLR03W1BEND00"
    assert (
        first.hint == "In this format, N is a knight, R is a rook, B is a bishop and Q is a queen."
    )


def test_a_grammar_with_its_own_syntax_is_graded_in_it(tmp_path):
    student(tmp_path, CHUNK_IO)
    assert in_process.judge(tmp_path, grammar=long_names.grammar).points < 50
    source = changed(CHUNK_IO, "2 + int(data[1])", "3 + int(data[1:3])")
    student(tmp_path, changed(source, "data[2:at]", "data[3:at]"))
    report = in_process.judge(tmp_path, grammar=long_names.grammar)
    assert (report.points, report.findings) == (100, ())
    student(tmp_path, changed(source, "data[2:at]", "data[3:at]").replace("data[1:3]", "data[2]"))
    assert in_process.judge(tmp_path, grammar=long_names.grammar).findings[0].rule == "names"


def test_a_grammar_s_own_chunks_are_said_to_be_only_in_random_cases(cli, tmp_path):
    run = cli("conform", student(tmp_path, ONLY_RAISES), "--grammar", "clock:grammar")
    assert run.err == "note: this grammar's custom chunks appear only in the random cases: CLK\n"


def test_a_grammar_that_rejects_every_small_record_is_a_usage_error(tmp_path):
    def never(file):
        yield shakki.Diagnostic("never", "no record will do", shakki.Span(0, 1))

    with pytest.raises(ValueError, match="no case can be made for this grammar"):
        conform.judge(student(tmp_path, CHUNK_IO), grammar=SHAKKI.with_rule(never))


@pytest.mark.parametrize("exercise", [CHUNKS, READABLE], ids=["chunks", "readable"])
@pytest.mark.parametrize(
    "grammar",
    [SHAKKI, CHESS, slow(long_names.grammar), slow(rating.grammar)],
    ids=["fi", "en", "long", "rated"],
)
def test_every_shape_and_grammar_is_tested_on_every_rule(exercise, grammar):
    exam = Exam(exercise, grammar, is_full=True, seed=1)
    with_points = {name for name, rule in exercise.rules.items() if rule.points}
    shapes = exam.shapes()
    assert any(shape.is_usual for shape in shapes)
    for shape in shapes[0], shapes[-1]:
        assert {case.rule for case in exam.cases(shape, is_python=True)} == with_points


@pytest.mark.parametrize("piece", ["Z1", "KZ1", "Ka:", "a/", " a1", "Pa1", "1a1", "Ka", "K"])
def test_any_character_is_tested_in_any_place_of_a_piece(piece):
    exam = Exam(CHUNKS, SHAKKI, is_full=False, seed=0)
    rules = {case.text: case.rule for case in exam.cases(exam.shapes()[0], is_python=False)}
    text = f"SHAKKI1205072001PLR{3 + len(piece):02}M1A{piece}PLR03V1BEND00"
    assert rules[text] in ("bad-piece", "bad-square")


SMALL_READER = shlex.join([sys.executable, "-S", str(ROOT / "examples" / "reader.py")])


def test_a_command_answers_with_a_position_or_a_rejection():
    reader = CommandReader(SMALL_READER, seconds=60)
    loaded = reader.run(SHORT.replace("Lauri", "Väinö"))
    assert (loaded.kind, loaded.position) == ("loaded", ("Väinö", "Marko", PLACEMENT))
    assert reader.run(BAD_PIECE).kind == "rejected"


@pytest.mark.slow
def test_the_small_reader_of_the_manual_passes_as_a_command():
    report = conform.judge(command=SMALL_READER, level="full")
    assert (report.findings, report.points, report.max_points) == ((), 96, 96)


@pytest.mark.parametrize(
    ("command", "got"),
    [
        (python_command("import sys; print(sys.argv[1])") + " $HOME", "the expected JSON: $HOME"),
        (python_command("raise SystemExit(3)"), "status 3"),
        (python_command("while True: print('y')"), "no answer"),
        (python_command("import raeder"), "No module named 'raeder'"),
    ],
)
def test_a_command_that_loads_nothing_gets_nothing(command, got):
    report = conform.judge(command=command, timeout=0.3 if got == "no answer" else None)
    (finding,) = report.findings
    assert got in finding.got
    assert (report.points, report.passed) == (0, 0)


def test_a_command_is_tested_on_the_specified_exercise(cli):
    command = python_command("raise SystemExit(input())")
    run = cli("conform", "--command", command, "--exercise", "readable", "--dialect", "chess")
    assert "got:      CHESS 1.2 Save file\n" in run.out


JAVA_READER = """
import java.io.*;
import java.util.Optional;
public class Club {
    public static class CorruptedChessFileException extends Exception {}
    public enum Type { KING }
    public static class Player {
        String name;
        public String getName() { return name; }
    }
    public static class Game {
        Player white = new Player(), black = new Player();
        public Optional<Player> getWhite() { return Optional.of(white); }
        public Player getBlack() { return black; }
        public Game getBoard() { return this; }
        public Game getPiece(int column, int row) { return column == 1 && row == 3 ? this : null; }
        public Player getOwner() { return white; }
        public Type getType() { return Type.KING; }
    }
    public Game loadGame(Reader input) throws Exception {
        System.out.print("left over");
        Game game = new Game();
        game.white.name = new BufferedReader(input).readLine().trim();
        game.black.name = "B";
        if (game.white.name.equals("corrupt")) throw new CorruptedChessFileException();
        if (game.white.name.equals("alone")) game.black = null;
        return game;
    }
}
"""


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a Java compiler")
@posix_only("a shell")
def test_the_manuals_commands_for_a_reader_in_java(tmp_path):
    # This reader rejects every record, so grading stops after a few starts of Java.
    reader = "package game.io;\n" + JAVA_READER.replace("Club", "ChunkIO")
    reader = changed(reader, 'equals("corrupt")', 'startsWith("CHESS")')
    (tmp_path / "ChunkIO.java").write_text(reader)
    subprocess.run(["javac", "-d", "out", "ChunkIO.java"], cwd=tmp_path, check=True)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")

    page = ROOT / "docs" / "grading.md"
    (commands,) = [text for language, text in blocks(page) if language == "sh"]
    run = subprocess.run(
        ["sh", "-c", COMMANDS + commands], cwd=tmp_path, env=environment(), capture_output=True
    )
    assert b": 0 of 88 points" in run.stdout
    assert b"--dialect shakki" in run.stdout


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a Java compiler")
def test_the_adapter_speaks_for_a_reader_in_java(tmp_path):
    (tmp_path / "Club.java").write_text(JAVA_READER)
    adapter = ROOT / "examples" / "Adapter.java"
    subprocess.run(["javac", "-d", ".", adapter, "Club.java"], cwd=tmp_path, check=True)

    def run(text, name="Club"):
        command = ["java", "-cp", tmp_path, "Adapter", name]
        return subprocess.run(command, input=text.encode(), capture_output=True)

    assert json.loads(run('Väinö "\\').stdout) == {
        "white": 'Väinö "\\',
        "black": "B",
        "placement": "8/8/8/8/1K6/8/8/8",
    }
    assert run("corrupt").returncode == 1
    alone = run("alone")
    assert (alone.returncode, alone.stdout.strip()) == (0, b"the game lacks a black player")
    crash = run("")
    assert crash.returncode == 3
    assert crash.stderr.splitlines()[-1].startswith(b"Club.java:23: java.lang.NullPointer")
    assert run("A", "Culb").returncode == 3


@pytest.mark.parametrize(
    "arguments",
    [
        "conform",
        "conform absent",
        "conform . absent",
        "conform .",
        "conform --command no-such-program",
        "conform --command '",
        "conform --command=true --timeout 0",
        "generate --count -1",
        "generate --fault nonsense",
    ],
)
def test_usage_errors(cli, arguments):
    run = cli(*arguments.split())
    assert run.status == 2
    assert run.stdout == b""


def test_the_manual_has_every_rule_with_its_points():
    listed = {name: {} for name in EXERCISES}
    for cell, *points, _ in table(ROOT / "docs" / "grading.md", "| Rule |"):
        for exercise, number in zip(EXERCISES, points, strict=True):
            if number:
                listed[exercise][cell.strip("`")] = int(number)
    for name, exercise in EXERCISES.items():
        assert listed[name] == {rule: each.points for rule, each in exercise.rules.items()}
