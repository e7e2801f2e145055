"""Tells the formats apart, by how a text starts. It imports none of them.

The hint for a bad header also asks here, to say what a file is instead of a record.
"""

import os
import re

from ..streams import Cursor

INVISIBLE = "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060"
"""Characters of no width, which come along with text that is copied from a page."""

_COMMENT_LINES = r"(?:[#%;][^\r\n]*+\s++)*+"
_TWO_FIRST_MOVES = r"(?:[a-h][34]|N[acfh]3)\s++(?:[a-h][56]|N[acfh]6)\b"
_PGN_COMMENT = r"(?:\{[^{}]*+\}\s*+)"
_TITLE = r"(?i:SHAKKI|CHESS)[ \t][^\r\n]*+\s++"

# Where a text starts like two formats, the earlier one wins.
_STARTS = {
    # A record has ten digits after its first word. A readable file has its ending, or a section.
    "readable": (
        r"(?:(?i:(?:SHAKKI|CHESS)(?![0-9]{10})[^\r\n]{0,200}?(?:Tallennustiedosto|Save\s+file))"
        rf"|{_TITLE}#)"
    ),
    "shakki": "(?i:SHAKKI)",
    "chess": "CHESS[0-9]",
    "json": r'(?:(?:\[\s*)?\{\s*"|\[\s*\]\s*\Z)',
    "pgn": rf'{_PGN_COMMENT}?(?:\[\s*+\w[^\s"]*+\s*+"|[01]\.\s*+[a-hN♘]|{_TWO_FIRST_MOVES})',
    "fen": r"(?:[KQRBNPkqrbnp1-8]{1,8}/[KQRBNPkqrbnp1-8]|[^\s/]{1,16}(?:/[^\s/]{1,16}){5})",
}
_FEN_IN_A_TABLE = r'[,;|\t] ?"?(?:[KQRBNPkqrbnp1-8]{1,8}/){7}'
_SUFFIXES = {f".{name}": name for name in ("shakki", "chess", "json", "pgn", "fen", "epd")}
_SUFFIXES |= {".sav": "readable", ".jsonl": "json"}

OUTPUT_SUFFIXES = _SUFFIXES | {".svg": "svg", ".html": "html", ".htm": "html"}
"""The format to write for each file name suffix, in lower case."""

_SAMPLE_LENGTH = 20_000
_BLANKS = r"[\s\x1a\ufeff]*+"


def starts_like(format: str, text: str, at: int = 0, *, after_comments: bool = False) -> bool:
    """Tell whether a file of this format seems to start at `at`."""
    pattern = _COMMENT_LINES + _STARTS[format] if after_comments else _STARTS[format]
    return bool(re.compile(pattern).match(text, at))


def detect(cursor: Cursor) -> str:
    """Name the format by how the text starts, or else by the suffix, or else by a later line."""
    _, suffix = os.path.splitext(cursor.name)

    def decide(text: str, is_all: bool) -> str | None:
        sample = _sample(visible(text), is_all)
        for format in _STARTS:
            if sample and starts_like(format, sample, after_comments=True):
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
        return starts_like("readable", sample) if sample or is_all else None

    return cursor.look_ahead([_SAMPLE_LENGTH], decide)


def visible(text: str) -> str:
    """Leave out the characters of no width."""
    return text if text.isascii() else re.sub(f"[{INVISIBLE}]", "", text)


def _sample(text: str, is_all: bool) -> str:
    """Give as much of a text as can be judged, from its first word on."""
    text = re.sub(f"^{_BLANKS}", "", text)
    if is_all:
        return text
    whole_lines = text[: max(text.rfind("\n"), text.rfind("\r")) + 1]
    # Only the line after a title tells a readable file from a damaged record.
    is_only_a_title = whole_lines and re.fullmatch(_COMMENT_LINES + _TITLE, whole_lines)
    return "" if is_only_a_title else whole_lines
