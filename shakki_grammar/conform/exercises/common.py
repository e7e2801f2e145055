"""What an exercise consists of, and the rules and cases that the exercises share.

Most cases are a small record with one thing changed, so that a failure points at that thing. Their
pieces are spelled here as in the course's examples, and each exercise writes them in its own way.
Where any piece will do, its letter is `*`, and its square is away from the edges of the board.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, product
from typing import NamedTuple, Protocol

from ...diagnostics import CorruptedChessFileError
from ...extension.grammars import Grammar
from ...pieces import FILES, SQUARES, Color, Kind, Square
from ..answers import Answer, Case, Position

# The cases have their own letters, so that they stay the same if `grammar.py` changes its letters.
KINDS = {
    "K": Kind.KING,
    "D": Kind.QUEEN,
    "T": Kind.ROOK,
    "L": Kind.BISHOP,
    "R": Kind.KNIGHT,
    "": Kind.PAWN,
}
RANDOM_RECORDS = 25


class Rule(NamedTuple):
    """What is asked, and its points.

    If a rule in `builds_on` is broken too, the student is told of that one first.
    """

    sentence: str
    points: int
    builds_on: tuple[str, ...] = ()
    is_refusal: bool = False


def refusal(sentence: str, points: int, builds_on: tuple[str, ...] = ()) -> Rule:
    """Make a rule about corrupt texts."""
    return Rule(sentence, points, builds_on, is_refusal=True)


class Side(NamedTuple):
    """What a record says of one player."""

    color: Color
    name: str
    pieces: list[tuple[Kind, Square]]


class Shape(NamedTuple):
    """The shape of a small record. Each reader's cases grow from the first shape that it can read.

    A reader that needs a comment first then fails one rule, and not all of them.
    """

    grammar: Grammar
    white_first: bool = False
    has_kings: bool = False
    has_comment: bool = False
    has_blank_lines: bool = False
    any_piece: str = "K"  # the letter that `*` stands for

    @property
    def is_usual(self) -> bool:
        """Whether this is the shape of the course's examples."""
        return self.has_kings and self.has_comment and self.has_blank_lines and not self.white_first

    def sides(self, black: str = "", white: str = "", name: str = "A") -> list[Side]:
        """Return both sides, with pieces that are given as in ``Ka4b3``, and black's name."""
        black, white = black.replace("*", self.any_piece), white.replace("*", self.any_piece)
        if self.has_kings:
            free = [square for square in ("e8", "e1", "d8", "d1") if square not in black + white]
            black = black if "K" in black else f"K{free[0]}{black}"
            white = white if "K" in white else f"K{free[1]}{white}"
        both = [Side(Color.BLACK, name, _pieces(black)), Side(Color.WHITE, "B", _pieces(white))]
        return both[::-1] if self.white_first else both


def _pieces(text: str) -> list[tuple[Kind, Square]]:
    return [(KINDS[letter], square) for letter, square in re.findall("([A-Z]?)(..)", text)]


class Writer(Protocol):
    """An exercise's way to write a small record."""

    def __call__(self, shape: Shape, *, black: str = "", white: str = "", name: str = "A") -> str:
        """Write a record that has these `Shape.sides`."""


class Failure(NamedTuple):
    """The failure that a finding of `rule` shows, and a way to experiment on the reader."""

    rule: str
    case: Case
    answer: Answer
    shape: Shape
    ask: Callable[[str], Answer]

    @property
    def loads_nothing(self) -> bool:
        """Whether no valid record loads. A reader that hangs is too slow to experiment on."""
        return self.rule == "players" and self.answer.kind in ("refused", "crashed")

    @property
    def has_colors_swapped(self) -> bool:
        """Whether each player has the other's color. No shape has given the right ones."""
        expected, got = self.case.expected, self.answer.position
        if self.rule != "players" or expected is None or got is None:
            return False
        return (got.white, got.black) == (expected.black, expected.white)

    def loads_both_players(self, text: str) -> bool:
        """Return whether the reader finds the players of a small record in a text."""
        position = self.ask(text).position
        return position is not None and (position.white, position.black) == ("B", "A")


@dataclass(frozen=True, eq=False)
class Exercise:
    """What a student hands in, and how it is tested."""

    name: str
    file: str
    class_name: str
    # Then a report shows an input line by line, and the failing stream fails in readline() too.
    has_lines: bool
    rules: Mapping[str, Rule]
    # This is our own reader, which says what is right.
    read: Callable[[str, Grammar], Position]
    write: Writer
    # This takes a shape, whether the level is full, and a seed.
    own_cases: Callable[[Shape, bool, int], Iterable[Case]]
    # This proposes smaller versions of a valid text.
    shrink: Callable[[str, Grammar], Iterable[str]]
    find_hint: Callable[[Failure], str | None]


def all_rules(
    *, names: Rule, valid: Mapping[str, Rule], corrupt: Mapping[str, Rule]
) -> dict[str, Rule]:
    """Put an exercise's own rules among the common ones, the most basic first."""
    all_valid = ("names", "pieces", "owners", *valid, "any-material")
    return {
        "runs": Rule("The reader is there, and can be started", 0),
        "players": Rule("A sound record gives a game with both players, by name and color", 6),
        "board": Rule("The game has a board", 3),
        "names": names,
        "squares": Rule("Each piece stands on its square", 8, ("board",)),
        "pieces": Rule("Each piece is of the kind that the record says", 8, ("squares",)),
        "owners": Rule("Each piece belongs to the very Player that the game holds", 4, ("pieces",)),
        **valid,
        "any-material": Rule("Any material is legal", 2, ("pieces", "sizes")),
        "stream-open": Rule("The loader leaves its stream open", 1),
        "fresh-state": Rule("Two loads share nothing", 1, ("pieces",)),
        "whole-records": Rule("All of this holds together, in records of any shape", 6, all_valid),
        "rulings": Rule(
            "What the manual marks as our own rulings is read as it says", 4, all_valid
        ),
        "only-our-error": refusal(
            "All that is wrong raises CorruptedChessFileError, and nothing else", 4
        ),
        "refusals": refusal("A corrupt record is refused", 0),
        **corrupt,
        "bad-piece": refusal("A piece of no known kind is refused", 4, ("pieces",)),
        "bad-square": refusal("A square that is not on the board is refused", 4, ("squares",)),
        "square-taken": refusal("Two pieces on one square are refused", 3, ("pieces",)),
        "failing-stream": refusal("A stream that fails gives CorruptedChessFileError", 3),
        "prints": Rule(
            "The reader prints as it loads. That fails no case, but is usually left over", 0
        ),
    }


def alphabet(is_full: bool) -> str:
    """Return the characters to try in a piece. The course speaks only of those on a keyboard."""
    keyboard = "".join(map(chr, range(ord(" "), ord("~") + 1)))
    # The others look like a file or a rank to str.isalpha, str.isdigit or int.
    return keyboard + "äÄ²٣" if is_full else keyboard


def _common_cases(shape: Shape, write: Writer) -> Iterator[Case]:
    """Yield the cases about the position, which any reader is asked."""
    yield Case("players", write(shape))
    for square in sorted(SQUARES):
        yield Case("squares", write(shape, black=f"*{square}"))
    for letter in KINDS:
        yield Case("pieces", write(shape, white=f"{letter}b3"))
        yield Case("pieces", write(shape, black=f"{letter}b3Dc5"))
        yield Case("pieces", write(shape, black=f"Dc5{letter}b3"))
    yield Case("pieces", write(shape, black="b3c5"))
    for file in FILES:
        yield Case("pieces", write(shape, black=f"{file}3"))
    yield Case("owners", write(shape, black="*c4", white="*f5"))

    puzzle = shape._replace(has_kings=False)
    many_pawns = "".join(file + rank for rank in "345" for file in FILES)
    for pieces in "", "Kc4Kf5", "c1f8", "Dc4De4Df5", many_pawns:
        hint = "Files also hold puzzles, so there may be any number of any piece, on any square."
        yield Case("any-material", write(puzzle, black=pieces), hint)

    yield Case("square-taken", write(shape, black="*c4", white="*c4"))
    for pieces in "*c4c4", "c4*c4", "c4c4":
        yield Case("square-taken", write(shape, black=pieces))


def _python_cases(shape: Shape, write: Writer) -> Iterator[Case]:
    """Yield the cases about the game and the stream, which a command does not show us."""
    text = write(shape)
    yield Case("board", text)
    yield Case("stream-open", text)

    earlier = write(shape, white="*f5", name="C")
    hint = "Something is made once, for the class or its object, and not for each load."
    yield Case("fresh-state", write(shape, black="*c4"), hint, earlier=earlier)

    for fail_at in range(1, len(text) + 1):
        yield Case("failing-stream", text, fail_at=fail_at)


@dataclass(frozen=True)
class Exam:
    """An exercise as it is tested in one run: in a grammar, at a level, and with a seed."""

    exercise: Exercise
    grammar: Grammar
    is_full: bool
    seed: int

    def read(self, text: str) -> Position | None:
        """Return what our own reader makes of a text, or `None` if it refuses it."""
        return _read(self.exercise, self.grammar, text)

    def with_expected(self, case: Case) -> Case:
        """Fill in the right answer to a case."""
        return case._replace(expected=None if case.fail_at else self.read(case.text))

    def shapes(self) -> list[Shape]:
        """Return the valid shapes, the simplest first, or raise `ValueError` if there is none."""
        no_or_yes = False, True
        all_flags = product(no_or_yes, no_or_yes, no_or_yes, no_or_yes)
        shapes = [Shape(self.grammar, *flags) for flags in all_flags]
        # Shapes that give the same text count once, and the last of them may be the usual one.
        by_text = {self.exercise.write(shape): shape for shape in shapes}
        valid = [shape for text, shape in by_text.items() if self.read(text)]
        if not valid:
            raise ValueError(
                "no case can be made for this grammar, since it cannot write or load a record "
                "that has only two players and their kings"
            )
        return valid

    def cases(self, shape: Shape, *, is_python: bool) -> Iterator[Case]:
        """Yield every case, once."""
        write = self.exercise.write
        candidates = chain(
            self.exercise.own_cases(shape, self.is_full, self.seed),
            _common_cases(shape, write),
            _python_cases(shape, write) if is_python else (),
        )
        seen = set()
        for case in map(self.with_expected, candidates):
            # A change may happen to leave a record valid, and a user's grammar may refuse a record
            # that is meant to be valid. Neither tests its rule.
            fits_its_rule = (case.expected is None) == self.exercise.rules[case.rule].is_refusal
            without_hint = case._replace(hint="")
            if fits_its_rule and without_hint not in seen:
                seen.add(without_hint)
                yield case


# Every reader of a class is asked the same texts.
@lru_cache(maxsize=8192)
def _read(exercise: Exercise, grammar: Grammar, text: str) -> Position | None:
    try:
        return exercise.read(text, grammar)
    except CorruptedChessFileError:
        return None
