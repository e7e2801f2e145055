"""Each mistake that is planted in a `chunkIO.py` loses points, and is named."""

import pytest

from shakki_grammar import conform, loads

from . import in_process
from .pasting import assert_tests_show_the_findings
from .students import CHUNK_IO, Mistake, assert_is_named, changed, solution, student

READ_DATA = "data = self.read(int(head[3:]), input)"
NEXT_HEADER = "                head = self.read(5, input)\n"
START = "        self.colors = []\n"
TRY = "        try:\n"
ERRORS = "from corrupted_chess_file_error import *\n"
OWN_ERROR = "class CorruptedChessFileError(Exception): pass\n"
HANDLER = "except (OSError, ValueError, IndexError, KeyError):\n"

MISTAKES = {
    "syntax error": Mistake("class ChunkIO:", "class ChunkIO", "runs", got="chunkIO.py:11: Syntax"),
    "no such class": Mistake("class ChunkIO", "class ChunkIo", "runs", got="has no class ChunkIO"),
    "nothing returned": Mistake("return self.game", "return", "players", got="returned None"),
    "the class Game returned": Mistake(
        "return self.game", "return Game", "players", got="the class Game itself instead of a Game"
    ),
    "colors swapped": Mistake(
        '"M": Player.BLACK, "V"', '"V": Player.BLACK, "M"', "players", "M (musta) is black"
    ),
    "input": Mistake(START, f"{START}        __builtins__['input']()\n", "players", "input()"),
    "sys.exit": Mistake(START, f"{START}        raise SystemExit\n", "players", "must not end the"),
    "a hard exit": Mistake(START, f"{START}        __import__('os')._exit(3)\n", "players"),
    "next header not read": Mistake(NEXT_HEADER, "", "players"),
    "the first digit of the size": Mistake("head[3:]", "head[3]", "players", "the first digit"),
    "a name that is a list": Mistake(
        "data[2:at]", "list(data[2:at])", "players", got="name is an object of the class list"
    ),
    "a name instead of a player": Mistake(
        "return self.game",
        "self.game._white = 'B'; return self.game",
        "players",
        got="the white player is the str 'B' instead of a Player",
    ),
    "board not set": Mistake("self.game.set_board(self.board)", "pass", "board", "no board"),
    "the class Board": Mistake(
        "set_board(self.board)",
        "set_board(Board)",
        "board",
        "parentheses",
        "the class Board itself",
    ),
    "name stripped": Mistake("data[2:at]", "data[2:at].strip()", "names"),
    "name one too long": Mistake("data[2:at]", "data[2 : at + 1]", "names", "one character too"),
    "characters as indexes": Mistake(
        'ord(data[at]) - ord("a"), int(data[at + 1]) - 1\n            if column < 0 or ',
        "data[at], int(data[at + 1]) - 1\n            if ",
        "squares",
        "not indexes",
    ),
    "a cause that the handler hides": Mistake(
        'ord(data[at]) - ord("a")',
        "int(data[at])",
        "squares",
        got="chunkIO.py:49: ValueError: invalid literal for int() with base 10: 'a' "
        "(re-raised as CorruptedChessFileError at chunkIO.py:30)",
    ),
    "rank from 1": Mistake("int(data[at + 1]) - 1", "int(data[at + 1])", "squares", "from 0"),
    "row first": Mistake("kind), column, row)", "kind), row, column)", "squares", "column comes"),
    "every piece on one square": Mistake("kind), column, row)", "kind), 0, 1)", "squares"),
    "a letter on the board": Mistake(
        "Piece(player, kind)", "data[at - 1]", "squares", got="a1 contains the str 'A' instead of a"
    ),
    "English letters": Mistake('"T": Piece.ROOK', '"N": Piece.ROOK', "pieces", "R is a knight"),
    "R for a rook": Mistake('"R": Piece.KNIGHT', '"R": Piece.ROOK', "pieces", "R is a knight"),
    "pawn of three": Mistake("at += 2", "at += 2 + (kind == 5)", "pieces", "two characters"),
    "pawn with a letter": Mistake(
        "if data[at].isupper():\n                kind = TYPES[data[at]]",
        "if True:\n                kind = TYPES.get(data[at], kind)",
        "pieces",
        "two characters",
    ),
    "pawn stored as a king": Mistake(
        "kind = Piece.PAWN", "kind = Piece.KING", "pieces", "A piece with no letter is a pawn."
    ),
    "the king is 0, and so is false": Mistake(
        "self.board.set_piece(", "if kind: self.board.set_piece(", "pieces"
    ),
    "a pawn on d is a queen": Mistake(
        "if data[at].isupper():\n                kind = TYPES[data[at]]",
        'if data[at].isupper() or data[at] == "d":\n                kind = TYPES[data[at].upper()]',
        "pieces",
    ),
    "no file a": Mistake("column < 0", "column <= 0", "squares"),
    "no rank 1": Mistake("row < 0", "row <= 0", "squares"),
    "a board for each player": Mistake(
        "at = 2 +", "self.board = self.game.board = Board(); at = 2 +", "squares"
    ),
    "pieces found after the name": Mistake(
        "self.colors.append",
        "at = data.find(player.name) + int(data[1]); self.colors.append",
        "names",
    ),
    "any E ends the record": Mistake(
        'head[:3] != "END"', 'head[0] != "E"', "unknown-chunks", "all three"
    ),
    "at most 16 pieces": Mistake(
        "while at < len(data):",
        "for _ in range(16):\n            if at == len(data): break",
        "any-material",
        "any number",
    ),
    "the word anywhere in the header": Mistake(
        'self.read(8, input)[:6] != "SHAKKI"', '"SHAKKI" not in self.read(8, input)', "header"
    ),
    "name stripped from the pieces": Mistake(
        "self.colors.append",
        "data = data[:at] + data[2:].lstrip(player.name); self.colors.append",
        "look-alikes",
    ),
    "two Players": Mistake(
        "Piece(player,", "Piece(Player(player.name, player.color),", "owners", "another"
    ),
    "a name for an owner": Mistake(
        "Piece(player,", "Piece(player.name,", "owners", "not its name", "owner is the str 'A'"
    ),
    "a color for an owner": Mistake(
        "Piece(player,", "Piece(player.color,", "owners", "its color", "owner is the int 1"
    ),
    "comment not skipped": Mistake(
        READ_DATA, f'{READ_DATA} if head[:3] != "CMT" else ""', "comments", "also read"
    ),
    "stops at size 0": Mistake(
        'head[:3] != "END"', "int(head[3:]) != 0", "comments", "A chunk may be empty"
    ),
    "unknown data not skipped": Mistake(
        READ_DATA,
        f'{READ_DATA} if head[:3] in ("PLR", "CMT") else ""',
        "unknown-chunks",
        "skipped",
    ),
    "the last digit of the size": Mistake("head[3:]", "head[4]", "sizes", "the last digit"),
    "a limit on the size": Mistake("int(head[3:])", "min(int(head[3:]), 18)", "sizes"),
    "black first": Mistake(
        "COLORS[data[0]]", 'COLORS["MVM"[len(self.colors)]]', "order", "the color letter"
    ),
    "comment first": Mistake(
        "            head = self.read(5, input)\n            while",
        "            self.read(int(self.read(5, input)[3:]), input)\n"
        "            head = self.read(5, input)\n            while",
        "order",
        "no comment at all",
    ),
    "searches for END": Mistake(
        READ_DATA, f'{READ_DATA}.split("END")[0]', "look-alikes", "never search"
    ),
    "needs a king": Mistake(
        "at = 2 + int(data[1])", 'at = 2 + int(data[1]); data.index("K")', "any-material", "puzzles"
    ),
    "closes the stream": Mistake(
        "return self.game", "input.close(); return self.game", "stream-open", "closes"
    ),
    "keeps its board": Mistake(
        "self.board = Board()",
        'self.board = getattr(self, "board", Board())',
        "reuse",
        "once per reader object",
    ),
    "keeps its board on the class": Mistake(
        "self.board = Board()",
        'ChunkIO.board = getattr(self, "board", Board())',
        "fresh-state",
        "class attribute",
    ),
    "closes the stream of a corrupt record": Mistake(
        'raise CorruptedChessFileError("header")',
        'input.close(); raise CorruptedChessFileError("header")',
        "stream-open",
        "closes",
    ),
    "a tag must be capitals": Mistake(
        READ_DATA,
        f"{READ_DATA}; [0][not (head[:3].isalpha() and head[:3].isupper())]",
        "unknown-chunks",
        "any three characters",
    ),
    "a name must be ASCII": Mistake(
        "data[2:at]", 'data[2:at].encode("ascii").decode()', "names", "any characters"
    ),
    "names must differ": Mistake(
        "        return self.game",
        "        [0][self.game.white.name == self.game.black.name]; return self.game",
        "same-name",
        "by their colors",
    ),
    "a player of no color is skipped": Mistake(
        'if head[:3] == "PLR":', 'if head[:3] == "PLR" and data[0] in "MV":', "bad-color", "never"
    ),
    "an empty chunk is skipped": Mistake(
        'if head[:3] == "PLR":', 'if head[:3] == "PLR" and data:', "bad-color", "never be skipped"
    ),
    "black if there is an M": Mistake(
        "COLORS[data[0]]", 'COLORS["M" if "M" in data[1:] else data[0]]', "look-alikes", "color"
    ),
    "any size after END": Mistake('head != "END00"', "False", "end", "always 00"),
    "END with letters": Mistake('head != "END00"', 'head[3:].strip("0x")', "end", "always 00"),
    "an empty name": Mistake("2 < at", "2 <= at", "bad-name"),
    "a name past its chunk": Mistake("2 < at <= len(data)", "2 < at", "bad-name"),
    "ValueError leaks": Mistake("ValueError, ", "", "only-our-error", "raises ValueError"),
    "IndexError leaks": Mistake("IndexError, ", "", "only-our-error", "raises IndexError"),
    "OSError leaks": Mistake("OSError, ", "", "only-our-error", "raises OSError"),
    "an EOFError of its own": Mistake(
        'CorruptedChessFileError("short")', "EOFError", "only-our-error", "raises EOFError"
    ),
    "an error class of its own": Mistake(
        ERRORS, OWN_ERROR, "only-our-error", "defined in chunkIO.py"
    ),
    "an error class that hides the course's": Mistake(
        ERRORS, ERRORS + OWN_ERROR, "only-our-error", "defined in chunkIO.py"
    ),
    "an error with no message": Mistake('Error("header")', "Error()", "only-our-error", "message"),
    "the error's name in the text": Mistake(
        'Error("header")', 'Exception("header")', "only-our-error", "the class is called"
    ),
    "errors swallowed": Mistake(
        HANDLER, "except Exception:\n            return None\n", "refusals", "not by returning"
    ),
    "header not checked": Mistake('[:6] != "SHAKKI"', '[:6] == "CHESS0"', "header"),
    "loops at the end": Mistake(
        "text = input.read(count)",
        "text = ''\n        while len(text) < count: text += input.read(count - len(text))",
        "ends-early",
        "empty string",
    ),
    "players not counted": Mistake("colors) != 2", "colors) < 2", "two-players", "Count the PLR"),
    "colors not compared": Mistake(
        "self.colors[0] == self.colors[-1]", "False", "two-colors", "replaces"
    ),
    "unknown letter is a pawn": Mistake("TYPES[data[at]]", "TYPES.get(data[at], 5)", "bad-piece"),
    "rank 0 wraps": Mistake(" or row < 0", "", "bad-square", "a0 ends up on a8"),
    "a capital file wraps": Mistake("column < 0 or ", "", "bad-square", "Y1 ends up on a1"),
    "taken square overwritten": Mistake(
        'raise CorruptedChessFileError("taken")',
        "self.board._board[column][row] = None",
        "square-taken",
    ),
    "read with no count": Mistake(
        TRY,
        f"{TRY}            input = __import__('io').StringIO(input.read())\n",
        "failing-stream",
        "must be read with read(count)",
        "TypeError",
    ),
    "readline": Mistake(
        TRY,
        f"{TRY}            input = __import__('io').StringIO(input.readline())\n",
        "failing-stream",
        "must be read with read(count)",
    ),
}
HANGS = ("loops at the end",)
NEEDS_A_PROCESS = ("input", "a hard exit", "keeps its board on the class", *HANGS)
ONE_FINDING = (
    "name one too long",
    "the king is 0, and so is false",
    "no file a",
    "no rank 1",
    "the last digit of the size",
    "the first digit of the size",
    "stops at size 0",
    "read with no count",
    "the class Board",
    "keeps its board on the class",
    "names must differ",
    "a name must be ASCII",
    "a name for an owner",
    "an error class of its own",
)


def planted(folder, name):
    return student(folder, changed(CHUNK_IO, *MISTAKES[name][:2]))


@pytest.mark.parametrize("name", MISTAKES)
def test_a_planted_mistake_loses_points_and_is_named(tmp_path, name):
    folder = planted(tmp_path, name)
    if name in NEEDS_A_PROCESS:
        report = conform.judge(folder, timeout=0.5 if name in HANGS else None)
    else:
        report = in_process.judge(folder)
    assert_is_named(MISTAKES[name], report)
    assert len(report.findings[0].text) <= 75, report
    assert name not in ONE_FINDING or len(report.findings) == 1, report
    # The built-in failing stream fails in readline() too, which the course's first one does not.
    if name not in ("input", "a hard exit", "readline", *HANGS):
        assert_tests_show_the_findings(report, folder, CHUNK_IO)


def test_state_on_the_class_costs_much_more_than_state_on_the_object(tmp_path):
    assert in_process.judge(planted(tmp_path, "keeps its board")).points == 99
    assert conform.judge(planted(tmp_path, "keeps its board on the class")).points == 88


def test_a_wrong_exception_is_not_hidden_under_another_mistake(tmp_path):
    source = changed(CHUNK_IO, 'CorruptedChessFileError("taken")', "SystemExit")
    report = in_process.judge(student(tmp_path, changed(source, "Piece.PAWN", "Piece.KING")))
    assert [finding.rule for finding in report.findings] == ["pieces", "only-our-error"]


def test_an_exception_shows_the_calls_up_to_its_first_cause(tmp_path):
    report = in_process.judge(planted(tmp_path, "a cause that the handler hides"))
    assert report.findings[0].calls == ("load_game (line 25)", "player (line 49)")
    assert "calls:    load_game (line 25) > player (line 49)" in str(report)


@pytest.mark.parametrize(
    ("statement", "sizes"),
    [
        ('[0]["!" in data and "3" in data]', [2, 3, 3]),
        ('[0][head == "CMT54"]', [3, 3, 54]),
        ('[0][data.count("T") == 3 and head[:3] == "PLR"]', [3, 12]),
    ],
)
def test_an_input_is_shrunk_until_nothing_can_be_removed(tmp_path, statement, sizes):
    student(tmp_path, changed(CHUNK_IO, READ_DATA, f"{READ_DATA}; {statement}"))
    (finding,) = in_process.judge(tmp_path).findings
    assert sorted(len(chunk.data) for chunk in loads(finding.text).tree.chunks) == sizes


def test_a_corrupt_input_is_shrunk_too_and_keeps_its_error(tmp_path):
    student(tmp_path, changed(CHUNK_IO, 'head != "END00"', 'head not in ("END00", "END03")'))
    report = in_process.judge(tmp_path, level="full")
    (text,) = [finding.text for finding in report.findings if finding.rule == "end"]
    assert text == "SHAKKI1205072001PLR03M1MPLR03V1LEND03abc"


def test_a_piece_that_runs_past_its_chunk_is_tested(tmp_path):
    source = changed(solution("by_characters"), " or self.left < 0", "")
    source = source.replace("while self.left:", "while self.left > 0:")
    report = in_process.judge(student(tmp_path, source))
    assert [(each.rule, each.text) for each in report.findings] == [
        ("piece-overrun", "SHAKKI1205072001PLR05M1AKa4PLR03V1BEND00"),
        ("bad-name", "SHAKKI1205072001PLR03M9APLR03M1APLR03V1BEND00"),
    ]
    assert report.points == 96


def test_a_chunk_header_of_four_characters_is_one_digit_of_the_size(tmp_path):
    source = CHUNK_IO.replace("read(5,", "read(4,").replace("END00", "END0")
    report = in_process.judge(student(tmp_path, source))
    assert [each.hint[:30] for each in report.findings] == ["The reader uses only one digit"]


def test_a_hang_costs_only_the_rules_that_hang(tmp_path):
    hang = f'{READ_DATA}\n                while head[:3] == "XYZ": pass'
    report = conform.judge(student(tmp_path, changed(CHUNK_IO, READ_DATA, hang)), timeout=0.3)
    lost = [share.rule for share in report.rules if not share.points]
    assert lost == ["unknown-chunks", "sizes", "whole-records"]
    assert [each.hint[:22] for each in report.findings] == ["The reader has stopped"]
