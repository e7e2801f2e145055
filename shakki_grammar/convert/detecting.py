"""Detects the format of a file, without importing the module of any format."""

import os
import re

from ..extension.overrides import ENGLISH, any_magic
from ..grammar import FINNISH
from ..signatures import COMMENT_LINES, SIGNATURES, readable_signature, readable_title, starts_like
from ..streams import Cursor

INVISIBLE = "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060"
"""Zero-width characters. They often come with text that is copied from a web page."""

_TITLE = readable_title(any_magic())

# If the start of a text matches two signatures, the one that is listed first is used.
_ALL_SIGNATURES = {
    "readable": readable_signature(any_magic()),
    "shakki": f"(?i:{re.escape(FINNISH.magic)})",
    "chess": f"{ENGLISH.magic}[0-9]",
    **SIGNATURES,
}
_FEN_IN_A_TABLE = r'[,;|\t] ?"?(?:[KQRBNPkqrbnp1-8]{1,8}/){7}'
_SUFFIXES = {f".{name}": name for name in ("shakki", "chess", "json", "pgn", "fen", "epd")}
_SUFFIXES |= {".sav": "readable", ".jsonl": "json"}

OUTPUT_SUFFIXES = _SUFFIXES | {".svg": "svg", ".html": "html", ".htm": "html"}
"""The format to write for each file name suffix, in lower case."""

_SAMPLE_LENGTH = 20_000
_BLANKS = r"[\s\x1a\ufeff]*+"


def detect(cursor: Cursor) -> str:
    """Return the name of the file's format. The cursor does not move.

    At most the first 20,000 characters are examined, and zero-width characters are ignored. The
    first of these rules that applies decides the format:

    1. The text starts with a format's signature, which is a pattern in `_ALL_SIGNATURES`. White
       space, and comment lines that start with #, % or ;, may come before it.
    2. The file name has the suffix of a format that can be read, in any letter case.
    3. A later line starts with a format's signature. So a file with a title or a corrupt first line
       is still recognized.
    4. A FEN follows a comma, a semicolon, a tab or a vertical bar, as in a table. The format is
       then FEN, because the FEN reader has an error message for tables.
    5. Otherwise the format is SHAKKI, whose reader reports the bad header.

    EPD has no signature of its own. It matches FEN's, and one reader reads both. On a pipe, the
    first rule can decide as soon as a whole line has arrived. The others wait for the whole sample.
    """
    _, suffix = os.path.splitext(cursor.name)

    def decide(text: str, is_final: bool) -> str | None:
        sample = _trim_sample(remove_invisible(text), is_final)
        for format, signature in _ALL_SIGNATURES.items():
            if sample and starts_like(signature, sample):
                return format
        if not is_final:
            return None
        by_a_later_line = (
            name for name in _ALL_SIGNATURES if re.search(f"[\r\n]{_ALL_SIGNATURES[name]}", sample)
        )
        fallback = "fen" if re.search(_FEN_IN_A_TABLE, sample) else "shakki"
        return _SUFFIXES.get(suffix.lower()) or next(by_a_later_line, fallback)

    return cursor.look_ahead([_SAMPLE_LENGTH], decide)


def is_readable(cursor: Cursor) -> bool:
    """Return whether a file is in the readable format. Read only as much as is needed to decide."""

    def decide(text: str, is_final: bool) -> bool | None:
        sample = _trim_sample(text, is_final)
        return bool(re.match(_ALL_SIGNATURES["readable"], sample)) if sample or is_final else None

    return cursor.look_ahead([_SAMPLE_LENGTH], decide)


def remove_invisible(text: str) -> str:
    """Return the text without its zero-width characters."""
    return text if text.isascii() else re.sub(f"[{INVISIBLE}]", "", text)


def _trim_sample(text: str, is_final: bool) -> str:
    """Return the part of a text that can be matched against the signatures.

    White space at the start is removed. If more text may arrive, only whole lines are returned.
    """
    text = re.sub(f"^{_BLANKS}", "", text)
    if is_final:
        return text
    whole_lines = text[: max(text.rfind("\n"), text.rfind("\r")) + 1]
    # A title line may start either a readable file or a corrupt record. The next line decides.
    is_only_a_title = whole_lines and re.fullmatch(COMMENT_LINES + _TITLE, whole_lines)
    return "" if is_only_a_title else whole_lines
