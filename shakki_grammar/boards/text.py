"""Any board, drawn for a terminal."""

from collections.abc import Mapping

from ..diagnostics.escaping import paint
from ..pieces import Color, Piece, Square, create_piece
from .layout import Cell, rows

# Of the 256 colors, these look the same in every theme. Both squares are mid-tones, so that both inks show on both.
_SQUARE = {False: "48;5;108", True: "48;5;65"}
_INK = {Color.WHITE: "1;38;5;231", Color.BLACK: "38;5;16"}


def draw(pieces: Mapping[Square, Piece], size: int, *, color: bool, ascii: bool, flip: bool) -> str:
    def cell(at: Cell) -> str:
        piece = pieces.get(at.square)
        if not color:
            return f" {(piece.letter if piece else '.') if ascii else (piece or '·')}"
        if not piece:
            return paint("   ", _SQUARE[at.is_dark])
        # An outline glyph is faint and lets the square through, so white is the solid glyph in white ink.
        symbol = piece.letter if ascii else create_piece(piece.kind, Color.BLACK)
        return paint(f" {symbol} ", f"{_SQUARE[at.is_dark]};{_INK[piece.color]}")

    cells, margin, gap = rows(size, flip), len(str(size)), " " * color
    lines = [f"{row[0].rank:>{margin}}{gap}{''.join(map(cell, row))}" for row in cells]
    files = "".join(f"{gap} {at.file}" for at in cells[0])
    return "\n".join([*lines, " " * margin + files])
