"""`solution.txt` is a correct solution in the course's style, in which we plant mistakes."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest

import shakki_grammar as shakki
from shakki_grammar import conform, convert
from shakki_grammar.conform.cases import CORPUS, Base, cases
from shakki_grammar.conform.generating import FAULT_CODES
from shakki_grammar.conform.rules import RULES

from ..manual.markdown import names
from ..support import ROOT

SOLUTION = (Path(__file__).parent / "solution.txt").read_text()
READ_DATA = "data = self.read(int(head[3:]), input)"
NEXT_HEAD = "                head = self.read(5, input)\n"
START = "        self.colors = []\n"

MISTAKES = {
    "syntax error": ("class ChunkIO:", "class ChunkIO", "runs", None),
    "no such class": ("class ChunkIO", "class ChunkIo", "runs", None),
    "nothing returned": ("return self.game", "return", "players", None),
    "colors swapped": ('"M": Player.BLACK, "V"', '"V": Player.BLACK, "M"', "players", "musta"),
    "input": (START, f"{START}        __builtins__['input']()\n", "players", "input()"),
    "sys.exit": (START, f"{START}        raise SystemExit\n", "players", "ending the program"),
    "a hard exit": (START, f"{START}        __import__('os')._exit(3)\n", "players", None),
    "next head not read": (NEXT_HEAD, "", "players", None),
    "board not set": ("self.game.set_board(self.board)", "pass", "board", "no board"),
    "characters as indexes": ('ord(data[at]) - ord("a")', "data[at]", "squares", "not indexes"),
    "rank from 1": ("int(data[at + 1]) - 1", "int(data[at + 1])", "squares", "from 0"),
    "row first": ("kind), column, row)", "kind), row, column)", "squares", "column comes first"),
    "English letters": ('"T": Piece.ROOK', '"N": Piece.ROOK', "pieces", "R is a knight"),
    "R for a rook": ('"R": Piece.KNIGHT', '"R": Piece.ROOK', "pieces", "R is a knight"),
    "pawn of three": ("at += 2", "at += 2 + (kind == Piece.PAWN)", "pieces", "two characters"),
    "two Players": (
        "Piece(player,",
        "Piece(Player(player.name, player.color),",
        "owners",
        "another",
    ),
    "name stripped": ("data[2:at]", "data[2:at].strip()", "names", None),
    "one digit of size": ("int(head[3:])", "int(head[4])", "names", None),
    "unknown data not skipped": (
        READ_DATA,
        f'{READ_DATA} if head[:3] in ("PLR", "CMT") else ""',
        "unknown-chunks",
        "passed over",
    ),
    "black first": (
        "COLORS[data[0]]",
        'COLORS["MVM"[len(self.colors)]]',
        "order",
        "only the letter",
    ),
    "comment first": (
        "            head = self.read(5, input)\n            while",
        "            self.read(int(self.read(5, input)[3:]), input)\n"
        "            head = self.read(5, input)\n            while",
        "order",
        None,
    ),
    "searches for END": (READ_DATA, f'{READ_DATA}.split("END")[0]', "look-alikes", "never search"),
    "needs a king": (
        "at = 2 + int(data[1])",
        'at = 2 + int(data[1]); data.index("K")',
        "any-material",
        None,
    ),
    "closes the stream": (
        "return self.game",
        "input.close(); return self.game",
        "stream-open",
        "closes",
    ),
    "keeps its board": (
        "self.board = Board()",
        'self.board = getattr(self, "board", Board())',
        "fresh-state",
        None,
    ),
    "ValueError leaks": ("ValueError, ", "", "only-our-error", "ValueError gets out"),
    "IndexError leaks": ("IndexError, ", "", "only-our-error", "IndexError gets out"),
    "OSError leaks": ("OSError, ", "", "only-our-error", "OSError gets out"),
    "errors swallowed": (
        "except (OSError, ValueError, IndexError, KeyError):\n",
        "except Exception:\n            return None\n",
        "refusals",
        None,
    ),
    "header not checked": ('[:6] != "SHAKKI"', '[:6] == "CHESS0"', "header", None),
    "players not counted": (
        "len(self.colors) != 2",
        "len(self.colors) < 2",
        "two-players",
        "counted",
    ),
    "colors not compared": ("self.colors[0] == self.colors[-1]", "False", "two-colors", "replaces"),
    "unknown letter is a pawn": ("TYPES[data[at]]", "TYPES.get(data[at], kind)", "bad-piece", None),
    "rank 0 wraps": ("row < 0", "False", "bad-square", "wraps round"),
    "taken square passed over": (
        'raise CorruptedChessFileError("taken")',
        "self.board._board[column][row] = None",
        "square-taken",
        None,
    ),
    "loops at the end": (
        "text = input.read(count)",
        "text = ''\n        while len(text) < count: text += input.read(count - len(text))",
        "ends-early",
        "empty string",
    ),
}


def reader(folder, source):
    folder.mkdir(exist_ok=True)
    (folder / "chunkIO.py").write_text(source)
    return folder


def planted(folder, name):
    old, new, _, _ = MISTAKES[name]
    assert old in SOLUTION
    return reader(folder, SOLUTION.replace(old, new, 1))


def test_a_correct_solution_passes_with_the_template_beside_it_elsewhere_or_nowhere(tmp_path):
    folder = reader(tmp_path / "student", SOLUTION)
    template = shutil.copytree(CORPUS.parent / "stand_ins", tmp_path / "template")
    reports = [conform.judge(folder), conform.judge(folder / "chunkIO.py", template=template)]
    assert os.listdir(folder) == ["chunkIO.py"]
    reports.append(conform.judge(reader(template, SOLUTION), seed=7))
    assert [(report.failed, report.findings) for report in reports] == [(0, ())] * 3
    assert conform.judge(folder, level="full").failed > 0


def test_modules_beside_the_reader_come_before_those_of_the_template(tmp_path):
    folder = reader(tmp_path / "student", SOLUTION)
    for each in folder, tmp_path:
        (each / "piece.py").write_text(f"raise ImportError({each.name!r})")
    assert "student" in conform.judge(folder, template=tmp_path).findings[0].got
    (folder / "piece.py").unlink()
    assert tmp_path.name in conform.judge(folder, template=tmp_path).findings[0].got


def test_our_own_reader_passes_at_the_full_level(tmp_path):
    folder = reader(tmp_path, "from shakki_grammar.course import ChunkIO")
    assert conform.judge(folder, level="full").findings == ()


@pytest.mark.parametrize("name", MISTAKES)
def test_a_planted_mistake_is_caught_and_named(tmp_path, name):
    _, _, rule, hint = MISTAKES[name]
    report = conform.judge(
        planted(tmp_path, name),
        timeout=0.5 if name in ("loops at the end", "next head not read") else None,
    )
    first = report.findings[0]
    assert first.rule == rule, report
    assert len(first.text) <= 60, report
    assert len(report.findings) <= 3, report
    assert (hint or "") in (first.hint or "")
    assert report.failed > 0


def test_a_report(cli, tmp_path):
    planted(tmp_path / "aino", "R for a rook")
    run = cli("conform", "aino")
    assert run.status == 1
    assert run.out.splitlines()[2:] == (
        [
            "1. [pieces] Each piece is of the kind that its letter says.",
            "   input:    SHAKKI1205072001PLR06M1ARb3PLR03V1BEND00",
            "   expected: white 'B', black 'A'; black knight on b3",
            "   got:      white 'B', black 'A'; black rook on b3",
            "   hint:     R is a knight here, and T a rook. L is a bishop, and D a queen.",
        ]
    )
    assert cli("conform", "aino").out == run.out


def test_a_class_as_a_table_and_as_json(cli, tmp_path):
    reader(tmp_path / "aino", SOLUTION)
    planted(tmp_path / "eero", "IndexError leaks")
    (tmp_path / "lauri").mkdir()
    rows = [line.split() for line in cli("conform", "aino", "eero", "lauri").out.splitlines()]
    assert [(row[0], row[3:]) for row in rows[1:]] == [
        ("aino", []),
        ("eero", ["only-our-error"]),
        ("lauri", ["runs"]),
    ]
    run = cli("conform", "aino", "eero", "--format", "json")
    good, bad = json.loads(run.out)
    assert run.status == 1
    assert good["failed"] == 0
    assert good["findings"] == []
    assert bad["reader"] == "eero"
    assert bad["findings"][0]["got"].startswith("chunkIO.py:48: IndexError")


def test_what_a_reader_prints_is_escaped_cut_short_and_fails_nothing(cli, tmp_path):
    reader(tmp_path, SOLUTION.replace(START, f"{START}        print('\\x1b[2J' * 9999)\n"))
    run = cli("conform", "chunkIO.py")
    assert run.status == 0
    assert "[prints]" in run.out
    assert "\x1b" not in run.out
    assert len(run.out) < 600


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX processes")
def test_a_reader_that_always_hangs_leaves_no_process(tmp_path):
    source = """import os
class ChunkIO:
    def load_game(self, input):
        print(os.getpid(), file=open("pids", "a"), flush=True)
        while True:
            try:
                while True: pass
            except BaseException: pass"""
    report = conform.judge(reader(tmp_path, source), timeout=0.2)
    assert report.passed == 0
    assert [each.rule for each in report.findings] == ["players"]
    for pid in (tmp_path / "pids").read_text().split():
        with pytest.raises(ProcessLookupError):
            os.kill(int(pid), 0)


def test_the_small_reader_of_the_manual_passes_as_a_command():
    command = shlex.join([sys.executable, "-S", str(ROOT / "examples" / "reader.py")])
    assert conform.judge(command=command, level="full").findings == ()


@pytest.mark.parametrize(
    ("command", "got"),
    [
        ("echo $HOME", "JSON that is asked for: $HOME"),
        ("sh -c 'exit 3'", "status 3"),
        ("yes", "no answer"),
    ],
)
def test_anything_else_from_a_command_is_a_crash(command, got):
    (finding,) = conform.judge(command=command, timeout=0.3).findings
    assert got in finding.got


@pytest.mark.parametrize(
    "arguments",
    [
        "conform",
        "conform absent",
        "conform .",
        "conform --command no-such-program",
        "conform --command '",
        "conform --command=true --timeout 0",
        "generate --count -1",
        "generate --fault nonsense",
    ],
)
def test_wrong_use(cli, arguments):
    run = cli(*arguments.split())
    assert run.status == 2
    assert run.stdout == b""


def test_the_cases_of_a_rule_all_have_one_verdict():
    for case in cases(Base(True, True, True), is_full=True, is_python=True, seed=1):
        asks_for_a_refusal = "refused" in RULES[case.rule].sentence or case.rule == "failing-stream"
        assert (case.expected is None) == asks_for_a_refusal, case


def test_the_manual_has_every_rule():
    assert sorted(names(ROOT / "docs" / "conform.md", "| Rules |")) == sorted(RULES)


def test_generated_records_are_sound_varied_and_repeatable(cli):
    run = cli("generate", "--count", 50, "--seed", 1)
    assert len(set(run.out.splitlines())) == 50
    assert shakki.diagnose(run.out) == []
    assert cli("generate", "--count", 50, "--seed", 1) == run


@pytest.mark.parametrize("code", FAULT_CODES)
def test_each_generated_record_has_exactly_its_fault(code):
    records = list(conform.generate(15, 1, fault=code))
    for text in [*records, "\n".join(records)]:
        assert {found.code for found in shakki.diagnose(text)} == {code}
    assert len(shakki.diagnose("\n".join(records))) == 15


@pytest.mark.parametrize("path", sorted(CORPUS.glob("extensions/*.shakki")), ids=lambda p: p.stem)
def test_the_cases_for_extensions(path):
    expected = json.loads(path.with_suffix(".json").read_bytes())
    errors = []
    games = list(convert.iter_games(path, on_error=errors.append))
    found = {"needs": expected["needs"]}
    for error in errors:
        found["code"] = error.diagnostics[0].code
    for game in games:
        white, black = convert.full_names(game)
        found |= {"white": white, "black": black, "fen": convert.to_fen(game)}
    assert found == expected
