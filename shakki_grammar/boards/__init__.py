"""Chess and draughts boards, and how they are drawn for a terminal.

Each type of board has a size, and one method that sets up its starting position. `placement.py`
reads and writes FEN's piece placement, and `svg.py` draws pictures.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from string import ascii_lowercase
from typing import ClassVar

from ..diagnostics import paint
from ..pieces import FILES, Cell, Color, Kind, Piece, Square, create_piece, prevent_emoji, rows
from .placement import write_placement

__all__ = ["Board", "ChessBoard", "DraughtsBoard"]

# These colors from a terminal's 256-color palette look the same in every theme. Both squares are
# mid-tones, so that white and black pieces are visible on both.
_LIGHT_SQUARE = "48;5;108"
_DARK_SQUARE = "48;5;65"
_PIECE_STYLES = {Color.WHITE: "1;38;5;231", Color.BLACK: "38;5;16"}


class Board(Mapping[Square, Piece]):
    """A read-only mapping from square to piece. By default it has the pieces from `populate`.

    ``str(board)`` never has colors, even on a terminal. Use `draw` to get them.
    """

    __slots__ = ("_pieces",)
    size: ClassVar[int] = 8

    def __init__(
        self, pieces: Mapping[Square, Piece] | Iterable[tuple[Square, Piece]] | None = None
    ) -> None:
        self._pieces = dict(self.populate() if pieces is None else pieces)
        squares = _square_names(self.size)
        if not squares.issuperset(self._pieces):
            invalid = next(square for square in self._pieces if square not in squares)
            raise ValueError(f"{invalid!r} is not a square of a board of size {self.size}")

    def populate(self) -> Iterable[tuple[Square, Piece]]:
        """Yield each square and piece of the starting position."""
        return ()

    def dark_squares(self, *ranks: int) -> list[Square]:
        """List the dark squares of these ranks, which count from 1 at the bottom."""
        cells = [cell for row in rows(self.size) for cell in row]
        return [cell.square for cell in cells if cell.is_dark and cell.rank in ranks]

    def draw(self, *, color: bool = False, ascii: bool = False, flip: bool = False) -> str:
        """Draw the board for a terminal, with coordinates.

        `color` uses ANSI escape codes, `ascii` uses letters for the pieces, and `flip` shows the
        board from black's side.
        """
        draw_cell = _colored_cell if color else _plain_cell
        margin = len(str(self.size))
        # A colored cell is one column wider than a plain one.
        gap = " " if color else ""
        grid = rows(self.size, flip)

        lines = []
        for row in grid:
            cells = [draw_cell(cell, self.get(cell.square), ascii) for cell in row]
            lines.append(f"{row[0].rank:>{margin}}{gap}{''.join(cells)}")
        files = [f"{gap} {cell.file}" for cell in grid[0]]
        lines.append(" " * margin + "".join(files))
        return "\n".join(lines)

    def svg(self, *, flip: bool = False) -> str:
        """Draw the board as SVG. `flip` shows it from black's side."""
        # The import is here because few programs need it.
        from .svg import draw

        return draw(self, self.size, flip=flip)

    def _repr_svg_(self) -> str:
        # Jupyter calls this method to display the object.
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
        """Yield the starting position of chess."""
        back_row = ("rook", "knight", "bishop", "queen", "king", "bishop", "knight", "rook")
        for color, back_rank, pawn_rank in (Color.WHITE, "1", "2"), (Color.BLACK, "8", "7"):
            for file, kind in zip(FILES, back_row, strict=True):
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
        """Yield the starting position: twenty men a side, on the dark squares."""
        for color, ranks in (Color.WHITE, (1, 2, 3, 4)), (Color.BLACK, (7, 8, 9, 10)):
            for square in self.dark_squares(*ranks):
                yield square, create_piece(Kind.DRAUGHT, color)


@cache
def _square_names(size: int) -> frozenset[Square]:
    """Return the name of every square."""
    if not 1 <= size <= len(ascii_lowercase):
        raise ValueError(f"a board has 1 to 26 squares a side, not {size}")
    return frozenset(cell.square for row in rows(size) for cell in row)


# Drawing for a terminal.


def _plain_cell(cell: Cell, piece: Piece | None, ascii: bool) -> str:
    if piece is None:
        return " ." if ascii else " ·"
    return f" {piece.letter if ascii else prevent_emoji(piece.glyph)}"


def _colored_cell(cell: Cell, piece: Piece | None, ascii: bool) -> str:
    background = _DARK_SQUARE if cell.is_dark else _LIGHT_SQUARE
    if piece is None:
        return paint("   ", background)
    # White's outline glyphs are faint, and the square's color shows through them. So both sides use
    # the solid glyphs.
    solid_glyph = create_piece(piece.kind, Color.BLACK).glyph
    symbol = piece.letter if ascii else prevent_emoji(solid_glyph)
    return paint(f" {symbol} ", f"{background};{_PIECE_STYLES[piece.color]}")
