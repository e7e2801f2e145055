"""Parsers that parsy lacks, for formats with fixed widths and sizes. They know no format.

Each reads a whole field in one step. A step costs about a microsecond, so a grammar that is built
from single characters is slow.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar, overload

from ..diagnostics import Diagnostic
from ._parsy import Parser, Result
from .basics import fail
from .built import Built, Leaf, Recipe, failed
from .failures import diagnostic_of, with_its_code
from .internals import Step, failure, matched, merged, step
from .running import parse_all

T = TypeVar("T")
U = TypeVar("U")

_NO_CASE = fail("a known key before this")


def _rest(text: str, index: int) -> Result[str]:
    return matched(len(text), text[index:])


rest: Parser[str] = Built(_rest, Recipe("rest"))
"""Parse all the text that is left, line breaks included."""


def digits(width: int, low: int = 0, high: int | None = None) -> Parser[int]:
    """Parse a number of exactly `width` ASCII digits, from `low` to `high`.

    >>> digits(2, 1, 12).parse("07")
    7
    """
    highest = 10**width - 1 if high is None else high
    if low or high is not None:
        label = f"a number from {low:0{width}} to {highest:0{width}}"
    else:
        label = "a digit" if width == 1 else f"{width} digits"
    recipe = Recipe("digits", (width, low, high))

    if width in (1, 2):
        # There are few such numbers, and looking one up is quicker than converting it.
        numbers = range(max(low, 0), min(highest, 10**width - 1) + 1)
        table = {str(number).zfill(width): number for number in numbers}
        return _look_up(table, width, label, recipe)

    def build(expected: frozenset[str]) -> Step[int]:
        def parse(text: str, index: int) -> Result[int]:
            field = text[index : index + width]
            if len(field) == width and field.isascii() and field.isdigit():
                number = int(field)
                if low <= number <= highest:
                    return matched(index + width, number)
            return failure(index, expected)

        return parse

    return Leaf(build, label, recipe)


def one_of(table: Mapping[str, T]) -> Parser[T]:
    """Parse a key of `table`, and give its value. The keys must all have one length.

    >>> one_of({"y": True, "n": False}).parse("n")
    False
    """
    widths = {len(key) for key in table}
    if len(widths) != 1:
        raise ValueError(f"one_of needs keys of one length, not {list(table)}")
    return _look_up(table, widths.pop(), " or ".join(map(repr, table)), Recipe("one_of", (table,)))


def _look_up(table: Mapping[str, T], width: int, label: str, recipe: Recipe) -> Parser[T]:
    def build(expected: frozenset[str]) -> Step[T]:
        def parse(text: str, index: int) -> Result[T]:
            key = text[index : index + width]
            if key in table:
                return matched(index + width, table[key])
            return failure(index, expected)

        return parse

    return Leaf(build, label, recipe)


def tokens(pattern: str, convert: Callable[[str], T]) -> Parser[tuple[T, ...]]:
    """Parse all that is left as a run of matches of `pattern`, and convert each.

    This is ``regex(pattern).map(convert).many() << eof`` in one step. The pattern may not have a
    capturing group.
    """
    token = re.compile(pattern)
    if token.groups:
        raise ValueError(f"tokens needs a pattern with no capturing group, not {pattern!r}")

    def parse(text: str, index: int) -> Result[tuple[T, ...]]:
        found = token.findall(text, index)
        if "".join(found) == text[index:]:
            return matched(len(text), tuple(map(convert, found)))
        # Something lies between the matches, and the fault is where the first such gap starts.
        match = token.match(text, index)
        while match and match.end() > index:
            index = match.end()
            match = token.match(text, index)
        return Result.failure(index, pattern)

    return Built(parse, Recipe("tokens", (pattern, convert)))


def switch(
    key: Parser[U], cases: Mapping[U, Parser[T]], default: Parser[T] = _NO_CASE
) -> Parser[T]:
    """Parse a key, and then go on with the parser that `cases` has for it, or with `default`.

    Unlike ``|``, this never backs out of a case that fails.
    """
    read_key = step(key)
    read_default = step(default)
    readers = {value: step(parser) for value, parser in cases.items()}

    def parse(text: str, index: int) -> Result[T]:
        chosen = read_key(text, index)
        if not chosen.status:
            return failed(chosen)
        read_case = readers.get(chosen.value, read_default)
        result = read_case(text, chosen.index)
        return merged(result, chosen) if chosen.expected else result

    return Built(parse, Recipe("switch", (key, cases, default), switch))


def located(parser: Parser[T], build: Callable[[T, str, int, int], U]) -> Parser[U]:
    """Parse with `parser`, and give ``build(value, text, start, end)``.

    Inside `length_prefixed`, and so inside a chunk, the text is only that data. parsy's `mark` is
    similar, but it counts the lines from the start of the text at every use.
    """
    attempt = step(parser)

    def parse(text: str, index: int) -> Result[U]:
        result = attempt(text, index)
        if not result.status:
            return failed(result)
        value = build(result.value, text, index, result.index)
        return matched(result.index, value, after=result)

    return Built(parse, Recipe("located", (parser, build), located))


@overload
def length_prefixed(size: Parser[int], body: Parser[T]) -> Parser[T]: ...
@overload
def length_prefixed(
    size: Parser[int], body: Parser[T], *, recover: str | None
) -> Parser[T | Diagnostic]: ...
def length_prefixed(
    size: Parser[int], body: Parser[T], *, recover: str | None = None
) -> Parser[T | Diagnostic]:
    """Parse a size, cut out that many characters, and parse all of them with `body`.

    With `recover`, parsing goes on after a body that fails. The value is then the body's
    diagnostic, and `recover` is its code if the failure has none of its own.

    >>> length_prefixed(digits(1), rest).many().parse("2ab3cde")
    ['ab', 'cde']
    """
    read_size = step(size)
    read_body = step(body)

    def parse(text: str, index: int) -> Result[T | Diagnostic]:
        prefix = read_size(text, index)
        if not prefix.status:
            return failed(prefix)
        start = prefix.index
        end = start + prefix.value
        if not start <= end <= len(text):
            return Result.failure(len(text), f"{prefix.value} characters of data")

        inner = parse_all(read_body, text[start:end])
        if inner.status:
            return matched(end, inner.value)
        # The body counted its offsets from the start of its own data.
        inner = with_its_code(inner, text[start:end])
        outer = failure(start + inner.furthest, inner.expected)
        if recover is None:
            return outer
        return Result.success(end, diagnostic_of(outer, text, recover, end))

    again = partial(length_prefixed, recover=recover)
    return Built(parse, Recipe("length_prefixed", (size, body), again))
