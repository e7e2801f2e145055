"""Draws any board as an SVG picture. The pieces are paths, so they need no font."""

from collections.abc import Iterator, Mapping

from ..diagnostics import columns, escape, printable
from ..pieces import Cell, Color, Kind, Piece, Square, prevent_emoji, rows

# These are in pixels: the side of a square, the border, and the extra height for two names.
_SIDE = 48
_MARGIN = 24
_ROOM_FOR_NAMES = 28

_LIGHT_SQUARE = "#ecd9b9"
_DARK_SQUARE = "#b08862"
_PAINT = {Color.WHITE: 'fill="#fff" stroke="#222"', Color.BLACK: 'fill="#2b2b2b" stroke="#000"'}
_DETAIL = {Color.WHITE: "#222", Color.BLACK: "#ddd"}
_NAME_SIZE = 16

# Each kind has an outline and some lines on it, drawn to fit one square.
_FOOT = "M12 42v-3q0-3 3-3h18q3 0 3 3v3z"
_DISC = "M8 24a16 16 0 1 0 32 0a16 16 0 1 0-32 0z"
_SHAPES = {
    Kind.KING: (
        f"M22.5 19v-7h-4v-3h4v-4h3v4h4v3h-4v7zM16 36C5 24 12 13 24 20C36 13 43 24 32 36z{_FOOT}",
        "M24 23v10M17 36h14",
    ),
    Kind.QUEEN: (
        f"M15 36L8 15l8 10l1-15l5 13l2-16l2 16l5-13l1 15l8-10l-7 21z{_FOOT}",
        "M16 31h16M17 36h14",
    ),
    Kind.ROOK: (
        f"M16 36l1-17l-4-3V9h5v4h3.5V9h5v4H30V9h5v7l-4 3l1 17z{_FOOT}",
        "M19 19h10M17 36h14",
    ),
    Kind.BISHOP: (
        f"M18 36l2-6C11 25 17 16 24 11a2.6 2.6 0 1 1 .1 0C31 16 37 25 28 30l2 6z{_FOOT}",
        "M27 18l-4 6M21 30h6M17 36h14",
    ),
    Kind.KNIGHT: (
        f"M16 36q0-7 8-13l-5 1l-5 4l-5-4l8-12l1-6l4 4C34 11 36 22 34 36z{_FOOT}",
        "M19 16h.5M17 36h14",
    ),
    Kind.PAWN: (f"M17 36q4-5 4-11h-3v-3h3a6 6 0 1 1 6 0h3v3h-3q0 6 4 11z{_FOOT}", "M17 36h14"),
    Kind.DRAUGHT: (_DISC, "M14 24a10 10 0 1 0 20 0a10 10 0 1 0-20 0"),
    Kind.DRAUGHT_KING: (_DISC, "M17 30l-2-11l5 4l4-7l4 7l5-4l-2 11z"),
}


def draw(
    pieces: Mapping[Square, Piece], size: int, *, flip: bool, names: tuple[str, str] | None = None
) -> str:
    """Draw a board. `names` are white's and black's, and each goes on that player's side."""
    room_for_names = _ROOM_FOR_NAMES if names else 0
    width = size * _SIDE + 2 * _MARGIN
    height = width + room_for_names
    top = _MARGIN + room_for_names // 4
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}"'
        ' font-family="sans-serif" font-size="13" text-anchor="middle">',
        f'<rect width="{width}" height="{height}" rx="6" fill="#faf6ee"/>',
    ]

    grid = rows(size, flip)
    for number, row in enumerate(grid):
        parts += _row(row, pieces, y=top + number * _SIDE)
    under_the_board = top + size * _SIDE + 16
    for number, cell in enumerate(grid[0]):
        middle = _MARGIN + number * _SIDE + _SIDE // 2
        parts.append(_text(middle, under_the_board, cell.file))

    if names:
        near, far = reversed(names) if flip else names
        parts.append(_text(width // 2, top - 10, far, _name_style(far, width)))
        parts.append(_text(width // 2, height - 9, near, _name_style(near, width)))
    parts.append("</svg>")
    return "\n".join(parts)


def _name_style(name: str, width: int) -> str:
    """Return a font style in which the name fits. The font is unknown, so we assume a wide one."""
    ems = 0.0
    for char in printable(name):
        is_narrow = char.isascii() and not char.isupper() and char not in "mw@%&"
        ems += 0.72 if is_narrow else 1.15 * min(columns(char), 1)
    size = min(_NAME_SIZE, (width - _MARGIN) / max(ems, 1))
    return f' font-size="{size:.3g}" font-weight="bold"'


def _row(row: list[Cell], pieces: Mapping[Square, Piece], y: int) -> Iterator[str]:
    yield _text(_MARGIN // 2, y + 29, str(row[0].rank))
    for number, cell in enumerate(row):
        x = _MARGIN + number * _SIDE
        fill = _DARK_SQUARE if cell.is_dark else _LIGHT_SQUARE
        yield f'<rect x="{x}" y="{y}" width="{_SIDE}" height="{_SIDE}" fill="{fill}"/>'
        if cell.square in pieces:
            yield _piece(pieces[cell.square], cell.square, x, y)


def _piece(piece: Piece, square: Square, x: int, y: int) -> str:
    outline, details = _SHAPES[piece.kind]
    glyph = prevent_emoji(piece.glyph)
    return (
        f'<g transform="translate({x} {y})" stroke-width="1.5"'
        ' stroke-linejoin="round" stroke-linecap="round">'
        f"<title>{glyph} {piece.color.value} {piece.kind.value} on {square}</title>"
        f'<path d="{outline}" {_PAINT[piece.color]}/>'
        f'<path d="{details}" fill="none" stroke="{_DETAIL[piece.color]}"/></g>'
    )


def _text(x: int, y: int, text: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" fill="#333"{style}>{escape(text)}</text>'
