"""The words for each way in which the grammar can fail.

A failure carries the labels of the rules that failed at the furthest place. One table turns a label
into a code, a sentence and help. Two general rules come before the table: a text that ends inside a
field is `truncated`, and a line break inside one is `line-break`.

Each label knows how to ask the table, so a rule keeps its words in a parser of anyone's.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Never, TypeVar

from .. import grammar
from ..combinators import Parser, Result
from ..combinators.built import Built, Recipe
from ..combinators.failures import Hint, coded_failure, in_words
from ..combinators.internals import Label, step
from ..combinators.replacing import parts_in, replaced
from ..combinators.writers import Refusal
from ..diagnostics import UnwritableError
from ..dialects.spelling import Spelling, plain_spelling
from ..frames import END, SIZE_WIDTH, TAG_WIDTH, size_text
from ..pieces import CHESS_KINDS
from ..syntax import FINNISH, MAX_NAME
from . import hints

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
STRAY_BREAK = Message(
    "line-break",
    "a line break interrupts the record",
    "a record has no line breaks between its fields; "
    "`shakki fix` removes them if nothing else is wrong",
)

_END_WITHOUT_SIZE = Message(
    STRAY_BREAK.code, "the line ends after END, which lacks its size", f"write {END}"
)
_SIZE_HELP = (
    f"a chunk is a tag of {TAG_WIDTH} characters, a size such as {size_text(7)}, "
    "and that much data; check the size before this one too"
)
_NAME_HELP = (
    "after the color comes one digit for the length of the name, then the name, as in 5Marko"
)
_BLANK_TO_THE_END = f"[{grammar.AFTER_RECORD}]*\\Z"


def _table(spelling: Spelling) -> list[Row]:
    """The first row that fits a failure gives its message."""
    dialect = spelling.dialect
    owner = partial(hints.owner, spelling)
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
    bad_color = Message("bad-color", _expected("a player's color"), partial(hints.color, spelling))
    bad_name = Message(
        "bad-name", _expected("a name length from 1 to 9 that fits the chunk"), _NAME_HELP
    )
    bad_piece = Message(
        "bad-piece", "{found} is not a piece letter", partial(hints.piece, spelling), 1, owner
    )
    bad_square = Message(
        "bad-square", _expected("a square"), partial(hints.square, spelling), 2, owner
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
        Row("end", missing_end, f"(?!{_BLANK_TO_THE_END}){grammar.IN_TAG}*"),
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


def explained(parser: Parser[T], spelling: Spelling) -> Parser[T]:
    """Give a record, or a field of one, the codes and words of the table for its failures."""
    attempt = step(parser)

    def parse(text: str, index: int) -> Result[T]:
        result = attempt(text, index)
        if result.status:
            return result
        return _in_a_record(spelling, result.expected, text, result.furthest)

    return Built(parse, Recipe("coded", (parser, spelling), explained))


def in_own_words(parser: Parser[T], spelling: Spelling) -> Parser[T]:
    """Let the labels of the rules in a parser explain themselves by this spelling."""

    def own_label(part: object) -> Label | None:
        if not Label.explains(part):
            return None
        label = Label(part)
        label.explain = partial(_explain, spelling)
        return label

    return replaced(parser, own_label)


def _explain(
    spelling: Spelling, expected: frozenset[str], text: str, at: int
) -> Result[Never] | None:
    if text.lstrip(grammar.BEFORE_RECORD).startswith(spelling.dialect.magic):
        return _in_a_record(spelling, expected, text, at)
    # A user's own label may have the same words as one of ours.
    ours = frozenset(filter(Label.explains, expected))
    row = _row_for(spelling, ours, text, at)
    if row is None:
        return None
    others = in_words(expected - ours - {"EOF"})
    if not others:
        return _coded(row.message, text, at)
    sentence = row.message.sentence.replace(", but found", f" or {others}, but found")
    return _coded(row.message._replace(sentence=sentence), text, at)


def _in_a_record(spelling: Spelling, labels: frozenset[str], text: str, at: int) -> Result[Never]:
    if "size" in labels and re.compile(_BLANK_TO_THE_END).match(text, at - TAG_WIDTH):
        # White space at the end of the text was read as a tag, but it is END00 that is missing.
        labels = frozenset({"end"})
        at -= TAG_WIDTH

    row = _row_for(spelling, labels, text, at)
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
        return _coded(STRAY_BREAK, text, begun.end())
    return _coded(row.message, text, at)


def _row_for(spelling: Spelling, labels: frozenset[str], text: str, at: int) -> Row | None:
    for row in _table(spelling):
        found = text[at : at + row.message.width]
        if row.label in labels and (row.when is None or row.when(found)):
            return row
    return None


def _coded(message: Message, text: str, at: int) -> Result[Never]:
    code, sentence, help, width, beside = message
    return coded_failure(text, at, code, sentence, help, beside, width)


def unwritable(tag: str, refusal: Refusal) -> str:
    """Say why a chunk cannot hold a value, by the label of the rule that refused it."""
    value = refusal.value
    match [label for label in refusal.expected if Label.explains(label)]:
        case ["name"] if len(refusal.expected) == 1:
            return f"a name is text of 1 to {MAX_NAME} characters, and {value!r} is not"
        case ["square"] if len(refusal.expected) == 1:
            return f"{value!r} is not a square from a1 to h8"
        case ["piece letter"] if value not in CHESS_KINDS:
            return f"a {getattr(value, 'value', value)} is not a chess piece"
    if isinstance(refusal.__cause__, UnwritableError):
        return str(refusal.__cause__)
    return f"{tag} cannot hold what its own parser refuses: {refusal}"


# `grammar.py` has only the labels, and here they learn their Finnish words.
for _label in parts_in(grammar.file):
    if isinstance(_label, Label):
        _label.explain = partial(_explain, plain_spelling(FINNISH))
