"""Board types. Each gives its size and one method that populates it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar

from ..pieces import FILES, Color, Kind, Piece, Square, create_piece
from ..placement import write_placement
from . import layout, svg, text


class Board(Mapping[Square, Piece]):
    """A read-only mapping of square to piece: the given pieces, or else those of `populate`."""

    __slots__ = ("_pieces",)
    size: ClassVar[int] = 8

    def __init__(self, pieces: Mapping[Square, Piece] | Iterable[tuple[Square, Piece]] | None = None) -> None:
        self._pieces = dict(self.populate() if pieces is None else pieces)
        squares = layout.squares(self.size)
        if not squares.issuperset(self._pieces):
            stray = next(square for square in self._pieces if square not in squares)
            raise ValueError(f"{stray!r} is not a square of a board of size {self.size}")

    def populate(self) -> Iterable[tuple[Square, Piece]]:
        """The starting position."""
        return ()

    def dark_squares(self, *ranks: int) -> list[Square]:
        """The dark squares of these ranks, which count from 1 at the bottom."""
        return [cell.square for row in layout.rows(self.size) for cell in row if cell.is_dark and cell.rank in ranks]

    def draw(self, *, color: bool = False, ascii: bool = False, flip: bool = False) -> str:
        """The board with coordinates. `color` uses ANSI escape codes, `ascii` letters, and `flip` black's view."""
        return text.draw(self, self.size, color=color, ascii=ascii, flip=flip)

    def svg(self, *, flip: bool = False) -> str:
        return svg.draw(self, self.size, flip=flip)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __getitem__(self, square: Square) -> Piece:
        return self._pieces[square]

    def __iter__(self) -> Iterator[Square]:
        return iter(self._pieces)

    def __len__(self) -> int:
        return len(self._pieces)

    def __hash__(self) -> int:
        return hash(frozenset(self._pieces.items()))

    def __str__(self) -> str:
        return self.draw()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._pieces})"


class ChessBoard(Board):
    __slots__ = ()
    size = 8

    def populate(self) -> Iterable[tuple[Square, Piece]]:
        officers = ("rook", "knight", "bishop", "queen", "king", "bishop", "knight", "rook")
        for color, back, front in (Color.WHITE, 1, 2), (Color.BLACK, 8, 7):
            yield from ((f"{f}{back}", create_piece(kind, color)) for f, kind in zip(FILES, officers, strict=True))
            yield from ((f"{f}{front}", create_piece(Kind.PAWN, color)) for f in FILES)

    def fen(self) -> str:
        """The piece placement: the first field of a FEN.

        >>> ChessBoard().fen()
        'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR'
        """
        return write_placement(self._pieces)


class DraughtsBoard(Board):
    __slots__ = ()
    size = 10

    def populate(self) -> Iterable[tuple[Square, Piece]]:
        for color, ranks in (Color.WHITE, (1, 2, 3, 4)), (Color.BLACK, (7, 8, 9, 10)):
            yield from ((square, create_piece(Kind.DRAUGHT, color)) for square in self.dark_squares(*ranks))
