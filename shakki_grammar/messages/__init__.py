"""The error message for each field of the grammar, looked up by the field's name.

The grammar itself contains no message text. A failure carries the labels of the fields that failed
at the furthest offset, and `_choose_message` returns a code and a message for a label. `grammar.py`
imports this package, and not the reverse, so that a field keeps its message inside a user's parser.

Several fields can fail at the same offset, such as an optional field and the one after it. Then the
first label in alphabetical order that has a message wins.

In a record, two general rules take priority. If the text ends inside a field, the code is
`truncated`. If there is a line break inside a field, the code is `line-break`.

A message takes its letters and widths from the parser that failed, so it is correct in every
dialect. `spelling.py` gets those facts from the parser, and `hints.py` guesses the error's cause.
"""

from __future__ import annotations

import re
from functools import lru_cache, partial
from typing import Never, TypeVar

from ..combinators import Parser, Result, constructors
from ..combinators.nodes import Coded, Digits, LengthPrefixed, Literal, as_node
from ..combinators.results import (
    Hint,
    Label,
    Message,
    build_diagnostic,
    describe_expected,
    select_labels,
)
from ..combinators.rules import descendants
from ..combinators.writing import RejectedValue
from ..diagnostics import Diagnostic, UnwritableError, counted
from ..pieces import CHESS_KINDS
from . import hints
from .spelling import Spelling

T = TypeVar("T")

TRUNCATED = Message("truncated", "the text ends before the record does", hints.truncated)
STRAY_BREAK = Message(
    "line-break",
    "a line break interrupts the record",
    "a record has no line breaks between its fields; "
    "`shakki fix` removes them if nothing else is wrong",
)

_BLANK_TO_THE_END = re.compile(r"[ \t\r\n\x1a]*\Z")


# The functions that `grammar.py` uses.


def labelled(label: str, parser: Parser[T]) -> Parser[T]:
    """Make a parser fail as a whole, with the message for this label."""
    return constructors.labelled(label, parser, _explain_field)


def field(name: str, parser: Parser[T]) -> Parser[T]:
    """Make a rule that fails as a whole, with the message for its name."""
    return constructors.rule(name, labelled(name, parser))


def with_record_messages(record: Parser[T]) -> Parser[T]:
    """Attach a message to every failure of a record, from the general rules or from its label."""
    return Coded(as_node(record), _explain_record)


# The table of messages.


def _choose_message(label: Label, spelling: Spelling, following: str) -> Message | None:
    """Return the message for a field that failed. `following` is the text from the error onward."""
    end = spelling.get_fixed_text("end")
    owner = partial(hints.owner, spelling)
    help: Hint
    match label, label.parser:
        case "magic", Literal(word):
            help = partial(hints.magic, spelling, word)
            return Message("bad-magic", _expected(f"the header '{word}'"), help, len(word))
        case "version", Digits() as number:
            help = partial(hints.version, spelling)
            return Message("bad-version", _expected_number(label, number), help, number.width)
        case "day" | "month" | "year", Digits() as number:
            help = partial(hints.date, spelling)
            return Message("bad-date", _expected_number(label, number), help, number.width)
        case "size", Digits() as number:
            return _bad_size(number, spelling)
        case "end", Literal(tag):
            help = partial(hints.end, end) if end else None
            return Message("missing-end", f"the record has no {tag} chunk", help, 0)
        case "end size", Literal(zeros):
            size = Digits(len(zeros), 0, 10 ** len(zeros) - 1, "")
            if not size.match(following, 0).status:
                return _bad_size(size, spelling)
            tag = end.removesuffix(zeros) or "the last tag"
            expected = _expected(f"the size {zeros} after {tag}")
            return Message(
                "bad-end", expected, f"{tag} has no data: write {end or zeros}", len(zeros)
            )
        case "color", _:
            help = partial(hints.color, spelling)
            return Message("bad-color", _expected("a player's color"), help)
        case "name", LengthPrefixed(Digits() as length):
            what = f"a name length from {length.low} to {length.high} that fits the chunk"
            return Message("bad-name", _expected(what), hints.name(length), length.width)
        case "piece letter", _ if following[:1].isupper():
            help = partial(hints.piece, spelling)
            return Message("bad-piece", "{found} is not a piece letter", help, 1, owner)
        case "square", _:
            help = partial(hints.square, spelling)
            return Message("bad-square", _expected("a square"), help, 2, owner)
    return None


def _expected(what: str) -> str:
    return f"expected {what}, but found {{found}}"


def _expected_number(name: str, number: Digits) -> str:
    width = number.width
    if number.low == 0 and number.high == 10**width - 1:
        return _expected(f"a {name} of {counted(width, 'digit')}")
    return _expected(f"a {name} from {number.low:0{width}} to {number.high:0{width}}")


def _bad_size(size: Digits, spelling: Spelling) -> Message:
    help = hints.size(_tag_width(spelling), size.width)
    return Message("bad-size", _expected_number("size", size), help, size.width)


def explain_unwritable(what: str, refusal: RejectedValue) -> str:
    """Return a message that explains why `what` cannot store a value, using the field's label."""
    value = refusal.value
    labels = select_labels(refusal.expected)
    is_the_only_one = len(refusal.expected) == 1
    match [(label, label.parser) for label in labels]:
        case [(label, Digits(_, low, high))] if is_the_only_one:
            return f"the {label} must be a whole number from {low} to {high}, not {value!r}"
        case [("name", LengthPrefixed(Digits(_, low, high)))] if is_the_only_one:
            return f"a name must be text of {low} to {high} characters, not {value!r}"
        case [("square", _)] if is_the_only_one:
            return f"{value!r} is not a square from a1 to h8"
        case [("piece letter", _)] if value not in CHESS_KINDS:
            return f"a {getattr(value, 'value', value)} is not a chess piece"
    if isinstance(refusal.__cause__, UnwritableError):
        return str(refusal.__cause__)
    return f"{what} cannot hold a value that its own parser rejects: {refusal}"


# Choosing the message.


def field_error(record: Parser[object], failure: Result[object], text: str) -> Diagnostic:
    """Return the diagnostic for a field that was parsed separately, as if it were in a record."""
    return build_diagnostic(_explain_record(record, failure, text), text, TRUNCATED.code)


def _explain_field(
    parser: Parser[object], failure: Result[object], text: str
) -> Result[Never] | None:
    """Explain a failure in a chunk's data, or in a user's parser that uses the built-in rules."""
    at = failure.furthest
    labels = select_labels(failure.expected)
    for label in labels:
        # We cannot see inside parsy's own combinators. If the field is hidden in one, we take the
        # spelling from the field itself instead of the whole parser.
        is_visible = as_node(label.parser) in descendants(parser)
        message = _choose_message(
            label, _get_spelling(parser if is_visible else label.parser), text[at:]
        )
        if message is None:
            continue
        others = describe_expected(failure.expected - {*labels, "EOF"})
        if others:
            sentence = message.text.replace(", but found", f" or {others}, but found")
            message = message._replace(text=sentence)
        return message.fail(text, at)
    return None


def _explain_record(
    record: Parser[object], failure: Result[object], text: str, start: int = 0
) -> Result[Never]:
    spelling = _get_spelling(record)
    at = failure.furthest
    labels = select_labels(failure.expected)
    tag_start = at - _tag_width(spelling)
    if "size" in labels and _BLANK_TO_THE_END.match(text, tag_start):
        # Trailing white space was read as a tag. The real error is that the end marker is missing.
        at = tag_start
        labels = select_labels(spelling.rules["end"](text, at).expected)

    # Only a chunk's data has no label. It fails when it is shorter than its size, as in CMT10hi.
    message = _choose_message(labels[0], spelling, text[at:]) if labels else None
    if message is None:
        return TRUNCATED.fail(text, at)

    label = labels[0]
    stop = _end_of_valid_prefix(label, text, at)
    if stop == len(text):
        return TRUNCATED.fail(text, stop)
    if label == "end size" and re.compile(r"[\r\n]++(?!0)").match(text, at):
        end = spelling.get_fixed_text("end")
        sentence = f"the line ends after {text[tag_start:at]}, but its size is missing"
        return Message(STRAY_BREAK.code, sentence, f"write {end}").fail(text, at)
    # Until the header is complete, we cannot know that the next line belongs to a record.
    is_in_header = label in ("magic", "version")
    if stop is not None and text[stop] in "\r\n" and not is_in_header:
        return STRAY_BREAK.fail(text, stop)
    return message.fail(text, at)


def _end_of_valid_prefix(label: Label, text: str, at: int) -> int | None:
    """Return the offset at which an incomplete field that starts at `at` stops being valid."""
    match label, label.parser:
        case "magic", Literal(word):
            prefix = "|".join(re.escape(word[:length]) for length in reversed(range(len(word))))
        case "end", _ if not _BLANK_TO_THE_END.match(text, at):
            # This text could also be the start of any tag.
            prefix = r"[^\r\n]*"
        case "end size", Literal(zeros):
            prefix = f"[0-9]{{0,{len(zeros) - 1}}}"
        case _, Digits(width):
            prefix = f"[0-9]{{0,{width - 1}}}"
        case _:
            return None
    found = re.compile(prefix).match(text, at)
    return found.end() if found else None


def _tag_width(spelling: Spelling) -> int:
    tag = spelling.rules.get("tag")
    return tag("A" * 100, 0).index if tag else 0


# A corrupt record may have a hundred errors, and finding the letters runs the writer several times.
@lru_cache(maxsize=8)
def _get_spelling(parser: Parser[object]) -> Spelling:
    return Spelling(parser)
