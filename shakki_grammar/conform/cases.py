"""The cases that both exercises have, and the small record from which all cases grow.

Most cases are that record with one thing changed, so that a failure points at that thing. Their
pieces are spelled here as in Finnish SHAKKI, and each exercise writes them in its own way.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple, Protocol

from .. import grammar
from ..extension.grammars import Grammar
from ..pieces import SQUARES, Color, Kind, Square
from .answers import Position, Question

# The letters and marks that a keyboard has, which is all that the course speaks of.
CHARACTERS = "".join(map(chr, range(ord(" "), ord("~") + 1)))
# These look like a file or a rank to str.isalpha, str.isdigit or int.
FOREIGN_CHARACTERS = "äÄ²٣"

RANDOM_RECORDS = 25

_pieces = grammar.piece.many()


class Case(NamedTuple):
    """A question, and the rule that it tests. `expected` is `None` if the text must be refused.

    The `hint` is shown if this is the first case of its rule to fail. So it may rely on the earlier
    ones having passed, and it speaks only of the one thing that this case changes.
    """

    rule: str
    question: Question
    hint: str = ""
    expected: Position | None = None


def case(rule: str, text: str, hint: str = "") -> Case:
    """Make a case of a text. Our own reader says later what the right answer is."""
    return Case(rule, Question(text), hint)


class Shape(NamedTuple):
    """The shape of a small record. Each reader's cases grow from the first shape that it can read.

    A reader that needs a comment first then fails one rule, and not all of them.
    """

    grammar: Grammar
    white_first: bool = False
    has_kings: bool = False
    has_comment: bool = False
    has_blank_lines: bool = False

    @property
    def is_usual(self) -> bool:
        """Whether this is the shape of the course's examples."""
        return self.has_kings and self.has_comment and self.has_blank_lines and not self.white_first


def all_shapes(grammar: Grammar) -> list[Shape]:
    """List every shape, the simplest first."""
    return [Shape(grammar, *choices) for choices in product((False, True), repeat=4)]


class Side(NamedTuple):
    """What a record says of one player."""

    color: Color
    name: str
    pieces: list[tuple[Kind, Square]]


def side(color: Color, name: str, pieces: str = "") -> Side:
    """Make a side whose pieces are given as in ``Ka4b3``."""
    return Side(color, name, _pieces.parse(pieces))


def sides(shape: Shape, *, black: str = "", white: str = "", name: str = "A") -> list[Side]:
    """Give both sides of a small record, with these pieces, and this name for black."""
    if shape.has_kings:
        free = [square for square in ("e8", "e1", "d8", "d1") if square not in black + white]
        black = black if "K" in black else f"K{free[0]}{black}"
        white = white if "K" in white else f"K{free[1]}{white}"
    both = [side(Color.BLACK, name, black), side(Color.WHITE, "B", white)]
    return both[::-1] if shape.white_first else both


class Writer(Protocol):
    """An exercise's way to write a small record."""

    def __call__(self, shape: Shape, *, black: str = "", white: str = "", name: str = "A") -> str:
        """Write a record that has these `sides`."""


def common_cases(shape: Shape, write: Writer) -> Iterator[Case]:
    """Yield the cases about the position, which any reader is asked."""
    yield case("players", write(shape))
    for square in sorted(SQUARES):
        yield case("squares", write(shape, black=f"K{square}"))
    for letter in "K", "D", "T", "L", "R", "":
        yield case("pieces", write(shape, white=f"{letter}b3"))
        yield case("pieces", write(shape, black=f"{letter}b3Dc5"))
        yield case("pieces", write(shape, black=f"Dc5{letter}b3"))
    yield case("pieces", write(shape, black="b3c5"))
    yield case("owners", write(shape, black="Ka4", white="Kc4"))

    puzzle = shape._replace(has_kings=False)
    for pieces in "", "Ka1Kb1", "a1h8", "Da1Db1Dc1", "a2b2c2d2e2f2g2h2a3":
        hint = "Files also hold puzzles, so any pieces may stand anywhere: two kings, or none."
        yield case("any-material", write(puzzle, black=pieces), hint)

    yield case("square-taken", write(shape, black="Ka4", white="Ka4"))
    yield case("square-taken", write(shape, black="Ka4a4"))
    yield case("square-taken", write(shape, black="a4Ka4"))
    yield case("square-taken", write(shape, black="a4a4"))


def python_cases(shape: Shape, write: Writer) -> Iterator[Case]:
    """Yield the cases about the game and the stream, which a command does not show us."""
    text = write(shape)
    yield case("board", text)
    yield case("stream-open", text)

    earlier = write(shape, white="Kh1", name="C")
    hint = "Something is made once, for the class or its object, and not for each load."
    yield Case("fresh-state", Question(write(shape, black="Ka4"), earlier=earlier), hint)

    for fail_at in range(1, len(text) + 1):
        yield Case("failing-stream", Question(text, fail_at))
