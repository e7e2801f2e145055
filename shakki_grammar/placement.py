"""FEN's piece placement, the usual way to write down a position."""

from __future__ import annotations

import re
from collections.abc import Mapping

from .combinators import Parser, coded, eof, fault, peek, regex, seq, string
from .combinators.failures import explain_failure
from .diagnostics import FormatError, Source
from .pieces import FILES, RANKS, Color, Kind, Piece, Square, create_piece

_PIECES = [create_piece(kind, color) for color in Color for kind in Kind if "draught" not in kind.value]
_PIECE_OF = {piece.letter: piece for piece in _PIECES}
_SYMBOLS = f"[{''.join(_PIECE_OF)}1-8]*+"
_GAPS = str.maketrans({str(length): "." * length for length in range(1, 9)})
_CODE = "bad-placement"
_HELP = "a placement is 8 ranks with / between them, made of the letters KQRBNP and kqrbnp, and 1 to 8 for gaps"

_symbols = regex(_SYMBOLS)
_bad_symbol = _symbols >> fault(_CODE, "{found} is neither a piece nor a gap", _HELP)


def _eight_squares(symbols: str) -> Parser[str]:
    """Counts before moving on, so that a miscounted rank is blamed at its start."""
    count = len(symbols.translate(_GAPS))
    return _symbols if count == 8 else fault(_CODE, f"this rank has {count} squares, not 8", _HELP, width=len(symbols))


def _position(top: str, others: list[str]) -> dict[Square, Piece]:
    squares = (file + rank for rank in reversed(RANKS) for file in FILES)
    symbols = "".join([top, *others]).translate(_GAPS)
    return {square: _PIECE_OF[symbol] for square, symbol in zip(squares, symbols, strict=True) if symbol != "."}


_rank = coded(peek(regex(_SYMBOLS + r"(?![^/\s;])")), _CODE, "", unless=_bad_symbol).bind(_eight_squares)
_slash = coded(string("/"), _CODE, "this placement has fewer than 8 ranks", _HELP)
_no_ninth = coded(string("/").should_fail("no slash"), _CODE, "this placement has more than 8 ranks", _HELP)
placement = seq(_rank, seq(_slash, _rank).combine(lambda _, rank: rank).times(7)).combine(_position) << _no_ninth


def read_placement(text: str) -> dict[Square, Piece]:
    more = coded(eof, _CODE, "the placement ends here", "give only the first field of a FEN, or use convert.from_fen")
    result = (placement << more)(text, 0)
    if not result.status:
        raise FormatError(Source(text).locate([explain_failure(result, text, _CODE)]))
    return result.value


def write_placement(pieces: Mapping[Square, Piece]) -> str:
    letters = {square: piece.letter for square, piece in pieces.items()}
    ranks = ("".join([letters.get(file + rank, ".") for file in FILES]) for rank in reversed(RANKS))
    return re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(ranks))
