"""The types of board. Each gives its size, and one method that sets up its starting position."""

from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar

from ..pieces import FILES, Color, Kind, Piece, Square, create_piece
from . import layout, svg, text
from .placement import write_placement


class Board(Mapping[Square, Piece]):
    """A read-only mapping of square to piece. It has the given pieces, or those of `populate`."""

    __slots__ = ("_pieces",)
    size: ClassVar[int] = 8

    def __init__(
        self, pieces: Mapping[Square, Piece] | Iterable[tuple[Square, Piece]] | None = None
    ) -> None:
        self._pieces = dict(self.populate() if pieces is None else pieces)
        squares = layout.squares(self.size)
        if not squares.issuperset(self._pieces):
            stray = next(square for square in self._pieces if square not in squares)
            raise ValueError(f"{stray!r} is not a square of a board of size {self.size}")

    def populate(self) -> Iterable[tuple[Square, Piece]]:
        """Give each square and piece of the starting position."""
        return ()

    def dark_squares(self, *ranks: int) -> list[Square]:
        """List the dark squares of these ranks, which count from 1 at the bottom."""
        cells = [cell for row in layout.rows(self.size) for cell in row]
        return [cell.square for cell in cells if cell.is_dark and cell.rank in ranks]

    def draw(self, *, color: bool = False, ascii: bool = False, flip: bool = False) -> str:
        """Draw the board for a terminal, with coordinates.

        `color` uses ANSI escape codes, `ascii` uses letters for the pieces, and `flip` shows the
        board from black's side.
        """
        return text.draw(self, self.size, color=color, ascii=ascii, flip=flip)

    def svg(self, *, flip: bool = False) -> str:
        """Draw the board as SVG. `flip` shows it from black's side."""
        return svg.draw(self, self.size, flip=flip)

    def _repr_svg_(self) -> str:
        # Jupyter shows what a method of this name gives.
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
    """A board of 8 by 8 squares, for chess."""

    __slots__ = ()
    size = 8

    def populate(self) -> Iterable[tuple[Square, Piece]]:
        """Give the starting position of chess."""
        officers = ("rook", "knight", "bishop", "queen", "king", "bishop", "knight", "rook")
        for color, back_rank, pawn_rank in (Color.WHITE, "1", "2"), (Color.BLACK, "8", "7"):
            for file, kind in zip(FILES, officers, strict=True):
                yield file + back_rank, create_piece(kind, color)
            for file in FILES:
                yield file + pawn_rank, create_piece(Kind.PAWN, color)

    def fen(self) -> str:
        """Write the piece placement, which is the first field of a FEN.

        >>> ChessBoard().fen()
        'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR'
        """
        return write_placement(self._pieces)


class DraughtsBoard(Board):
    """A board of 10 by 10 squares, for international draughts."""

    __slots__ = ()
    size = 10

    def populate(self) -> Iterable[tuple[Square, Piece]]:
        """Give the starting position: twenty men a side, on the dark squares."""
        for color, ranks in (Color.WHITE, (1, 2, 3, 4)), (Color.BLACK, (7, 8, 9, 10)):
            for square in self.dark_squares(*ranks):
                yield square, create_piece(Kind.DRAUGHT, color)
