"""Splits a stream of JSON into the texts of its records, whatever their layout.

Python's decoder finds where each value ends. This module parses only the brackets and commas of an
array of records, so that a large array is never held in memory.
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..diagnostics import LINE_BREAK, Diagnostic, FormatError, Source, Span, too_large
from ..reader import Reading
from ..streams import Cursor
from ..syntax import MAX_RECORD

RECORD_KEYS = ("version", "dialect", "record_version", "date", "chunks")

# This is enough for the largest record, even if every character in it needs an escape.
_MAX_LENGTH = 8 * MAX_RECORD
# We look further ahead only when we must, so that a short record is read quickly.
_LOOKAHEAD_SIZES = (4_096, 65_536, _MAX_LENGTH + 1)

# Concatenated files may have byte order marks and DOS end-of-file marks between them.
_GAP = re.compile(r"[\s\ufeff\x1a]*")
# This matches only at the start of a record. No chunk or piece has these keys, and inside a string
# the quotes would be escaped.
_RECORD_START = re.compile(rf'\{{\s*"(?:{"|".join(RECORD_KEYS)})"')
_STRING_OR_BRACKET = re.compile(r""""(?:[^"\\]|\\.)*+"|[][{}"]""")
_CHANGE_OF_DEPTH = {"{": 1, "[": 1, "}": -1, "]": -1}
# Integers are kept as text, because `int` would reject a very long one before we know where the
# record ends.
_DECODER = json.JSONDecoder(parse_int=str)


class _Extent(NamedTuple):
    """The length of the next record's text, and whether it is a valid JSON object or array."""

    length: int
    is_valid: bool


def split_records(cursor: Cursor) -> Iterator[Source | Reading]:
    """Yield the text of each record, valid or not, and a reading for each error between them."""
    while _next_character(cursor):
        if cursor.look_ahead(_LOOKAHEAD_SIZES, _starts_array_of_records):
            yield from _split_array(cursor)
        else:
            source, _ = _take_record(cursor)
            yield source


def _starts_array_of_records(text: str, is_final: bool) -> bool | None:
    """Return whether an array of records starts here, and not other text such as ``[INFO]``."""
    if not text.startswith("["):
        return False
    inside = text[1:].lstrip()
    return inside.startswith(("{", "]")) if inside or is_final else None


def _split_array(cursor: Cursor) -> Iterator[Source | Reading]:
    cursor.take(len("["))
    following = _next_character(cursor)
    while following not in ("]", ""):
        if following == ",":
            cursor.take(len(","))
            _next_character(cursor)
        source, is_valid = _take_record(cursor)
        yield source
        following = _next_character(cursor)
        # The text of an invalid record may include the comma or the bracket that follows it.
        if is_valid and following not in (",", "]"):
            end = len(source.text.rstrip())
            message = "this is not JSON: expected ',' or ']' after this record of the array"
            error = Diagnostic("bad-json", message, Span(end, end))
            yield Reading(source, source.locate([error]))
    cursor.take(len(following))


def _next_character(cursor: Cursor) -> str:
    """Skip a gap, and return the next character without consuming it, or "" at the end."""
    while character := cursor.peek(1):
        if not _GAP.fullmatch(character):
            return character
        cursor.take(cursor.look_ahead(_LOOKAHEAD_SIZES[:1], _measure_gap))
    cursor.raise_if_failed()
    return ""


def _measure_gap(text: str, is_final: bool) -> int:
    gap = _GAP.match(text)
    return gap.end() if gap else 0


def _take_record(cursor: Cursor) -> tuple[Source, bool]:
    """Return the text of the next record, and whether it is valid JSON."""
    length, is_valid = cursor.look_ahead(_LOOKAHEAD_SIZES, _ExtentFinder().find)
    if length > _MAX_LENGTH:
        raise FormatError(cursor.take(_MAX_LENGTH).locate([too_large("record", _MAX_LENGTH)]))
    source = cursor.take(length)
    is_truncated = not is_valid and not source.text.endswith(("\r", "\n"))
    if is_truncated and cursor.fails_within(0):
        # The text is incomplete because the stream failed, so report that instead of a JSON error.
        cursor.raise_if_failed()
    return source, is_valid


class _ExtentFinder:
    """Finds where a record ends, even if the record arrives one line at a time.

    It remembers its progress, so that a long record is not decoded again after every line.
    """

    def __init__(self) -> None:
        self._decoded = 0
        self._scanned = 0
        self._depth = 0

    def find(self, text: str, is_final: bool) -> _Extent | None:
        """Return the record's extent, or `None` if more text is needed.

        A long text is decoded again only if its length has doubled, or if it may be complete.
        """
        has_grown_little = _LOOKAHEAD_SIZES[0] < len(text) < 2 * self._decoded
        if has_grown_little and not is_final and self._has_open_bracket(text):
            return None
        self._decoded = len(text)
        return _find_extent(text, is_final)

    def _has_open_bracket(self, text: str) -> bool:
        for token in _STRING_OR_BRACKET.finditer(text, self._scanned):
            is_closed = self._scanned > 0 and self._depth <= 0
            is_unfinished_string = token[0] == '"'
            if is_closed or is_unfinished_string:
                break
            self._scanned = token.end()
            self._depth += _CHANGE_OF_DEPTH.get(token[0], 0)
        return self._depth > 0


def _find_extent(text: str, is_final: bool) -> _Extent | None:
    """Return the extent of the first record in `text`, or `None` if more text could change it."""
    error_at = 0
    try:
        if text.startswith(("{", "[")):
            _, end = _DECODER.raw_decode(text)
            if end == len(text) and not is_final:
                return None
            # A record that ends a line keeps its line break, as in the other formats.
            line_break = LINE_BREAK.match(text, end)
            return _Extent(line_break.end() if line_break else end, is_valid=True)
    except json.JSONDecodeError as error:
        error_at = error.pos
    except RecursionError:
        pass

    # An error in the last token may only mean that the rest has not arrived yet. A token never
    # contains a line break or the start of a record, so an error before one of those is real.
    is_real = LINE_BREAK.search(text, error_at) or _RECORD_START.search(text, error_at)
    has_ended = is_final and len(text) <= _MAX_LENGTH
    length = _end_of_invalid_text(text, error_at) if is_real or has_ended else None
    if length is None:
        return _Extent(len(text), is_valid=False) if is_final else None
    return _Extent(length, is_valid=False)


def _end_of_invalid_text(text: str, error_at: int) -> int | None:
    """Return where reading continues after an error: at the next record, or after one bad line."""
    ends = []
    next_record = _RECORD_START.search(text, 1)
    if next_record:
        ends.append(next_record.start())
    line_break = LINE_BREAK.search(text)
    if line_break and error_at <= line_break.start():
        is_continued = text[: line_break.start()].rstrip().endswith(("{", "[", ",", ":"))
        if not is_continued:
            ends.append(line_break.end())
    return min(ends, default=None)
