"""Finds where records start, without parsing them."""

import re
from collections.abc import Sequence
from functools import cache

from ..extension import Grammar
from ..grammar import BEFORE_RECORD
from ..syntax import ENGLISH, FINNISH

_BEFORE_RECORD = re.compile(f"[{BEFORE_RECORD}]*")


def record_start(text: str, at: int = 0) -> int:
    """Skip the white space and byte order marks that may stand before a header."""
    skipped = _BEFORE_RECORD.match(text, at)
    return skipped.end() if skipped else at


def grammar_at(text: str, at: int, grammars: Sequence[Grammar]) -> Grammar:
    """Choose the grammar whose header is at `at`. The first one explains any other header."""
    for grammar in grammars:
        if text.startswith(grammar.dialect.magic, at):
            return grammar
    return grammars[0]


def is_header(text: str, at: int, grammar: Grammar) -> bool:
    """Tell whether a record starts at `at`, in the grammar's dialect or one of our two."""
    return bool(_header(grammar.dialect.magic).match(text, at))


def next_header_line(text: str, at: int, grammar: Grammar) -> int | None:
    """Find the line break before the next line that starts with a header."""
    found = _header_line(grammar.dialect.magic).search(text, at)
    return found.start() if found else None


@cache
def _header(magic: str) -> re.Pattern[str]:
    return re.compile(f"\ufeff?(?:{re.escape(magic)}|{FINNISH.magic}|{ENGLISH.magic})[0-9]")


@cache
def _header_line(magic: str) -> re.Pattern[str]:
    return re.compile(f"\r?[\r\n][\ufeff \t]*{_header(magic).pattern}")
