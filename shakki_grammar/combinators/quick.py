"""The speed-ups. Nothing here changes what a grammar means, and a test holds it against parsy.

parsy builds `map`, `combine`, ``>>`` and ``<<`` from `bind`, which makes a new parser for every
value that it parses. `Quick` is a `parsy.Parser` that does each of them in one step instead.
Its one addition is that `until` keeps the code of a failure.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Generic, Never, TypeAlias, TypeVar, TypeVarTuple, cast, overload

from . import _parsy as parsy
from ._parsy import Parser, Result
from .expected import diagnostic_in

T = TypeVar("T")
U = TypeVar("U")
T_co = TypeVar("T_co", covariant=True)
Fields = TypeVarTuple("Fields")

if TYPE_CHECKING:
    _TypedParser = Parser
else:

    class _TypedParser(Parser, Generic[T_co]):
        """parsy's class cannot be subscripted at run time, and this one can."""


Step: TypeAlias = "Callable[[str, int], Result[T]]"
"""The function inside a parser: from a text and an index in it to a result."""

NOTHING: frozenset[str] = frozenset()
"""What a success expected instead. `Result.success` would make a new empty set each time."""


def step(parser: Parser[T]) -> Step[T]:
    """Give the function inside a parser. Calling it directly saves a call at every step."""
    if type(parser).__call__ is not Parser.__call__:
        return parser
    # A forward declaration has no function yet, so it is called as it is.
    return getattr(parser, "wrapped_fn", parser)


def failed(result: Result[object]) -> Result[Never]:
    """Pass a failure on. It has no value, so the cast lets it fit a parser of any type."""
    return cast("Result[Never]", result)


class Quick(_TypedParser[T_co]):
    """A parser whose common methods take one step each.

    A parser that is made only of this module's `string` and `char_from` is a *field*. A field
    matches one of a few fixed texts, and its `pattern` is a regular expression for them. So we can
    parse each text once and share its value. This needs immutable values, and choices that start
    with different characters, so fields are only for the library's own grammars.
    """

    def __init__(self, parse: Step[T_co], pattern: str | None = None):
        super().__init__(parse)
        self.pattern = pattern

    def map(self, map_function: Callable[[T_co], U]) -> Parser[U]:
        attempt = step(self)

        def parse(text: str, index: int) -> Result[U]:
            result = attempt(text, index)
            if not result.status:
                return failed(result)
            value = map_function(result.value)
            return Result(True, result.index, value, result.furthest, result.expected)

        return Quick(parse, self.pattern)

    def result(self, value: U) -> Parser[U]:
        return self.map(lambda _: value)

    def desc(self, description: str) -> Parser[T_co]:
        attempt = step(self)

        def parse(text: str, index: int) -> Result[T_co]:
            result = attempt(text, index)
            return result if result.status else Result.failure(index, description)

        return _whole_field(self, self.pattern, description) if self.pattern else Quick(parse)

    def then(self, other: Parser[U]) -> Parser[U]:
        # The cast is needed because mypy cannot see that keep_first chooses the type.
        return cast("Parser[U]", _both(self, other, keep_first=False))

    def skip(self, other: Parser[object]) -> Parser[T_co]:
        # The reason for the cast is the same.
        return cast("Parser[T_co]", _both(self, other, keep_first=True))

    def __or__(self, other: Parser[U]) -> Parser[T_co | U]:
        read_first = step(self)
        read_second = step(other)

        def parse(text: str, index: int) -> Result[T_co | U]:
            first = read_first(text, index)
            return first if first.status else read_second(text, index).aggregate(first)

        return Quick(parse, "|".join(_patterns_of([self, other])) or None)

    @overload
    def optional(self, default: None = None) -> Parser[T_co | None]: ...
    @overload
    def optional(self, default: U) -> Parser[T_co | U]: ...
    def optional(self, default: object = None) -> Parser[object]:
        pattern = f"(?:{self.pattern})?" if self.pattern else None
        return Quick(step(self | parsy.success(default)), pattern)

    def many(self) -> Parser[list[T_co]]:
        attempt = step(self)

        def parse(text: str, index: int) -> Result[list[T_co]]:
            values = []
            result = attempt(text, index)
            while result.status:
                values.append(result.value)
                index = result.index
                earlier = result if result.expected else None
                result = attempt(text, index).aggregate(earlier)
            return Result(True, index, values, result.furthest, result.expected)

        return _run_of_fields(self, self.pattern, parse) if self.pattern else Quick(parse)

    def until(  # type: ignore[override]  # The stub has overloads for consume_other.
        self,
        other: Parser[object],
        min: int = 0,
        max: float = float("inf"),
        consume_other: bool = False,
    ) -> Parser[list[object]]:
        stock = Parser.until(self, other, min, max, consume_other)

        def parse(text: str, index: int) -> Result[list[object]]:
            result = stock(text, index)
            if result.status:
                return result
            # parsy forgets why neither parser matched, so we ask them again for a code.
            why = (other | self)(text, result.furthest)
            return failed(why) if not why.status and diagnostic_in(why.expected) else result

        return Quick(parse)


def _stays_quick(name: str) -> Callable[[Parser[object]], Parser[object]]:
    def method(self: Parser[object], *arguments: object, **options: object) -> Parser[object]:
        return Quick(step(getattr(Parser, name)(self, *arguments, **options)))

    return method


# These work as parsy's do, but give a `Quick` so that the methods above still apply to the result.
for _name in "bind", "times", "mark", "should_fail", "__add__":
    setattr(Quick, _name, _stays_quick(_name))


class Leaf(Quick[T_co]):
    """A parser that has no parser inside it. `desc` just builds it again with another label."""

    def __init__(self, build: Callable[[str], Step[T_co]], label: str, pattern: str | None = None):
        super().__init__(build(label), pattern)
        self._build = build

    def desc(self, description: str) -> Parser[T_co]:
        return Leaf(self._build, description, self.pattern)


class Seq(Quick[list[object]], Generic[*Fields]):
    """Parsers in a row, as `seq` gives them. It knows the type of each, for `combine`."""

    def __init__(self, parsers: Sequence[Parser[object]]) -> None:
        self._steps = [step(parser) for parser in parsers]
        self.pattern = "".join(f"(?:{pattern})" for pattern in _patterns_of(parsers)) or None
        as_a_list = self.combine(lambda *values: list(values))
        super().__init__(step(as_a_list), self.pattern)

    def concat(self: Seq[*tuple[str, ...]]) -> Parser[str]:
        """Give a parser whose value is the texts of the parsers in the row, joined."""
        return self.combine(lambda *texts: "".join(texts))

    # This is narrower than the stub's, so that mypy checks each argument.
    def combine(self, combine_fn: Callable[[*Fields], U]) -> Parser[U]:  # type: ignore[override]
        """Give a parser whose value is `combine_fn` of the values of the parsers in the row."""
        steps = self._steps
        # The overloads of seq have tied each parser's type to an argument of combine_fn.
        build = cast("Callable[[*tuple[object, ...]], U]", combine_fn)

        def parse(text: str, index: int) -> Result[U]:
            values = []
            # The furthest failure that a parser backed out of may be the one to report later.
            furthest = None
            for attempt in steps:
                result = attempt(text, index)
                if not result.status:
                    return failed(result.aggregate(furthest))
                if result.expected:
                    furthest = result.aggregate(furthest)
                values.append(result.value)
                index = result.index
            if furthest:
                return Result(True, index, build(*values), furthest.furthest, furthest.expected)
            return Result(True, index, build(*values), -1, NOTHING)

        return Quick(parse, self.pattern)


def _patterns_of(parsers: Sequence[Parser[object]]) -> list[str]:
    """Give the pattern of each parser if all of them are fields, and otherwise none."""
    patterns = [each.pattern for each in parsers if isinstance(each, Quick) and each.pattern]
    return patterns if len(patterns) == len(parsers) else []


def _both(first: Parser[object], second: Parser[object], keep_first: bool) -> Parser[object]:
    read_first = step(first)
    read_second = step(second)

    def parse(text: str, index: int) -> Result[object]:
        left = read_first(text, index)
        if not left.status:
            return left
        right = read_second(text, left.index)
        if left.expected:
            right = right.aggregate(left)
        if keep_first and right.status:
            return Result(True, right.index, left.value, right.furthest, right.expected)
        return right

    return Quick(parse)


def _whole_field(field: Parser[T], pattern: str, description: str) -> Parser[T]:
    """Do ``field.desc(description)`` in one step, however many parsers the field is made of."""
    match = re.compile(pattern).match
    value_of = cache(field.parse)

    def parse(text: str, index: int) -> Result[T]:
        found = match(text, index)
        if found:
            return Result(True, found.end(), value_of(found[0]), -1, NOTHING)
        return Result.failure(index, description)

    return Quick(parse, pattern)


def _run_of_fields(field: Parser[T], pattern: str, one_by_one: Step[list[T]]) -> Parser[list[T]]:
    """Do ``field.many()`` in one step, where the run goes on to the end of the text."""
    find_all = re.compile(pattern).findall
    value_of = cache(field.parse)
    at_the_end = field("", 0).expected

    def parse(text: str, index: int) -> Result[list[T]]:
        found = find_all(text, index)
        if "".join(found) != text[index:]:
            return one_by_one(text, index)
        return Result(True, len(text), list(map(value_of, found)), len(text), at_the_end)

    return Quick(parse)


def remembering(parser: Parser[T]) -> Parser[T]:
    """Remember the results for the latest short texts. The values must be immutable."""
    attempt = step(parser)
    recall = lru_cache(maxsize=4096)(attempt)
    return Quick(lambda text, index: (recall if len(text) < 100 else attempt)(text, index))


def string(expected: str) -> Parser[str]:
    """Give parsy's `string` as a field."""
    width = len(expected)

    def build(label: str) -> Step[str]:
        def parse(text: str, index: int) -> Result[str]:
            if text[index : index + width] == expected:
                return Result(True, index + width, expected, -1, NOTHING)
            return Result.failure(index, label)

        return parse

    return Leaf(build, expected, re.escape(expected))


def char_from(characters: str) -> Parser[str]:
    """Give parsy's `char_from` as a field."""
    return Quick(step(parsy.char_from(characters)), f"[{re.escape(characters)}]")


def regex(pattern: str) -> Parser[str]:
    """Give parsy's `regex` with the quick methods."""
    match = re.compile(pattern).match

    def build(label: str) -> Step[str]:
        def parse(text: str, index: int) -> Result[str]:
            found = match(text, index)
            if found:
                return Result(True, found.end(), found[0], -1, NOTHING)
            return Result.failure(index, label)

        return parse

    return Leaf(build, pattern)
