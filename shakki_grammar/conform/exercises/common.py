"""The classes that define an exercise, and the cases that the exercises share.

Most cases are a small record with one thing changed, so that a failure points to that change.
Pieces are written here as in the course's examples, and each exercise converts them to its own
format. When the kind of a piece does not matter, its letter is `*`, and its square is away from the
edges of the board.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, product
from typing import NamedTuple, Protocol, Self

from ...diagnostics import CorruptedChessFileError, select_errors
from ...extension.grammars import Grammar
from ...pieces import FILES, SQUARES, Color, Kind, Square
from ..cases import Answer, Case, Position
from ..rules import Rule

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


class Side(NamedTuple):
    """The color, name and pieces of one player."""

    color: Color
    name: str
    pieces: list[tuple[Kind, Square]]


class Shape(NamedTuple):
    """The layout of a small record, such as the order of the players and whether it has a comment.

    A reader's cases are all based on the first shape that it can read. A reader that requires a
    comment before the players therefore fails only one rule instead of all of them.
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
        """Return both sides. Pieces are written as in ``Ka4b3``, and `name` is black's name."""
        black, white = black.replace("*", self.any_piece), white.replace("*", self.any_piece)
        if self.has_kings:
            free = [square for square in ("e8", "e1", "d8", "d1") if square not in black + white]
            black = black if "K" in black else f"K{free[0]}{black}"
            white = white if "K" in white else f"K{free[1]}{white}"
        both = [
            Side(Color.BLACK, name, _parse_pieces(black)),
            Side(Color.WHITE, "B", _parse_pieces(white)),
        ]
        return both[::-1] if self.white_first else both


def _parse_pieces(text: str) -> list[tuple[Kind, Square]]:
    return [(KINDS[letter], square) for letter, square in re.findall("([A-Z]?)(..)", text)]


class Writer(Protocol):
    """A function that writes a small record in an exercise's format."""

    def __call__(self, shape: Shape, *, black: str = "", white: str = "", name: str = "A") -> str:
        """Write a record that has these `Shape.sides`."""


class Failure(NamedTuple):
    """The failure that a finding of `rule` shows, and a function for testing the reader further."""

    rule: str
    case: Case
    answer: Answer
    shape: Shape
    run_reader: Callable[[str], Answer]

    @property
    def loads_nothing(self) -> bool:
        """Whether no valid record loads. A reader that hangs is too slow to experiment on."""
        return self.rule == "players" and self.answer.kind in ("rejected", "crashed")

    @property
    def has_colors_swapped(self) -> bool:
        """Whether the reader swapped the players' colors, and got them right in no other shape."""
        expected, got = self.case.expected, self.answer.position
        if self.rule != "players" or expected is None or got is None:
            return False
        return (got.white, got.black) == (expected.black, expected.white)

    def loads_both_players(self, text: str) -> bool:
        """Return whether the reader finds the players of a small record in a text."""
        position = self.run_reader(text).position
        return position is not None and (position.white, position.black) == ("B", "A")


@dataclass(frozen=True, eq=False)
class Exercise:
    """The file that a student submits, and the rules for grading it."""

    name: str
    file: str
    class_name: str
    # Whether the format is line-based. If it is, a report shows the input line by line, and the
    # failing stream also fails in readline().
    has_lines: bool
    rules: Mapping[str, Rule]

    def with_points(self, points: Mapping[str, object]) -> Self:
        """Return a copy of this exercise with a teacher's custom points for some rules."""
        # A rule with no points is only a label for findings. It has no cases that could earn
        # points.
        graded = [name for name, rule in self.rules.items() if rule.points]
        rules = dict(self.rules)
        for name, value in points.items():
            if name not in graded:
                choices = ", ".join(graded)
                raise ValueError(
                    f"{name!r} is not a graded rule of the exercise {self.name!r}; "
                    f"use one of {choices}"
                )
            if type(value) is not int or value < 0:
                raise ValueError(
                    f"the points for {name} must be an integer, 0 or more, not {value!r}"
                )
            rules[name] = rules[name]._replace(points=value)
        return replace(self, rules=rules)


@dataclass(frozen=True, eq=False)
class ReaderExercise(Exercise):
    """An exercise in which the student writes a reader, with the functions that test the reader."""

    # The built-in reader, which defines the correct answer.
    read: Callable[[str, Grammar], Position]
    write: Writer
    # Yields this exercise's cases. The arguments are a shape, whether the level is full, and a
    # seed.
    own_cases: Callable[[Shape, bool, int], Iterable[Case]]
    # Yields smaller versions of a text.
    shrink: Callable[[str, Grammar], Iterable[str]]
    find_hint: Callable[[Failure], str | None]


def alphabet(is_full: bool) -> str:
    """Return the characters to try in a piece. The course covers only printable ASCII."""
    keyboard = "".join(map(chr, range(ord(" "), ord("~") + 1)))
    # The extra characters look like a file or a rank to str.isalpha, str.isdigit or int.
    return keyboard + "äÄ²٣" if is_full else keyboard


def drop_parts(text: str) -> Iterator[str]:
    """Yield each prefix of a text, and the text without each one of its characters."""
    for index in range(len(text)):
        yield text[:index]
        yield text[:index] + text[index + 1 :]


def _common_cases(shape: Shape, write: Writer) -> Iterator[Case]:
    """Yield the cases about the position, which apply to every reader."""
    yield Case("players", write(shape))
    yield Case(
        "same-name",
        write(shape, name="B"),
        "Identify the players by their colors, not by their names.",
    )
    for square in sorted(SQUARES):
        yield Case("squares", write(shape, black=f"*{square}"))
    for letter in KINDS:
        yield Case("pieces", write(shape, white=f"{letter}b3"))
        # Two queens would also test any-material.
        other = "Tc5" if letter == "D" else "Dc5"
        yield Case("pieces", write(shape, black=f"{letter}b3{other}"))
        yield Case("pieces", write(shape, black=f"{other}{letter}b3"))
    yield Case("pieces", write(shape, black="b3c5"))
    for file in FILES:
        yield Case("pieces", write(shape, black=f"{file}3"))
    yield Case("owners", write(shape, black="*c4", white="*f5"))

    puzzle = shape._replace(has_kings=False)
    many_pawns = "".join(file + rank for rank in "23456" for file in FILES)
    for pieces in "", "Kc4Kf5", "c1f8", "Dc4De4Df5", many_pawns:
        hint = (
            "Files may also contain chess puzzles, so there may be any number of any piece, "
            "on any square."
        )
        yield Case("any-material", write(puzzle, black=pieces), hint)

    yield Case("square-taken", write(shape, black="*c4", white="*c4"))
    for pieces in "*c4c4", "c4*c4", "c4c4":
        yield Case("square-taken", write(shape, black=pieces))


def _python_cases(shape: Shape, write: Writer) -> Iterator[Case]:
    """Yield the cases about the game object and the stream, which we cannot see in a command."""
    text = write(shape)
    yield Case("board", text)
    yield Case("stream-open", text)

    first, second = write(shape, white="*f5", name="C"), write(shape, black="*c4")
    hint = (
        "Some state is created only once, in a class attribute or a global variable. "
        "Create it again in each call of load_game."
    )
    yield Case("fresh-state", second, hint, earlier=first)
    # A reader that shares state fails in any real program that loads more than one record.
    yield Case("whole-records", second, earlier=first)
    hint = (
        "Some state is created only once per reader object, for example in __init__. "
        "Create it again in each call of load_game."
    )
    yield Case("reuse", second, hint, earlier=first, reuses_reader=True)

    for fail_at in range(1, len(text) + 1):
        yield Case("failing-stream", text, fail_at=fail_at)


@dataclass(frozen=True)
class Exam:
    """The settings of one grading run: an exercise, a grammar, a level and a seed."""

    exercise: ReaderExercise
    grammar: Grammar
    is_full: bool
    seed: int

    def read(self, text: str) -> Position | None:
        """Return the position that the built-in reader loads, or `None` if it rejects the text."""
        verdict = _read(self.exercise.read, self.grammar, text)
        return verdict if isinstance(verdict, Position) else None

    def list_errors(self, text: str) -> list[str]:
        """Return the codes of the errors that the built-in reader finds in a text."""
        verdict = _read(self.exercise.read, self.grammar, text)
        return [] if isinstance(verdict, Position) else verdict

    def with_expected(self, case: Case) -> Case:
        """Return a copy of a case with the expected answer filled in."""
        return case._replace(expected=None if case.fail_at else self.read(case.text))

    def shapes(self) -> list[Shape]:
        """Return the valid shapes, the simplest first, or raise `ValueError` if there is none."""
        no_or_yes = False, True
        all_flags = product(no_or_yes, no_or_yes, no_or_yes, no_or_yes)
        shapes = [Shape(self.grammar, *flags) for flags in all_flags]
        # Of the shapes that produce the same text, we keep the last, which may be the usual one.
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
            # A change may accidentally leave a record valid, and a user's grammar may reject a
            # record that is meant to be valid. Such a case does not test its rule, so we skip it.
            fits_its_rule = (case.expected is None) == self.exercise.rules[case.rule].is_rejection
            without_hint = case._replace(hint="")
            if fits_its_rule and without_hint not in seen:
                seen.add(without_hint)
                yield case


# All readers in a class are tested on the same texts, so we cache the correct answers.
@lru_cache(maxsize=8192)
def _read(
    read: Callable[[str, Grammar], Position], grammar: Grammar, text: str
) -> Position | list[str]:
    try:
        return read(text, grammar)
    except CorruptedChessFileError as error:
        return [diagnostic.code for diagnostic in select_errors(error.diagnostics)]
