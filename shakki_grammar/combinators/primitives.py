"""Parsers for whole fields. A step costs about a microsecond, so a grammar of single characters is slow."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import TypeVar, overload

from ..diagnostics import Diagnostic
from ._parsy import Parser, Result, fail
from .failures import explain_failure
from .steps import NOTHING, failed, step

T = TypeVar("T")
U = TypeVar("U")

_NO_CASE = fail("a known key before this")


def _rest(text: str, index: int) -> Result[str]:
    return Result(True, len(text), text[index:], -1, NOTHING)


rest: Parser[str] = Parser(_rest)
"""All the text that is left, line breaks included."""


def digits(width: int, low: int = 0, high: int | None = None) -> Parser[int]:
    """A number of exactly `width` ASCII digits, from `low` to `high`. It fails at its first digit."""
    top = 10**width - 1 if high is None else high
    expected = "a digit" if width == 1 else f"{width} digits"
    if low or high is not None:
        expected = f"a number from {low:0{width}} to {top:0{width}}"

    def parse(text: str, index: int) -> Result[int]:
        field = text[index : index + width]
        if field.isdigit() and field.isascii() and len(field) == width and low <= (number := int(field)) <= top:
            return Result(True, index + width, number, -1, NOTHING)
        return Result.failure(index, expected)

    return Parser(parse)


def one_of(table: Mapping[str, T]) -> Parser[T]:
    """The value of a key of `table`, whose keys all have one length."""
    widths = {len(key) for key in table}
    if len(widths) != 1:
        raise ValueError(f"one_of needs keys of one length, not {list(table)}")
    (width,) = widths
    expected = " or ".join(map(repr, table))

    def parse(text: str, index: int) -> Result[T]:
        key = text[index : index + width]
        if key in table:
            return Result(True, index + width, table[key], -1, NOTHING)
        return Result.failure(index, expected)

    return Parser(parse)


def tokens(pattern: str, convert: Callable[[str], T]) -> Parser[tuple[T, ...]]:
    """``regex(pattern).map(convert).many() << eof`` in one step. The pattern has no capturing group."""
    token = re.compile(pattern)
    if token.groups:
        raise ValueError(f"tokens needs a pattern with no capturing group, not {pattern!r}")

    def parse(text: str, index: int) -> Result[tuple[T, ...]]:
        found = token.findall(text, index)
        if "".join(found) == text[index:]:
            return Result(True, len(text), tuple(map(convert, found)), -1, NOTHING)
        while (match := token.match(text, index)) and match.end() > index:
            index = match.end()
        return Result.failure(index, pattern)

    return Parser(parse)


def switch(key: Parser[U], cases: Mapping[U, Parser[T]], default: Parser[T] = _NO_CASE) -> Parser[T]:
    """``key.bind(lambda k: cases.get(k, default))`` in one step. Unlike ``|``, it never backs out of a case."""
    read_key, read_default = step(key), step(default)
    read_case = {value: step(parser) for value, parser in cases.items()}

    def parse(text: str, index: int) -> Result[T]:
        chosen = read_key(text, index)
        if not chosen.status:
            return failed(chosen)
        return read_case.get(chosen.value, read_default)(text, chosen.index)

    return Parser(parse)


def located(parser: Parser[T], build: Callable[[T, str, int, int], U]) -> Parser[U]:
    """``build(value, text, start, end)``: parsy's `mark`, with offsets, and without its quadratic cost."""
    attempt = step(parser)

    def parse(text: str, index: int) -> Result[U]:
        result = attempt(text, index)
        if not result.status:
            return failed(result)
        value = build(result.value, text, index, result.index)
        return Result(True, result.index, value, result.furthest, result.expected)

    return Parser(parse)


@overload
def length_prefixed(size: Parser[int], body: Parser[T]) -> Parser[T]: ...
@overload
def length_prefixed(size: Parser[int], body: Parser[T], *, recover: str) -> Parser[T | Diagnostic]: ...
def length_prefixed(size: Parser[int], body: Parser[T], *, recover: str | None = None) -> Parser[T | Diagnostic]:
    """A size, then that many characters, all of which `body` must use. Failures have offsets in the outer text.

    With `recover`, a body that fails yields its diagnostic as the value, under that code if it has none.

    >>> length_prefixed(digits(1), rest).many().parse("2ab3cde")
    ['ab', 'cde']
    """
    read_size, read_body = step(size), step(body)

    def parse(text: str, index: int) -> Result[T | Diagnostic]:
        prefix = read_size(text, index)
        if not prefix.status:
            return failed(prefix)
        start, length = prefix.index, prefix.value
        data = text[start : start + length]
        if len(data) != length:
            return Result.failure(len(text), f"{length} characters of data")
        try:
            result = read_body(data, 0)
        except (ValueError, LookupError, ArithmeticError) as error:  # as from .map(int): the data is at fault
            result = Result.failure(0, f"valid data ({error})")
        if result.status:
            if result.index == length:
                return Result(True, start + length, result.value, -1, NOTHING)
            result = Result.failure(result.index, "EOF").aggregate(result)
        result = Result(False, -1, result.value, start + result.furthest, result.expected)
        if recover is None:
            return result
        return Result.success(start + length, explain_failure(result, text, recover, start + length))

    return Parser(parse)
