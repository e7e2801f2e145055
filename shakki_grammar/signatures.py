"""Patterns that recognize the other formats by the start of a file.

`convert` uses them to choose a reader. The error message for a bad header uses them to say which
format the file seems to be in.
"""

import re

COMMENT_LINES = r"(?:[#%;][^\r\n]*+\s++)*+"

_TWO_FIRST_MOVES = r"(?:[a-h][34]|N[acfh]3)\s++(?:[a-h][56]|N[acfh]6)\b"
_PGN_COMMENT = r"(?:\{[^{}]*+\}\s*+)"

SIGNATURES = {
    "json": r'(?:(?:\[\s*)?\{\s*"|\[\s*\]\s*\Z)',
    "pgn": rf'{_PGN_COMMENT}?(?:\[\s*+\w[^\s"]*+\s*+"|[01]\.\s*+[a-hN♘]|{_TWO_FIRST_MOVES})',
    "fen": r"(?:[KQRBNPkqrbnp1-8]{1,8}/[KQRBNPkqrbnp1-8]|[^\s/]{1,16}(?:/[^\s/]{1,16}){5})",
}
"""A pattern for each format that does not start with a magic word."""


def readable_title(magic: str) -> str:
    """Return a pattern for the first line of a readable file. `magic` matches its first word."""
    return rf"(?i:{magic})[ \t][^\r\n]*+\s++"


def readable_signature(magic: str) -> str:
    """Return a pattern for the start of a readable file, which has a record's magic word."""
    # In a record, ten digits follow the magic word. In a readable file, the first line has the
    # words "Tallennustiedosto" or "Save file", or a section follows that line.
    ending = r"(?![0-9]{10})[^\r\n]{0,200}?(?:Tallennustiedosto|Save\s+file)"
    return f"(?:(?i:(?:{magic}){ending})|{readable_title(magic)}#)"


def starts_like(signature: str, text: str, at: int = 0) -> bool:
    """Return whether the text at offset `at` matches a signature, after any comment lines."""
    return bool(re.compile(COMMENT_LINES + signature).match(text, at))
