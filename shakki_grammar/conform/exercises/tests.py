"""The second file of the first exercise: `test.py`, which is graded by the mistakes it catches.

This is mutation testing. Each mistake replaces one fragment of the source of `model_reader`.
"""

from pathlib import Path
from typing import NamedTuple

from ..rules import CHUNK_RULES, Rule
from .common import Exercise


class Mistake(NamedTuple):
    """A change that makes the reader break a rule.

    The `description` completes the sentence "your tests do not catch a reader that ...".
    """

    rule: str
    points: int
    description: str
    old: str
    new: str  # may contain `{old}`, which is replaced by the old code


# The lines where several mistakes insert a statement.
_SIZE_LINE = "size = self.extract_chunk_size(header)"
_DATA_LINE = 'data = "".join(self.read_fully(size, input))'
_PLAYER_LINE = "self.game.add_player(player)"
_LOOP_LINE = "for letter, square in pieces:"
_ROW_LINE = 'row = ord(square[1]) - ord("1")'

# The course mentions each of these mistakes, and any reasonable test of its description catches it.
# A mistake that prevents the course's own example from loading is worth few points, because any
# test catches it.
# fmt: off
MISTAKES = (
    Mistake("players", 2, "swaps the colors of the two players",
            '"M": Player.BLACK, "V"', '"V": Player.BLACK, "M"'),
    Mistake("players", 1, "does not read the next chunk's header, and so stops after one chunk",
            "while True:", "for _ in range(1):"),
    Mistake("board", 2, "never sets the game's board",
            "self.game.set_board(self._board)", "pass"),
    Mistake("names", 2, "reads one character too many into a name",
            "data[2:end]", "data[2 : end + 1]"),
    Mistake("names", 2, "rejects a name that has a digit, a space or a letter such as ä",
            _PLAYER_LINE, '{old}; _require(re.fullmatch("[A-Za-z]+", data[2:end]), "")'),
    Mistake("squares", 1, "uses the characters of a square as indexes",
            ", column, row)\n", ", *square)\n"),
    Mistake("squares", 2, "swaps the column and the row of each piece",
            _ROW_LINE, "{old}; column, row = row, column"),
    Mistake("squares", 2, "drops the last piece of each player",
            _LOOP_LINE, "for letter, square in pieces[:-1]:"),
    Mistake("squares", 2, "rejects a piece on the last column or the last row",
            "column in range(8) and row in range(8)", "column in range(7) and row in range(7)"),
    Mistake("pieces", 2, "reads R as a rook, as in English",
            '"R": Piece.KNIGHT', '"R": Piece.ROOK'),
    Mistake("pieces", 2, "reads a pawn as three characters",
            "([A-Z]?)(.?.?)", "([A-Z]?)(.?.?)(?:(?<![A-Z]..).)?"),
    Mistake("pieces", 3, "reads a bishop as a queen",
            '"L": Piece.BISHOP', '"L": Piece.QUEEN'),
    Mistake("owners", 3, "creates one Player for the game and another for that player's pieces",
            _PLAYER_LINE, "{old}; player = Player(player.get_name(), player.get_color())"),
    Mistake("owners", 2, "gives all the pieces to the player who comes first",
            _PLAYER_LINE, '{old}; player = vars(self.game).setdefault("first", player)'),
    Mistake("comments", 1, "reads a comment's header, but does not skip its data",
            _SIZE_LINE, '{old}; size *= tag != "CMT"'),
    Mistake("comments", 2, "rejects an empty comment or unknown chunk",
            _DATA_LINE, '{old}; _require(data, "")'),
    Mistake("unknown-chunks", 2, "rejects every unknown chunk",
            _SIZE_LINE, '{old}; _require(tag in ("CMT", "PLR"), "")'),
    Mistake("unknown-chunks", 3, "reads an unknown chunk's header, but does not skip its data",
            _SIZE_LINE, '{old}; size *= tag in ("CMT", "PLR")'),
    Mistake("unknown-chunks", 2, "rejects an unknown tag that is not three capital letters",
            _SIZE_LINE, '{old}; _require(re.match("[A-Z]{3}", tag), "")'),
    Mistake("sizes", 1, "uses only the last digit of a size",
            "int(digits)", "int(digits[1])"),
    Mistake("sizes", 2, "rejects a name of the maximum length, which is 9",
            ".[1-9]", ".[1-8]"),
    Mistake("order", 3, "assumes that the first player is black and the second is white",
            "COLORS[data[0]])", 'COLORS["V" if self._colors[1:] else "M"])'),
    Mistake("order", 2, "rejects a comment or an unknown chunk that comes after a player",
            _SIZE_LINE, '{old}; _require(tag == "PLR" or not self._colors, "")'),
    Mistake("look-alikes", 2, "treats END, PLR or CMT inside a name as a tag",
            _PLAYER_LINE, '{old}; _require(not re.search("END|PLR|CMT", data), "")'),
    Mistake("look-alikes", 2, "treats END, PLR or CMT inside a comment as a tag",
            _DATA_LINE, '{old}; _require(tag != "CMT" or not re.search("END|PLR|CMT", data), "")'),
    Mistake("any-material", 2, "rejects a player who has no king",
            _LOOP_LINE, '_require("K" in data[end:], "")\n        {old}'),
    Mistake("any-material", 2, "rejects a player who has two kings, two queens or nine pawns",
            _LOOP_LINE, 'kinds = [letter for letter, _ in pieces]\n        '
            '_require(max(*map(kinds.count, "KD"), kinds.count("") - 7) < 2, "")\n        {old}'),
    Mistake("stream-open", 2, "closes the stream after it has loaded a game",
            "return self.game", "input.close(); {old}"),
    Mistake("fresh-state", 1, "uses the same board for every game that it loads",
            "self._board = Board()", 'self._board = globals().setdefault("_shared", Board())'),
    Mistake("only-our-error", 2, "raises IndexError for a square that is off the board",
            _ROW_LINE, '{old}; [0][column not in range(8) or row not in range(8)]'),
    Mistake("refusals", 1, "never raises an error, but returns what it has read so far",
            "except OSError as error:", "except Exception as error:\n            return self.game"),
    Mistake("end", 3, "accepts a record that has no END",
            "input.read(count)", '{old} or ("END00" if count == 5 else "")'),
    Mistake("end", 2, "accepts an END whose size is not 00",
            'header == list("END00")', "True"),
    Mistake("ends-early", 3, "raises IndexError when the text ends in the middle of a chunk",
            "input.read(count)", "{old}; text and text[count - 1]"),
    Mistake("header", 3, "accepts any six characters instead of SHAKKI",
            'start.startswith("SHAKKI")', "True"),
    Mistake("two-players", 3, "accepts a record in which a player is missing",
            "len(self._colors) >= 2", "True"),
    Mistake("two-players", 2, "accepts a third player",
            "len(self._colors) <= 2", "True"),
    Mistake("two-colors", 2, "accepts two players of the same color",
            'self._colors not in ("MM", "VV")', "True"),
    Mistake("bad-color", 2, "raises KeyError for a color other than M or V",
            "data[:1] in COLORS", "True"),
    Mistake("bad-size", 2, "raises ValueError for a chunk's size that is not digits",
            're.fullmatch("[0-9]{2}", digits)', 'digits.isdigit() or int("")'),
    Mistake("piece-overrun", 2, "raises IndexError when a chunk ends in the middle of a piece",
            "len(square) == 2", "True"),
    Mistake("bad-name", 2, "accepts a name of length 0",
            ".[1-9]", ".[0-9]"),
    Mistake("bad-name", 2, "accepts a name length that does not fit in its chunk",
            "end <= len(data)", "True"),
    Mistake("bad-piece", 3, "reads a piece with an unknown capital letter as a pawn",
            'letter in ("", *TYPES)', "True"),
    Mistake("bad-square", 3, "drops a piece whose column is not a to h, without an error",
            _ROW_LINE, "{old}\n        if column not in range(8): return"),
    Mistake("bad-square", 2, "drops a piece whose row is not 1 to 8, without an error",
            _ROW_LINE, "{old}\n        if row not in range(8): return"),
    Mistake("square-taken", 2, "drops the second of two pieces on one square, without an error",
            "_require(self._board.is_free", "if not self._board.is_free(column, row): return\n"
            "        {old}"),
    Mistake("failing-stream", 2, "does not catch the OSError of a failing stream",
            "except OSError", "except ()"),
)
# fmt: on

_LIBRARY_IMPORT = "from shakki_grammar.course import"
_COURSE_IMPORTS = """\
from board import Board
from corrupted_chess_file_error import *
from game import Game
from piece import Piece
from player import Player
# """


def make_reader(mistake: Mistake | None) -> str:
    """Return the source of a `chunkIO.py` that has this mistake, or none."""
    source = Path(__file__).with_name("model_reader.py").read_text("utf-8")
    source = source.replace(_LIBRARY_IMPORT, _COURSE_IMPORTS)
    if mistake is None:
        return source
    return source.replace(mistake.old, mistake.new.replace("{old}", mistake.old))


def _make_rules() -> dict[str, Rule]:
    rules = {
        "runs": CHUNK_RULES["runs"],
        "wrong-test": Rule("A test must pass on a correct reader, or it earns no points", 0),
        "assertions": Rule("The tests must use assertions to check what the reader does", 0),
    }
    for name, rule in CHUNK_RULES.items():
        points = sum(mistake.points for mistake in MISTAKES if mistake.rule == name)
        if points:
            rules[name] = rule._replace(points=points)
    return rules


TESTS = Exercise("tests", file="test.py", class_name="Test", has_lines=False, rules=_make_rules())
