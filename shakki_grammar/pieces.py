"""Colors, kinds of piece, and the one factory that makes pieces."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias, TypeVar

Square: TypeAlias = str
"""A file letter and a rank number, such as ``"a4"``."""

FILES, RANKS = "abcdefgh", "12345678"
SQUARES = frozenset(file + rank for file in FILES for rank in RANKS)


class Color(Enum):
    WHITE = "white"
    BLACK = "black"

    __hash__ = object.__hash__  # Enum's own is written in Python, and the grammar looks colors up


class Kind(Enum):
    KING = "king"
    QUEEN = "queen"
    ROOK = "rook"
    BISHOP = "bishop"
    KNIGHT = "knight"
    PAWN = "pawn"
    DRAUGHT = "draught"
    DRAUGHT_KING = "draught-king"


# Both in the order of Kind.
_GLYPHS = {Color.WHITE: "♔♕♖♗♘♙⛀⛁", Color.BLACK: "♚♛♜♝♞♟⛂⛃"}
_LETTERS = {Color.WHITE: "KQRBNPMD", Color.BLACK: "kqrbnpmd"}


@dataclass(frozen=True, slots=True, repr=False)
class Piece:
    """A piece from `create_piece`. Its `letter` is FEN's, or M and D for a draughts man and king."""

    kind: Kind
    color: Color
    glyph: str
    letter: str

    def __str__(self) -> str:
        return self.glyph

    def __repr__(self) -> str:
        return f"<{self.color.value} {self.kind.value}>"

    def __reduce__(self) -> tuple[Callable[[Kind, Color], "Piece"], tuple[Kind, Color]]:
        return create_piece, (self.kind, self.color)  # so that copies are shared too


_PIECES = {
    (kind, color): Piece(kind, color, glyph, letter)
    for color in Color
    for kind, glyph, letter in zip(Kind, _GLYPHS[color], _LETTERS[color], strict=True)
}

E = TypeVar("E", Kind, Color)


def choose(choices: type[E], wanted: E | str) -> E:
    """The member of an enum, given itself or its name in any letter case."""
    try:
        return choices(wanted.lower().replace("_", "-") if isinstance(wanted, str) else wanted)
    except ValueError:
        names = ", ".join(choice.value for choice in choices)
        raise ValueError(f"{wanted!r} is not a {choices.__name__.lower()}; choose from {names}") from None


def create_piece(kind: Kind | str, color: Color | str) -> Piece:
    """The shared, immutable piece of this kind and color.

    >>> print(create_piece("knight", "BLACK"), create_piece(Kind.DRAUGHT, Color.WHITE))
    ♞ ⛀
    """
    return _PIECES[choose(Kind, kind), choose(Color, color)]
