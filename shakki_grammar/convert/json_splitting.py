"""Cuts a stream of JSON into the texts of its records, however they are laid out over lines.

Python's decoder says where a value ends. Only the brackets and commas of an array of records are
read here, so that a large array is never held in memory.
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
# We look further ahead only when we must, so that a short record costs only a short look.
_SIZES = (4_096, 65_536, _MAX_LENGTH + 1)

# Files that were joined may have byte order marks and DOS's end-of-file marks between them.
_GAP = re.compile(r"[\s\ufeff\x1a]*")
# No chunk or piece has these keys, and inside a string the quotes would be escaped.
_RECORD_START = re.compile(rf'\{{\s*"(?:{"|".join(RECORD_KEYS)})"')
_STRING_OR_BRACKET = re.compile(r""""(?:[^"\\]|\\.)*+"|[][{}"]""")
_CHANGE_OF_DEPTH = {"{": 1, "[": 1, "}": -1, "]": -1}
# Integers stay text here, since `int` refuses a very long one before we know where the value ends.
_DECODER = json.JSONDecoder(parse_int=str)


class _Extent(NamedTuple):
    """How long the next record's text is, and whether it is a valid JSON object or array."""

    length: int
    is_valid: bool


def split_records(cursor: Cursor) -> Iterator[Source | Reading]:
    """Yield the text of each record, valid or not, and a reading for each error between them."""
    while _next_character(cursor):
        if cursor.look_ahead(_SIZES, _starts_array_of_records):
            yield from _split_array(cursor)
        else:
            source, _ = _take_record(cursor)
            yield source


def _starts_array_of_records(text: str, is_all: bool) -> bool | None:
    """Tell an array of records from other text that starts with a bracket, such as ``[INFO]``."""
    if not text.startswith("["):
        return False
    inside = text[1:].lstrip()
    return inside.startswith(("{", "]")) if inside or is_all else None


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
        # The text of an invalid record may have taken the comma or the bracket with it.
        if is_valid and following not in (",", "]"):
            end = len(source.text.rstrip())
            message = "this is not JSON: expected ',' or ']' after this record of the array"
            error = Diagnostic("bad-json", message, Span(end, end))
            yield Reading(source, source.locate([error]))
    cursor.take(len(following))


def _next_character(cursor: Cursor) -> str:
    """Skip a gap, and return the character after it without taking it. At the end there is none."""
    while character := cursor.peek(1):
        if not _GAP.fullmatch(character):
            return character
        cursor.take(cursor.look_ahead(_SIZES[:1], _length_of_gap))
    cursor.raise_if_failed()
    return ""


def _length_of_gap(text: str, is_all: bool) -> int:
    gap = _GAP.match(text)
    return gap.end() if gap else 0


def _take_record(cursor: Cursor) -> tuple[Source, bool]:
    """Return the text of the next record, and whether it is valid JSON."""
    length, is_valid = cursor.look_ahead(_SIZES, _ExtentFinder().find)
    if length > _MAX_LENGTH:
        raise FormatError(cursor.take(_MAX_LENGTH).locate([too_large("record", _MAX_LENGTH)]))
    source = cursor.take(length)
    is_cut_short = not is_valid and not source.text.endswith(("\r", "\n"))
    if is_cut_short and cursor.fails_within(0):
        # The stream is to blame, and not the text.
        cursor.raise_if_failed()
    return source, is_valid


class _ExtentFinder:
    """Keeps a long record that arrives a line at a time from being decoded again for each line."""

    def __init__(self) -> None:
        self._decoded = 0
        self._scanned = 0
        self._depth = 0

    def find(self, text: str, is_all: bool) -> _Extent | None:
        """Decode a long text only if it has doubled since the last time, or if it may be whole."""
        has_grown_little = _SIZES[0] < len(text) < 2 * self._decoded
        if has_grown_little and not is_all and self._has_open_bracket(text):
            return None
        self._decoded = len(text)
        return _find_extent(text, is_all)

    def _has_open_bracket(self, text: str) -> bool:
        for token in _STRING_OR_BRACKET.finditer(text, self._scanned):
            is_closed = self._scanned > 0 and self._depth <= 0
            is_unfinished_string = token[0] == '"'
            if is_closed or is_unfinished_string:
                break
            self._scanned = token.end()
            self._depth += _CHANGE_OF_DEPTH.get(token[0], 0)
        return self._depth > 0


def _find_extent(text: str, is_all: bool) -> _Extent | None:
    """Return the extent of the record at the start of `text`, unless more text could change it."""
    error_at = 0
    try:
        if text.startswith(("{", "[")):
            _, end = _DECODER.raw_decode(text)
            if end == len(text) and not is_all:
                return None
            # A record that ends a line keeps its line break, as in the other formats.
            line_break = LINE_BREAK.match(text, end)
            return _Extent(line_break.end() if line_break else end, is_valid=True)
    except json.JSONDecodeError as error:
        error_at = error.pos
    except RecursionError:
        pass

    # An error in the last token may only mean that the rest has not arrived. No token has a line
    # break or the start of a record in it, so an error that comes before one of those is real.
    is_real = LINE_BREAK.search(text, error_at) or _RECORD_START.search(text, error_at)
    has_ended = is_all and len(text) <= _MAX_LENGTH
    length = _end_of_invalid_text(text, error_at) if is_real or has_ended else None
    if length is None:
        return _Extent(len(text), is_valid=False) if is_all else None
    return _Extent(length, is_valid=False)


def _end_of_invalid_text(text: str, error_at: int) -> int | None:
    """Return where reading goes on after an error: at the next record, or after one bad line."""
    ends = []
    next_record = _RECORD_START.search(text, 1)
    if next_record:
        ends.append(next_record.start())
    line_break = LINE_BREAK.search(text)
    if line_break and error_at <= line_break.start():
        goes_on = text[: line_break.start()].rstrip().endswith(("{", "[", ",", ":"))
        if not goes_on:
            ends.append(line_break.end())
    return min(ends, default=None)
