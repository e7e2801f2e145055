"""The error message for each field of the grammar, by the field's name.

A failure carries the labels of the fields that failed at the furthest offset, and `_message_for`
has a code and a sentence for each. In a record, two general rules come first: a text that ends
inside a field is `truncated`, and a line break inside one is `line-break`.

A message takes its letters and widths from the parser that failed, so it is true of any dialect.
`spelling` asks the parser, and `hints` guesses at the cause.
"""

from __future__ import annotations

import re
from functools import lru_cache, partial
from typing import Never, TypeVar

from ..combinators import Parser, Result, constructors
from ..combinators.nodes import Coded, Digits, LengthPrefixed, Literal, as_node
from ..combinators.results import Hint, Label, Message, diagnostic_of, in_words, labels_in
from ..combinators.rules import descendants
from ..combinators.writing import Refusal
from ..diagnostics import Diagnostic, UnwritableError, counted
from ..pieces import CHESS_KINDS
from . import hints
from .spelling import Spelling

T = TypeVar("T")

TRUNCATED = Message("truncated", "the text ends before the record does", hints.cut_short)
STRAY_BREAK = Message(
    "line-break",
    "a line break interrupts the record",
    "a record has no line breaks between its fields; "
    "`shakki fix` removes them if nothing else is wrong",
)

_BLANK_TO_THE_END = re.compile(r"[ \t\r\n\x1a]*\Z")


# What `grammar.py` uses.


def labelled(label: str, parser: Parser[T]) -> Parser[T]:
    """Make a parser fail as a whole, with the message for this label."""
    return constructors.labelled(label, parser, _explain_field)


def field(name: str, parser: Parser[T]) -> Parser[T]:
    """Make a rule that is labelled with its own name."""
    return constructors.rule(name, labelled(name, parser))


def with_record_messages(record: Parser[T]) -> Parser[T]:
    """Give every failure of a record a message, by the general rules or else by its label."""
    return Coded(as_node(record), _explain_record)


# The table.


def _message_for(label: Label, spelling: Spelling, following: str) -> Message | None:
    """Return the message for a field that has failed at the start of the text `following`."""
    end = spelling.fixed_text_of("end")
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


def unwritable(what: str, refusal: Refusal) -> str:
    """Say why `what` cannot hold a value, by the label of the field that refused it."""
    value = refusal.value
    labels = labels_in(refusal.expected)
    is_the_only_one = len(refusal.expected) == 1
    match [(label, label.parser) for label in labels]:
        case [(label, Digits(_, low, high))] if is_the_only_one:
            return f"the {label} is a whole number from {low} to {high}, and {value!r} is not"
        case [("name", LengthPrefixed(Digits(_, low, high)))] if is_the_only_one:
            return f"a name is text of {low} to {high} characters, and {value!r} is not"
        case [("square", _)] if is_the_only_one:
            return f"{value!r} is not a square from a1 to h8"
        case [("piece letter", _)] if value not in CHESS_KINDS:
            return f"a {getattr(value, 'value', value)} is not a chess piece"
    if isinstance(refusal.__cause__, UnwritableError):
        return str(refusal.__cause__)
    return f"{what} cannot hold what its own parser refuses: {refusal}"


# Choosing the message.


def field_error(record: Parser[object], failure: Result[object], text: str) -> Diagnostic:
    """Return the error of a field that has failed on its own, as it would be in a record."""
    return diagnostic_of(_explain_record(record, failure, text), text, TRUNCATED.code)


def _explain_field(
    parser: Parser[object], failure: Result[object], text: str
) -> Result[Never] | None:
    """Explain a failure in a chunk's data, or in a parser of a user's that has our rules in it."""
    at = failure.furthest
    labels = labels_in(failure.expected)
    for label in labels:
        # One of parsy's own combinators may hide the field, and then it knows only itself.
        is_visible = as_node(label.parser) in descendants(parser)
        message = _message_for(
            label, _spelling_of(parser if is_visible else label.parser), text[at:]
        )
        if message is None:
            continue
        others = in_words(failure.expected - {*labels, "EOF"})
        if others:
            sentence = message.text.replace(", but found", f" or {others}, but found")
            message = message._replace(text=sentence)
        return message.fail(text, at)
    return None


def _explain_record(
    record: Parser[object], failure: Result[object], text: str, start: int = 0
) -> Result[Never]:
    spelling = _spelling_of(record)
    at = failure.furthest
    labels = labels_in(failure.expected)
    tag_start = at - _tag_width(spelling)
    if "size" in labels and _BLANK_TO_THE_END.match(text, tag_start):
        # White space at the end of the text was read as a tag, but it is the end that is missing.
        at = tag_start
        labels = labels_in(spelling.rules["end"](text, at).expected)

    # Only a chunk's data has no label, and it fails by being shorter than its size: CMT10hi.
    message = _message_for(labels[0], spelling, text[at:]) if labels else None
    if message is None:
        return TRUNCATED.fail(text, at)

    label = labels[0]
    stop = _end_of_valid_prefix(label, text, at)
    if stop == len(text):
        return TRUNCATED.fail(text, stop)
    if label == "end size" and re.compile(r"[\r\n]++(?!0)").match(text, at):
        end = spelling.fixed_text_of("end")
        sentence = f"the line ends after {text[tag_start:at]}, which lacks its size"
        return Message(STRAY_BREAK.code, sentence, f"write {end}").fail(text, at)
    # Until the header is whole, we cannot know that the next line belongs to a record at all.
    is_in_header = label in ("magic", "version")
    if stop is not None and text[stop] in "\r\n" and not is_in_header:
        return STRAY_BREAK.fail(text, stop)
    return message.fail(text, at)


def _end_of_valid_prefix(label: Label, text: str, at: int) -> int | None:
    """Find where a field at `at` stops, if it is begun but not finished."""
    match label, label.parser:
        case "magic", Literal(word):
            prefix = "|".join(re.escape(word[:length]) for length in reversed(range(len(word))))
        case "end", _ if not _BLANK_TO_THE_END.match(text, at):
            # This may as well be the start of any tag.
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


# A corrupt record may have a hundred errors, and finding the letters takes several writes.
@lru_cache(maxsize=8)
def _spelling_of(parser: Parser[object]) -> Spelling:
    return Spelling(parser)
