"""Writers, and the ways to join them. `writing.py` chooses one of these for each step of a parser.

A writer is a function from a value to its text. It raises `Refusal` for a value that has none.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from typing import TypeAlias

from ..diagnostics import UnwritableError
from ._parsy import Parser
from .comparing import agree
from .failures import in_words
from .internals import step
from .inverses import Inverse
from .running import parse_all

Writer: TypeAlias = Callable[[object], str]

# These are how an inverse says that a value is not of its kind, as when it lacks a field.
_WRONG_VALUE = (ValueError, TypeError, AttributeError, LookupError, ArithmeticError)

# While a parser writes inside itself, this has the refusal for each parser and id of a value.
_refused: ContextVar[dict[tuple[object, int], tuple[object, Refusal]]] = ContextVar("refused")

# No number in a text format is padded to more digits than this.
_WIDEST_NUMBER = 20


class Refusal(Exception):
    """A step cannot write `value`. It says in words what it `expected`, or else has a `reason`."""

    def __init__(self, value: object, expected: Collection[str] = (), reason: str = "") -> None:
        self.value = value
        self.expected = expected
        self.reason = reason

    def __str__(self) -> str:
        return (
            self.reason
            or f"expected {' or '.join(dict.fromkeys(self.expected))}, not {self.value!r}"
        )


def as_it_is(parser: Parser[object]) -> Writer:
    """Write text that the parser gives back unchanged."""
    attempt = step(parser)

    def write(value: object) -> str:
        text = any_text(value)
        result = attempt(text, 0)
        if result.status and result.index == len(text):
            return text
        raise Refusal(value, [in_words(result.expected or attempt("", 0).expected) or "other text"])

    return write


def any_text(value: object) -> str:
    """Write text as it is."""
    if not isinstance(value, str):
        raise Refusal(value, ["text"])
    return value


def number(parser: Parser[object], width: int) -> Writer:
    """Write a number with so many digits, if the parser takes it."""
    attempt = step(parser)

    def write(value: object) -> str:
        if isinstance(value, int) and 0 <= value < 10**width:
            text = str(int(value)).zfill(width)
            if attempt(text, 0).status:
                return text
        raise Refusal(value, [in_words(attempt("", 0).expected)])

    return write


def padded(inner: Writer) -> Writer:
    """Write the digits of a number, with as many zeros before them as the parser needs."""

    def write(digits: object) -> str:
        for width in range(len(str(digits)), _WIDEST_NUMBER):
            with suppress(Refusal):
                return inner(str(digits).zfill(width))
        return inner(digits)

    return write


def one_of(table: Mapping[str, object]) -> Writer:
    """Write the first text that stands for the value."""
    pairs = list(table.items())
    choices = [repr(meaning) for meaning in table.values()]

    def write(value: object) -> str:
        # To Python, False equals 0, so the very same object comes first.
        for text, meaning in pairs:
            if meaning is value:
                return text
        for text, meaning in pairs:
            if meaning == value:
                return text
        raise Refusal(value, choices)

    return write


def nothing(expected: object) -> Writer:
    """Refuse every value."""

    def write(value: object) -> str:
        raise Refusal(value, [str(expected)])

    return write


def between(before: str, inner: Writer, after: str) -> Writer:
    """Write a value with fixed text around it."""
    return lambda value: before + inner(value) + after


def labelled(inner: Writer, label: str) -> Writer:
    """Say that `label` was expected, whatever the writer refuses, as `desc` does."""

    def write(value: object) -> str:
        try:
            return inner(value)
        except Refusal as refusal:
            raise Refusal(value, [label]) from refusal.__cause__

    return write


def in_a_row(inners: Sequence[Writer]) -> Writer:
    """Write each of some values with the writer in its place."""

    def write(values: object) -> str:
        if not isinstance(values, list | tuple) or len(values) != len(inners):
            raise Refusal(values, [f"{len(inners)} values"])
        text = ""
        for inner, value in zip(inners, values):  # noqa: B905  # The lengths were just compared.
            text += inner(value)
        return text

    return write


def by_name(inners: Mapping[str, Writer]) -> Writer:
    """Write each value of a dict with the writer of its key."""

    def write(values: object) -> str:
        if not isinstance(values, Mapping) or values.keys() != inners.keys():
            raise Refusal(values, [f"a dict of {list(inners)}"])
        return "".join([inner(values[key]) for key, inner in inners.items()])

    return write


def repeated(inner: Writer, low: float, high: float, separator: str = "") -> Writer:
    """Write a list of `low` to `high` values."""

    def write(values: object) -> str:
        if not isinstance(values, list | tuple):
            raise Refusal(values, ["a list"])
        if not low <= len(values) <= high:
            limit = f"at least {low}" if len(values) < low else f"at most {high}"
            raise Refusal(values, [f"a list of {limit}"])
        return separator.join([inner(value) for value in values])

    return write


def from_a_table(text_of: Mapping[object, str], one_by_one: Writer) -> Writer:
    """Write a list by looking each value up. The other writer says why one is not there."""

    def write(values: object) -> str:
        try:
            if isinstance(values, list):
                return "".join(map(text_of.__getitem__, values))
        except (KeyError, TypeError):
            pass
        return one_by_one(values)

    return write


def first_of(choice: Parser[object], alternatives: Sequence[Writer]) -> Writer:
    """Write with the first alternative whose text the choice reads back as the value."""
    attempt = step(choice)

    def write(value: object) -> str:
        only_equal = []
        unread = []
        refusals = []
        for alternative in alternatives:
            try:
                text = alternative(value)
            except Refusal as refusal:
                refusals.append(refusal)
                continue
            # With all the others refused there is nothing to choose, so we need not parse.
            is_the_only_one = len(refusals) == len(alternatives) - 1
            if is_the_only_one:
                return text
            result = parse_all(attempt, text)
            if result.status and result.value is value:
                return text
            if not result.status or not agree(result.value, value):
                # A parser that looks ahead may read its text only with what follows it.
                unread.append(text)
            elif repr(result.value) == repr(value):
                return text
            else:
                # Equal is not always the same: False equals 0, and a field may not be compared.
                only_equal.append(text)
        second_best = only_equal + unread
        if second_best:
            return second_best[0]
        raise _most_telling(refusals, value)

    return write


def _most_telling(refusals: list[Refusal], value: object) -> Refusal:
    """An alternative that refuses only a part of the value is the one that was meant."""
    for refusal in refusals:
        if refusal.value is not value:
            return refusal
    expected = [each for refusal in refusals for each in refusal.expected]
    if expected or not refusals:
        return Refusal(value, expected or ["no value"])
    return Refusal(value, reason="; ".join(map(str, refusals)))


def through(inverse: Inverse, inner: Writer) -> Writer:
    """Write what the value was made of."""

    def write(value: object) -> str:
        try:
            parts = inverse(value)
        except UnwritableError as error:
            raise Refusal(value, reason=str(error)) from error
        except _WRONG_VALUE as error:
            raise Refusal(value, reason=f"{value!r} cannot be taken apart: {error}") from error
        return inner(parts)

    return write


def with_its_size(size: Writer, body: Writer) -> Writer:
    """Write a value's text after the number of its characters."""

    def write(value: object) -> str:
        text = body(value)
        try:
            return size(len(text)) + text
        except Refusal as refusal:
            reason = f"{text!r} has a length that cannot be written: {refusal}"
            raise Refusal(value, reason=reason) from None

    return write


def later(parser: Parser[object], make: Callable[[], Writer]) -> Writer:
    """Make the writer of a parser that is inside itself, but only when it is needed."""
    inner = cache(make)

    def write(value: object) -> str:
        refused = _refused.get({})
        key = parser, id(value)
        if key in refused:
            raise refused[key][1]
        # Brackets around brackets would go on for ever, so the value is refused inside itself. We
        # hold on to it too, or else its id could become another's.
        refused[key] = value, Refusal(value, reason=f"no alternative takes {value!r}")
        before = _refused.set(refused)
        try:
            text = inner()(value)
        except Refusal as refusal:
            # Each alternative around this one would otherwise try the same value again.
            refused[key] = value, refusal
            raise
        finally:
            _refused.reset(before)
        del refused[key]
        return text

    return write
