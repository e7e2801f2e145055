"""The cases that both exercises have, and the small record from which all cases grow.

Most cases are that record with one thing changed, so that a failure points at that thing. Their
pieces are spelled here as in Finnish SHAKKI, and each exercise writes them in its own way.
Where any piece will do, its letter is `*`, and its square is away from the edges of the board.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple, Protocol

from .. import grammar
from ..extension.grammars import Grammar
from ..pieces import FILES, SQUARES, Color, Kind, Square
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
    # This is the letter that `*` stands for.
    any_piece: str = "K"

    @property
    def is_usual(self) -> bool:
        """Whether this is the shape of the course's examples."""
        return self.has_kings and self.has_comment and self.has_blank_lines and not self.white_first


def all_shapes(grammar: Grammar) -> list[Shape]:
    """List every shape, the simplest first."""
    no_or_yes = False, True
    return [Shape(grammar, *four) for four in product(no_or_yes, no_or_yes, no_or_yes, no_or_yes)]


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
    black, white = black.replace("*", shape.any_piece), white.replace("*", shape.any_piece)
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
        yield case("squares", write(shape, black=f"*{square}"))
    for letter in "K", "D", "T", "L", "R", "":
        yield case("pieces", write(shape, white=f"{letter}b3"))
        yield case("pieces", write(shape, black=f"{letter}b3Dc5"))
        yield case("pieces", write(shape, black=f"Dc5{letter}b3"))
    yield case("pieces", write(shape, black="b3c5"))
    for file in FILES:
        yield case("pieces", write(shape, black=f"{file}3"))
    yield case("owners", write(shape, black="*c4", white="*f5"))

    puzzle = shape._replace(has_kings=False)
    many_pawns = "".join(file + rank for rank in "345" for file in FILES)
    for pieces in "", "Kc4Kf5", "c1f8", "Dc4De4Df5", many_pawns:
        hint = "Files also hold puzzles, so there may be any number of any piece, on any square."
        yield case("any-material", write(puzzle, black=pieces), hint)

    yield case("square-taken", write(shape, black="*c4", white="*c4"))
    yield case("square-taken", write(shape, black="*c4c4"))
    yield case("square-taken", write(shape, black="c4*c4"))
    yield case("square-taken", write(shape, black="c4c4"))


def python_cases(shape: Shape, write: Writer) -> Iterator[Case]:
    """Yield the cases about the game and the stream, which a command does not show us."""
    text = write(shape)
    yield case("board", text)
    yield case("stream-open", text)

    earlier = write(shape, white="*f5", name="C")
    hint = "Something is made once, for the class or its object, and not for each load."
    yield Case("fresh-state", Question(write(shape, black="*c4"), earlier=earlier), hint)

    for fail_at in range(1, len(text) + 1):
        yield Case("failing-stream", Question(text, fail_at))
