"""Finds where records start, without parsing them."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from .. import frames
from ..extension.grammars import Grammar
from ..frames import END, USUAL_HEAD
from ..grammar import AFTER_RECORD, BEFORE_RECORD
from ..syntax import DATE_WIDTH, ENGLISH, FINNISH, any_magic

GAP = BEFORE_RECORD + AFTER_RECORD
"""What may lie between two records, when files have been joined."""

_BEFORE_RECORD = re.compile(f"[{BEFORE_RECORD}]*")
_GAP = re.compile(f"[{GAP}]*")
# A line is a record with a damaged header if it ends in END00.
_DAMAGED_LINE = f"(?<![^\r\n\ufeff])[^\r\n\ufeff]*{END}[ \t]*(?![^\r\n])"
# Someone may have put each chunk on a line of its own.
_NEXT_CHUNK = re.compile(f"[\r\n]*(?:{USUAL_HEAD}|{END})")


class _Patterns(NamedTuple):
    header: re.Pattern[str]  # a magic word and a digit
    header_line: re.Pattern[str]  # the line break before a line that starts with that
    record_start: re.Pattern[str]  # a header and a date, damaged or not, before a chunk's head


@cache
def _patterns_of(magics: tuple[str, ...]) -> _Patterns:
    magic = any_magic(*magics)
    header = f"{magic}[0-9]"
    damaged_number = f"(?i:{magic})[0-9A-Za-z]{{0,4}}[0-9]{{4}}[0-9A-Za-z]{{0,8}}?"
    damaged_word = f"[A-Za-z]{{4,6}}[0-9]{{{DATE_WIDTH + 2},{DATE_WIDTH + 3}}}"
    before_a_chunk = f"(?:{damaged_number}|{damaged_word})(?={USUAL_HEAD})"
    words = sorted({FINNISH.magic, ENGLISH.magic, *magics})
    wrongly_decoded = "|".join(map(_wrongly_decoded, words))
    return _Patterns(
        re.compile(header),
        re.compile(f"\r?[\r\n][\ufeff \t]*{header}"),
        re.compile(f"\ufeff?(?:{before_a_chunk}|{wrongly_decoded})"),
    )


def _wrongly_decoded(magic: str) -> str:
    """Return a pattern for a header in one encoding that was added to a file in another.

    PowerShell's >> adds UTF-16 to any file, and most other programs add UTF-8 to any file.
    """
    # Read as UTF-8, the letters of UTF-16 and UTF-32 have zeros between them.
    with_zeros = "\0{1,3}".join([*map(re.escape, magic), "[0-9]"])
    # Read as UTF-16, each two letters of UTF-8 become one. One such character proves nothing.
    in_pairs = magic.encode().decode("utf-16-le", "ignore")
    return f"{with_zeros}|{re.escape(in_pairs)}" if len(in_pairs) > 1 else with_zeros


def _patterns(grammars: Sequence[Grammar]) -> _Patterns:
    return _patterns_of(tuple([grammar.dialect.magic for grammar in grammars]))


def record_start(text: str, at: int = 0) -> int:
    """Skip the white space and byte order marks that may stand before a header."""
    skipped = _BEFORE_RECORD.match(text, at)
    return skipped.end() if skipped else at


def end_of_gap(text: str, at: int) -> int:
    """Skip all that may lie between two records."""
    skipped = _GAP.match(text, at)
    return skipped.end() if skipped else at


def grammar_at(text: str, at: int, grammars: Sequence[Grammar]) -> Grammar:
    """Choose the grammar whose header is at `at`. The first one explains any other header."""
    for grammar in grammars:
        if text.startswith(grammar.dialect.magic, at):
            return grammar
    return grammars[0]


def starts_record(text: str, at: int, grammars: Sequence[Grammar]) -> bool:
    """Tell whether a record starts at `at`, which comes after another. It may be damaged."""
    patterns = _patterns(grammars)
    return bool(
        patterns.header.match(text, at)
        or patterns.record_start.match(text, at)
        or re.compile(_DAMAGED_LINE).match(text, at)
    )


def starts_with_a_header(text: str, grammars: Sequence[Grammar]) -> bool:
    """Tell whether `text` starts with a magic word and a digit."""
    return bool(_patterns(grammars).header.match(text))


def next_header_line(text: str, at: int, grammars: Sequence[Grammar]) -> int | None:
    """Find the line break before the next line that starts with a header."""
    found = _patterns(grammars).header_line.search(text, at)
    return found.start() if found else None


def inner_header(text: str, start: int, end: int, grammars: Sequence[Grammar]) -> int | None:
    """Find the first header after the one at `start`, and before `end`."""
    found = _patterns(grammars).header.search(text, start + 1, end)
    return found.start() if found else None


def next_record(
    text: str, start: int, grammars: Sequence[Grammar], *, is_at_a_header: bool = True
) -> int | None:
    """Find the record after the one at `start`, without relying on that one's sizes.

    It is on the next line that starts with a header, unless something earlier is sure to be one.
    """
    line = next_header_line(text, start, grammars)
    end = len(text) if line is None else line
    past_own_header = start + DATE_WIDTH if is_at_a_header else start
    inline = _patterns(grammars).record_start.finditer(text, past_own_header, end)
    found = next((each.start() for each in inline if not _is_quoted(text, each.start())), line)

    end = len(text) if found is None else found
    for end_mark in re.compile(END).finditer(text, start, end):
        after = end_of_gap(text, end_mark.end())
        if starts_record(text, after, grammars) and not _is_quoted(text, end_mark.start()):
            return after
    return found


def _is_quoted(text: str, at: int) -> bool:
    """Tell whether `at` is in the data of a comment whose size fits."""
    comments = frames.heads_that_reach(text, at, "CMT")
    return any(_NEXT_CHUNK.match(text, comment.end) for comment in comments)
