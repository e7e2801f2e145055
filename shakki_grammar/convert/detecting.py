"""Tells the formats apart, by how a text starts. It imports none of them."""

import os
import re

from ..extension.overrides import ENGLISH, any_magic
from ..grammar import FINNISH
from ..signatures import COMMENT_LINES, SIGNATURES, readable_signature, readable_title, starts_like
from ..streams import Cursor

INVISIBLE = "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060"
"""Characters of no width, which come along with text that is copied from a page."""

_TITLE = readable_title(any_magic())

# Where a text starts like two formats, the earlier one wins.
_STARTS = {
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
    """Name the format by how the text starts, or else by the suffix, or else by a later line."""
    _, suffix = os.path.splitext(cursor.name)

    def decide(text: str, is_all: bool) -> str | None:
        sample = _sample(visible(text), is_all)
        for format, signature in _STARTS.items():
            if sample and starts_like(signature, sample):
                return format
        if not is_all:
            return None
        by_a_later_line = (name for name in _STARTS if re.search(f"[\r\n]{_STARTS[name]}", sample))
        # FEN's reader explains a table, in which a FEN need not start its line.
        otherwise = "fen" if re.search(_FEN_IN_A_TABLE, sample) else "shakki"
        return _SUFFIXES.get(suffix.lower()) or next(by_a_later_line, otherwise)

    return cursor.look_ahead([_SAMPLE_LENGTH], decide)


def is_readable(cursor: Cursor) -> bool:
    """Tell whether a file is in the readable format, and wait for no more than it takes to tell."""

    def decide(text: str, is_all: bool) -> bool | None:
        sample = _sample(text, is_all)
        return bool(re.match(_STARTS["readable"], sample)) if sample or is_all else None

    return cursor.look_ahead([_SAMPLE_LENGTH], decide)


def visible(text: str) -> str:
    """Leave out the characters of no width."""
    return text if text.isascii() else re.sub(f"[{INVISIBLE}]", "", text)


def _sample(text: str, is_all: bool) -> str:
    """Return as much of a text as can be judged, from its first word on."""
    text = re.sub(f"^{_BLANKS}", "", text)
    if is_all:
        return text
    whole_lines = text[: max(text.rfind("\n"), text.rfind("\r")) + 1]
    # Only the line after a title tells a readable file from a damaged record.
    is_only_a_title = whole_lines and re.fullmatch(COMMENT_LINES + _TITLE, whole_lines)
    return "" if is_only_a_title else whole_lines
