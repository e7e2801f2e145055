"""Squares, colors, kinds of piece, and the one factory that makes pieces.

There is one `Piece` object for each kind and color, so pieces can be compared with ``is``.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from string import ascii_lowercase
from typing import NamedTuple, TypeAlias, TypeVar

Square: TypeAlias = str
"""A file letter and a rank number, such as ``"a4"``."""

FILES = "abcdefgh"
RANKS = "12345678"
SQUARES = frozenset(file + rank for file in FILES for rank in RANKS)


class Color(Enum):
    """The side that a player or a piece belongs to."""

    WHITE = "white"
    BLACK = "black"

    # Every load uses colors as dict keys. Enum's own hash is written in Python, so it is slow.
    __hash__ = object.__hash__


class Kind(Enum):
    """A kind of piece. Chess has six kinds, and draughts has two."""

    KING = "king"
    QUEEN = "queen"
    ROOK = "rook"
    BISHOP = "bishop"
    KNIGHT = "knight"
    PAWN = "pawn"
    DRAUGHT = "draught"
    DRAUGHT_KING = "draught-king"

    # The reason is the same as for Color.
    __hash__ = object.__hash__


CHESS_KINDS = (Kind.KING, Kind.QUEEN, Kind.ROOK, Kind.BISHOP, Kind.KNIGHT, Kind.PAWN)

# Each of these strings has one character for each Kind, in the same order.
_GLYPHS = {Color.WHITE: "♔♕♖♗♘♙⛀⛁", Color.BLACK: "♚♛♜♝♞♟⛂⛃"}
_LETTERS = {Color.WHITE: "KQRBNPMD", Color.BLACK: "kqrbnpmd"}


@dataclass(frozen=True, slots=True, repr=False)
class Piece:
    """A piece of one kind and color. Get one from `create_piece`.

    `glyph` is its Unicode symbol. `letter` is its letter in FEN. A draughts man has the letter M,
    and a draughts king has D.
    """

    kind: Kind
    color: Color
    glyph: str
    letter: str

    def __str__(self) -> str:
        return self.glyph

    def __repr__(self) -> str:
        return f"<{self.color.value} {self.kind.value}>"

    def __reduce__(self) -> tuple[Callable[[Kind, Color], "Piece"], tuple[Kind, Color]]:
        # Copying and unpickling call the factory, so that they also return the shared piece.
        return create_piece, (self.kind, self.color)


def _make_pieces(color: Color) -> dict[Kind, Piece]:
    rows = zip(Kind, _GLYPHS[color], _LETTERS[color], strict=True)
    return {kind: Piece(kind, color, glyph, letter) for kind, glyph, letter in rows}


PIECES = {color: _make_pieces(color) for color in Color}
"""Every piece, as ``PIECES[color][kind]``."""

E = TypeVar("E", Kind, Color)


def choose(choices: type[E], wanted: E | str) -> E:
    """Convert `wanted`, which is a member or its name in any letter case, to an enum member."""
    value = wanted.lower().replace("_", "-") if isinstance(wanted, str) else wanted
    try:
        return choices(value)
    except ValueError:
        what = choices.__name__.lower()
        names = ", ".join(choice.value for choice in choices)
        raise ValueError(f"{wanted!r} is not a {what}; choose from {names}") from None


def create_piece(kind: Kind | str, color: Color | str) -> Piece:
    """Return the shared, immutable piece of this kind and color.

    >>> print(create_piece("knight", "BLACK"), create_piece(Kind.DRAUGHT, Color.WHITE))
    ♞ ⛀
    """
    kind = choose(Kind, kind)
    color = choose(Color, color)
    return PIECES[color][kind]


def prevent_emoji(glyph: str) -> str:
    """Prevent a glyph from being shown as an emoji. Only the black pawn has an emoji form."""
    return f"{glyph}\N{VARIATION SELECTOR-15}" if glyph == "♟" else glyph


# The squares of a board of any size.


class Cell(NamedTuple):
    """One square as it is drawn."""

    file: str
    rank: int
    is_dark: bool

    @property
    def square(self) -> Square:
        """The name of the square, such as a4."""
        return f"{self.file}{self.rank}"


def rows(size: int, flip: bool = False) -> list[list[Cell]]:
    """Return the rows of cells from the top left. `flip` shows the board from black's side."""
    from_whites_side = [_row(size, rank) for rank in range(size, 0, -1)]
    if flip:
        return [row[::-1] for row in reversed(from_whites_side)]
    return from_whites_side


def _row(size: int, rank: int) -> list[Cell]:
    # a1 is dark, and so is every square whose file number and rank add up to an even number.
    numbered_files = enumerate(ascii_lowercase[:size], 1)
    return [Cell(file, rank, (number + rank) % 2 == 0) for number, file in numbered_files]
