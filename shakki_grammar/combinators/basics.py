"""parsy's own parsers, with a recipe. They parse the same."""

from __future__ import annotations

import re
from collections.abc import Callable
from enum import Enum
from typing import Never, TypeVar, overload

from . import _parsy as parsy
from ._parsy import Parser, Result
from .built import Built, Leaf, Literal, Recipe
from .internals import Step, failure, matched, step

T = TypeVar("T")
E = TypeVar("E", bound=Enum)

any_char: Parser[str] = Built(step(parsy.any_char), Recipe("any_char"))
eof: Parser[None] = Built(step(parsy.eof), Recipe("eof"))
index: Parser[int] = Built(step(parsy.index), Recipe("index"))


# This is the `transform` that changes nothing.
_unchanged: Callable[[str], str] = str


def string(expected_string: str, transform: Callable[[str], str] = _unchanged) -> Parser[str]:
    """Parse exactly this text. With `transform`, both sides go through that function first."""
    if transform is not _unchanged:
        stock = parsy.string(expected_string, transform)
        return Built(step(stock), Recipe("string", (expected_string, transform)))
    recipe = Recipe("string", (expected_string,))
    return Literal(expected_string, value=expected_string, label=expected_string, recipe=recipe)


@overload
def regex(
    exp: str | re.Pattern[str], flags: int = 0, group: int | str | tuple[int | str] = 0
) -> Parser[str]: ...
@overload
def regex(
    exp: str | re.Pattern[str], flags: int = 0, group: tuple[int | str, ...] = ...
) -> Parser[tuple[str, ...]]: ...
def regex(
    exp: str | re.Pattern[str], flags: int = 0, group: int | str | tuple[int | str, ...] = 0
) -> Parser[object]:
    """Parse a match of a regular expression, and give its text, or that of `group`."""
    pattern = re.compile(exp, flags) if isinstance(exp, str | bytes) else exp
    if group != 0:
        groups = (group,) if isinstance(group, int | str) else group
        return Built(step(parsy.regex(pattern, group=groups)), Recipe("regex group", (pattern,)))
    match = pattern.match

    def build(expected: frozenset[str]) -> Step[str]:
        def parse(text: str, index: int) -> Result[str]:
            found = match(text, index)
            if found:
                return matched(found.end(), found[0])
            return failure(index, expected)

        return parse

    return Leaf(build, pattern.pattern, Recipe("regex", (pattern,)))


def char_from(string: str) -> Parser[str]:
    """Parse one of these characters."""
    return Built(step(parsy.char_from(string)), Recipe("char_from", (string,)))


def test_char(func: Callable[[str], bool], description: str) -> Parser[str]:
    """Parse one character of which `func` is true."""
    stock = parsy.test_char(func, description)
    return Built(step(stock), Recipe("test_char", (func, description)))


def success(value: T) -> Parser[T]:
    """Parse nothing, and give `value`."""
    return Built(step(parsy.success(value)), Recipe("success", (value,)))


def fail(expected: str) -> Parser[Never]:
    """Give a parser that always fails, saying that this was expected."""
    return Built(step(parsy.fail(expected)), Recipe("fail", (expected,)))


def peek(parser: Parser[T]) -> Parser[T]:
    """Give the value of `parser`, but leave its text for the next one."""
    return Built(step(parsy.peek(parser)), Recipe("peek", (parser,), peek))


def alt(*parsers: Parser[T]) -> Parser[T]:
    """Parse with the first of these that matches, as ``|`` does."""
    return Built(step(parsy.alt(*parsers)), Recipe("alt", parsers, alt))


def string_from(*strings: str, transform: Callable[[str], str] = _unchanged) -> Parser[str]:
    """Parse the longest of these texts that matches."""
    longest_first = sorted(strings, key=len, reverse=True)
    return alt(*[string(text, transform) for text in longest_first])


def from_enum(enum_cls: type[E], transform: Callable[[str], str] = _unchanged) -> Parser[E]:
    """Parse the value of a member of an enum, and give the member."""
    longest_first = sorted(enum_cls, key=lambda member: len(str(member.value)), reverse=True)
    return alt(*[string(str(each.value), transform).result(each) for each in longest_first])


class forward_declaration(Built[T]):
    """A parser that is given later, with `become`, so that a rule can use itself.

    >>> depth: forward_declaration[int] = forward_declaration()
    >>> depth.become((string("(") >> depth << string(")")).map(lambda n: n + 1) | success(0))
    >>> depth.parse("(())")
    2
    """

    def __init__(self) -> None:
        super().__init__(lambda text, index: self._step(text, index), Recipe("forward"))
        self._step: Step[T] = _not_yet_given

    def become(self, other: Parser[T]) -> None:
        """Say what this parser is."""
        self._step = step(other)
        self.recipe = Recipe("forward", (other,), _declared_as)


def _declared_as(parser: Parser[T]) -> Parser[T]:
    declaration: forward_declaration[T] = forward_declaration()
    declaration.become(parser)
    return declaration


def _not_yet_given(text: str, index: int) -> Never:
    raise RuntimeError("a forward_declaration was used before its become was called")
