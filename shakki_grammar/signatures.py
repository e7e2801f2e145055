"""How a file starts in each of the other formats.

`convert` chooses a reader by these, and the error for a bad header says what a file is instead.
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
"""A pattern for each format that has nothing in common with a record."""


def readable_title(magic: str) -> str:
    """Return a pattern for the first line of a readable file. `magic` matches its first word."""
    return rf"(?i:{magic})[ \t][^\r\n]*+\s++"


def readable_signature(magic: str) -> str:
    """Return a pattern for the start of a readable file, whose first word is also a record's."""
    # A record has ten digits after its first word. A readable file has its ending, or a section.
    ending = r"(?![0-9]{10})[^\r\n]{0,200}?(?:Tallennustiedosto|Save\s+file)"
    return f"(?:(?i:(?:{magic}){ending})|{readable_title(magic)}#)"


def starts_like(signature: str, text: str, at: int = 0) -> bool:
    """Tell whether a file with this signature seems to start at `at`, perhaps after comments."""
    return bool(re.compile(COMMENT_LINES + signature).match(text, at))
