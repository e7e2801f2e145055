"""Reads and writes FEN's piece placement, the usual way to write down a position.

It lists the ranks from the top, with / between them. A letter is a piece, and a digit is a gap of
that many empty squares: ``4k3/8/8/8/8/8/4P3/4K3``.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from ..combinators import coded, eof, regex, run, seq, string
from ..combinators.constructors import checked
from ..diagnostics import Diagnostic, Span, quoted
from ..pieces import CHESS_KINDS, FILES, PIECES, RANKS, Color, Piece, Square

CODE = "bad-placement"
_HELP = (
    "a placement is 8 ranks with / between them, made of the letters KQRBNP and kqrbnp, "
    "and 1 to 8 for gaps"
)

_CHESS_PIECES = [PIECES[color][kind] for color in Color for kind in CHESS_KINDS]
PIECE_BY_LETTER = {piece.letter: piece for piece in _CHESS_PIECES}
_SQUARES_FROM_THE_TOP = [file + rank for rank in reversed(RANKS) for file in FILES]

# Internally, a gap is expanded to one dot for each empty square.
_EMPTY = "."
_EMPTY_BOARD = dict.fromkeys(_SQUARES_FROM_THE_TOP, _EMPTY)
_GAPS = {str(length): _EMPTY * length for length in range(8, 0, -1)}
_EXPAND_GAPS = str.maketrans(_GAPS)

_END_OF_RANK = re.compile(r"(?![^/\s;])")


def _spell_out(symbols: str, text: str, start: int, end: int) -> str | Diagnostic:
    """Expand the gaps of a rank. Return an error for an unknown symbol or a wrong length."""
    if not _END_OF_RANK.match(text, end):
        message = f"{quoted(text[end])} is neither a piece nor a gap"
        return Diagnostic(CODE, message, Span(end, end + 1), help=_HELP)
    squares = symbols.translate(_EXPAND_GAPS)
    if len(squares) != 8:
        message = f"this rank has {len(squares)} squares, not 8"
        return Diagnostic(CODE, message, Span(start, end), help=_HELP)
    return squares


_rank = checked(regex(f"[{''.join(PIECE_BY_LETTER)}1-8]*+"), _spell_out)


def _pieces(*ranks: str) -> dict[Square, Piece]:
    squares = zip(_SQUARES_FROM_THE_TOP, "".join(ranks), strict=True)
    return {square: PIECE_BY_LETTER[symbol] for square, symbol in squares if symbol != _EMPTY}


# Some programs write a / after every rank, even the last.
_no_ninth_rank = coded(
    regex(r"/(?![^\s;])|(?!/)"), CODE, "this placement has more than 8 ranks", _HELP
)
_next = coded(string("/") >> _rank, CODE, "this placement has fewer than 8 ranks", _HELP)
_ranks = seq(_rank, _next, _next, _next, _next, _next, _next, _next)
placement = _ranks.combine(_pieces) << _no_ninth_rank

_ONLY_THE_FIRST_FIELD = "pass only the first field of a FEN, or use convert.from_fen"
_only_placement = placement << coded(
    eof, CODE, "unexpected text after the placement", _ONLY_THE_FIRST_FIELD
)


def read_placement(text: str) -> dict[Square, Piece]:
    """Return the piece on each square of a placement, or raise `FormatError`."""
    return run(_only_placement, text)


def write_placement(pieces: Mapping[Square, Piece]) -> str:
    """Write the placement of these pieces."""
    symbols = _EMPTY_BOARD.copy()
    for square, piece in pieces.items():
        symbols[square] = piece.letter
    squares = "".join(symbols.values())
    text = "/".join([squares[start : start + 8] for start in range(0, 64, 8)])
    # The longest gaps come first, so that no gap is written as two shorter ones.
    for digit, gap in _GAPS.items():
        text = text.replace(gap, digit)
    return text
