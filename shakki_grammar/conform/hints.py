"""Names the mistake behind a wrong answer, where the evidence leaves room for no other.

A false hint is worse than none. So a hint either says what all the answers have in common, or comes
from an experiment: we write the text as a reader with that mistake would want it, and see whether
it then loads. A hint says what is true of the format or of Python, and never gives code.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..extension.grammars import CHESS, SHAKKI
from ..pieces import FILES, RANKS, Color, Square
from .answers import Answer, Position
from .cases import Case, Shape, Writer
from .results import Result, pieces_in


class Evidence(NamedTuple):
    """The failure that a finding of `rule` shows, every result, and a way to ask for more."""

    rule: str
    case: Case
    answer: Answer
    results: Sequence[Result]
    shape: Shape
    ask: Callable[[str], Answer]

    def gives_both_players(self, text: str) -> bool:
        """Tell whether the reader finds the players of a small record in a text."""
        position = self.ask(text).position
        return position is not None and (position.white, position.black) == ("B", "A")

    @property
    def is_hopeless(self) -> bool:
        """Whether no sound record loads, and experiments are worth their time."""
        has_answered = self.answer.kind in ("refused", "crashed")
        return self.rule == "players" and has_answered


def common_hint(evidence: Evidence) -> str | None:
    """Give a hint that is the same in both exercises, or `None` if we cannot tell."""
    rule, case, answer = evidence.rule, evidence.case, evidence.answer
    if rule == "only-our-error":
        return _about_a_leak(answer)
    if case.expected is None and answer.detail.startswith("load_game returned"):
        return "A corrupt record is refused by raising the course's error, and not by returning."
    if rule == "bad-square":
        return _about_a_square_that_wraps(evidence)
    if rule == "squares":
        return _about_all_squares(evidence.results)
    if rule == "names" and case.expected and answer.position:
        return _about_a_name(case.expected, answer.position)
    return None


def about_the_dialect(evidence: Evidence, write: Writer) -> str | None:
    """Try a reader that loads nothing on the other dialect."""
    own = evidence.shape.grammar.dialect
    for grammar in SHAKKI, CHESS:
        usual = Shape(grammar, has_kings=True, has_comment=True, has_blank_lines=True)
        if grammar.dialect != own and evidence.ask(write(usual)).position:
            magic = grammar.dialect.magic
            return f"It loads the {magic} dialect. To judge that, give --dialect {magic.lower()}."
    return None


def has_colors_swapped(evidence: Evidence) -> bool:
    """Tell whether each player has the other's color. No shape has given the right ones."""
    expected, got = evidence.case.expected, evidence.answer.position
    if evidence.rule != "players" or expected is None or got is None:
        return False
    return (got.white, got.black) == (expected.black, expected.white)


def _about_a_leak(answer: Answer) -> str | None:
    if not answer.is_leak or answer.exception.startswith("status"):
        return None
    module, _, name = answer.exception.rpartition(".")
    if name.startswith("CorruptedChessFile"):
        return (
            f"This {name} is a class of {module}.py. The course's tests catch only "
            "the one in corrupted_chess_file_error.py."
        )
    return f"{answer.exception} gets out of load_game, where the course's error is wanted."


def _about_a_name(expected: Position, got: Position) -> str | None:
    wanted, name = expected.black, got.black
    if name == wanted:
        wanted, name = expected.white, got.white
    if name == wanted:
        return None
    if name.strip() == wanted:
        return "White space around the name has been taken for a part of it."
    if name.strip().casefold() == wanted.casefold():
        return "A name keeps the case of its letters."
    if name[:-1] == wanted:
        return "The name is cut one character too long."
    return None


def _about_a_square_that_wraps(evidence: Evidence) -> str | None:
    """Look for a piece that has come in from the other side of the board."""
    text, found = evidence.case.question.text, pieces_in(evidence.answer.position) or {}
    for square in found:
        column, row = _indexes(square)
        file_before_a = chr(ord(FILES[0]) + column - len(FILES))
        rank_before_1 = chr(ord(RANKS[0]) + row - len(RANKS))
        for spelled in file_before_a + square[1], square[0] + rank_before_1:
            if spelled in text and square not in text:
                return f"A negative index wraps round, so {spelled} lands on {square}."
    return None


def _about_all_squares(results: Sequence[Result]) -> str | None:
    """Name a mistake only if it explains where every piece has gone."""
    of_squares = [result for result in results if result.case.rule == "squares"]
    moves = [move for move in map(_move_in, of_squares) if move]
    if len(moves) < len(FILES):
        return None
    if all(found == wanted[::-1] for wanted, found in moves):
        return "The column comes first, and it is the letter."
    shifts = {_shift(wanted, found) for wanted, found in moves}
    is_turned = all(found == (wanted[0], 7 - wanted[1]) for wanted, found in moves)
    if is_turned or shifts in ({(0, 1)}, {(1, 0)}, {(1, 1)}):
        return "Columns and rows count from 0, so a1 is (0, 0) and a4 is (0, 3)."
    return None


_Indexes = tuple[int, int]


def _move_in(result: Result) -> tuple[_Indexes, _Indexes] | None:
    """Give where the black piece of a case of `squares` should be, and where it is."""
    wanted = _black_squares(result.case.expected)
    found = _black_squares(result.answer.position)
    if len(wanted) != 1 or len(found) != 1:
        return None
    return _indexes(wanted[0]), _indexes(found[0])


def _black_squares(position: Position | None) -> list[Square]:
    pieces = pieces_in(position) or {}
    return [square for square, piece in pieces.items() if piece.color is Color.BLACK]


def _indexes(square: Square) -> _Indexes:
    return FILES.index(square[0]), RANKS.index(square[1])


def _shift(wanted: _Indexes, found: _Indexes) -> _Indexes:
    return found[0] - wanted[0], found[1] - wanted[1]
