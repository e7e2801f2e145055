"""The words for each way in which the grammar can fail.

A failure carries the labels of the rules that failed at the furthest place. One table turns a label
into a code, a sentence and help. Two general rules come before the table: a text that ends inside a
field is `truncated`, and a line break inside one is `line-break`.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple, Never, TypeVar

from . import grammar, hints
from .combinators import Parser, Result
from .combinators.failures import Hint, coded_failure
from .combinators.quick import Quick, step
from .frames import END, SIZE_WIDTH, TAG_WIDTH, size_text
from .syntax import Dialect

T = TypeVar("T")


class Message(NamedTuple):
    """What to say of one fault. ``{found}`` in the sentence stands for the `width` characters."""

    code: str
    sentence: str
    help: Hint
    width: int = 1
    beside: Hint = None  # what is written beside the marked text


class Row(NamedTuple):
    """The message for the rule that has this label."""

    label: str
    message: Message
    # A pattern for the field when it is begun but unfinished, which the general rules need.
    unfinished: str | None = None
    # The row is used only if this is true of the text at fault.
    when: Callable[[str], bool] | None = None


TRUNCATED = Message("truncated", "the text ends before the record does", hints.cut_short)
LINE_BREAK = Message(
    "line-break",
    "a line break interrupts the record",
    "a record has no line breaks between its fields; "
    "`shakki fix` removes them if nothing else is wrong",
)

_END_WITHOUT_SIZE = Message(
    LINE_BREAK.code, "the line ends after END, which lacks its size", f"write {END}"
)
_SIZE_HELP = (
    f"a chunk is a tag of {TAG_WIDTH} characters, a size such as {size_text(7)}, "
    "and that much data; check the size before this one too"
)
_NAME_HELP = (
    "after the color comes one digit for the length of the name, then the name, as in 5Marko"
)
_BLANK_TO_THE_END = f"[{grammar.AFTER_RECORD}]*\\Z"


@cache
def _table(dialect: Dialect) -> list[Row]:
    """The first row that fits a failure gives its message."""
    magic = dialect.magic
    bad_magic = Message(
        "bad-magic", _expected(f"the header '{magic}'"), partial(hints.magic, dialect), len(magic)
    )
    bad_version = Message(
        "bad-version",
        _expected(f"a version of {dialect.version_digits} digits"),
        partial(hints.version, dialect),
        dialect.version_digits,
    )
    bad_day = Message("bad-date", _expected("a day from 01 to 31"), hints.date, 2)
    bad_month = Message("bad-date", _expected("a month from 01 to 12"), hints.date, 2)
    bad_year = Message("bad-date", _expected("a year of 4 digits"), hints.date, 4)
    bad_size = Message(
        "bad-size", _expected(f"a size of {SIZE_WIDTH} digits"), _SIZE_HELP, SIZE_WIDTH
    )
    bad_end = Message(
        "bad-end",
        _expected(f"the size {size_text(0)} after END"),
        f"END has no data: write {END}",
        SIZE_WIDTH,
    )
    missing_end = Message("missing-end", "the record has no END chunk", hints.end, 0)
    bad_color = Message("bad-color", _expected("a player's color"), partial(hints.color, dialect))
    bad_name = Message(
        "bad-name", _expected("a name length from 1 to 9 that fits the chunk"), _NAME_HELP
    )
    bad_piece = Message(
        "bad-piece", "{found} is not a piece letter", partial(hints.piece, dialect), 1, hints.owner
    )
    bad_square = Message(
        "bad-square", _expected("a square"), partial(hints.square, dialect), 2, hints.owner
    )
    return [
        Row("magic", bad_magic, _start_of(magic)),
        Row("version", bad_version, _fewer_digits(dialect.version_digits)),
        Row("day", bad_day, _fewer_digits(2)),
        Row("month", bad_month, _fewer_digits(2)),
        Row("year", bad_year, _fewer_digits(4)),
        Row("size", bad_size, _fewer_digits(SIZE_WIDTH)),
        Row("end size", bad_end, when=_is_a_size),
        Row("end size", bad_size, _fewer_digits(SIZE_WIDTH)),
        Row("end", missing_end, f"(?!{_BLANK_TO_THE_END}){grammar.in_tag}*"),
        Row("color", bad_color),
        Row("name", bad_name),
        Row("piece letter", bad_piece, when=str.isupper),
        Row("square", bad_square),
    ]


def _expected(what: str) -> str:
    return f"expected {what}, but found {{found}}"


def _start_of(word: str) -> str:
    longest_first = (word[:length] for length in reversed(range(len(word))))
    return "|".join(map(re.escape, longest_first))


def _fewer_digits(width: int) -> str:
    return f"[0-9]{{0,{width - 1}}}"


def _is_a_size(found: str) -> bool:
    return grammar.size(found, 0).status


def explained(parser: Parser[T], dialect: Dialect, *, whole: bool = False) -> Parser[T]:
    """Give a rule of the grammar the codes and words of the table for its failures.

    With `whole`, stopping before the end of the text is a failure too.
    """
    attempt = step(parser)

    def parse(text: str, index: int) -> Result[T]:
        result = attempt(text, index)
        stopped_early = whole and result.index < len(text)
        if result.status and not stopped_early:
            return result
        return _failure(dialect, result.expected, text, result.furthest)

    return Quick(parse)


def _failure(dialect: Dialect, labels: frozenset[str], text: str, at: int) -> Result[Never]:
    if "size" in labels and re.compile(_BLANK_TO_THE_END).match(text, at - TAG_WIDTH):
        # White space at the end of the text was read as a tag, but it is END00 that is missing.
        labels = frozenset({"end"})
        at -= TAG_WIDTH

    row = _row_for(dialect, labels, text, at)
    if row is None:
        # Only a chunk's data has no label, and it fails by being shorter than its size: CMT10hi.
        return _coded(TRUNCATED, text, at)

    begun = re.compile(row.unfinished).match(text, at) if row.unfinished else None
    if begun and begun.end() == len(text):
        return _coded(TRUNCATED, text, begun.end())
    if row.label == "end size" and re.compile(r"[\r\n]++(?!0)").match(text, at):
        return _coded(_END_WITHOUT_SIZE, text, at)
    # Until the header is whole, we cannot know that the next line belongs to a record at all.
    is_in_header = row.label in ("magic", "version")
    if begun and text[begun.end()] in "\r\n" and not is_in_header:
        return _coded(LINE_BREAK, text, begun.end())
    return _coded(row.message, text, at)


def _row_for(dialect: Dialect, labels: frozenset[str], text: str, at: int) -> Row | None:
    for row in _table(dialect):
        found = text[at : at + row.message.width]
        if row.label in labels and (row.when is None or row.when(found)):
            return row
    return None


def _coded(message: Message, text: str, at: int) -> Result[Never]:
    code, sentence, help, width, beside = message
    return coded_failure(text, at, code, sentence, help, beside, width)
