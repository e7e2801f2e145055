"""Draws any board for a terminal."""

from collections.abc import Mapping

from ..diagnostics.escaping import paint
from ..pieces import Color, Piece, Square, create_piece
from .layout import Cell, rows

# Of a terminal's 256 colors, these look the same in every theme. Both squares are mid-tones, so
# that both inks show on both.
_LIGHT_SQUARE = "48;5;108"
_DARK_SQUARE = "48;5;65"
_INK = {Color.WHITE: "1;38;5;231", Color.BLACK: "38;5;16"}


def draw(pieces: Mapping[Square, Piece], size: int, *, color: bool, ascii: bool, flip: bool) -> str:
    """Draw the ranks from the top, with their numbers, and then a line of the files' letters."""
    draw_cell = _colored_cell if color else _plain_cell
    margin = len(str(size))
    # A colored cell is one column wider than a plain one.
    gap = " " if color else ""
    grid = rows(size, flip)

    lines = []
    for row in grid:
        cells = [draw_cell(cell, pieces.get(cell.square), ascii) for cell in row]
        lines.append(f"{row[0].rank:>{margin}}{gap}{''.join(cells)}")
    files = [f"{gap} {cell.file}" for cell in grid[0]]
    lines.append(" " * margin + "".join(files))
    return "\n".join(lines)


def as_text(glyph: str) -> str:
    """Keep a glyph from becoming an emoji. Of ours, only the black pawn can."""
    return f"{glyph}\N{VARIATION SELECTOR-15}" if glyph == "♟" else glyph


def _plain_cell(cell: Cell, piece: Piece | None, ascii: bool) -> str:
    if piece is None:
        return " ." if ascii else " ·"
    return f" {piece.letter if ascii else as_text(piece.glyph)}"


def _colored_cell(cell: Cell, piece: Piece | None, ascii: bool) -> str:
    background = _DARK_SQUARE if cell.is_dark else _LIGHT_SQUARE
    if piece is None:
        return paint("   ", background)
    # White's outline glyphs are faint and let the square through, so both sides get the solid ones.
    solid_glyph = create_piece(piece.kind, Color.BLACK).glyph
    symbol = piece.letter if ascii else as_text(solid_glyph)
    return paint(f" {symbol} ", f"{background};{_INK[piece.color]}")
