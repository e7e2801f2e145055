"""`Built`, a `parsy.Parser` that remembers how it was made.

Parsing never looks at that `Recipe`. `replacing.py`, `writing.py`, `notation` and `tracing` are
walks over it.

Each method means what parsy's does, and a test holds the two against each other. parsy makes `map`,
`combine`, ``>>`` and ``<<`` of `bind`, which builds a new parser for every value, and we do each in
one step. There are two differences: `until` keeps the code of a failure, and repeating a parser
that matches nothing raises where parsy would go on for ever.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from inspect import signature
from math import inf
from typing import (
    TYPE_CHECKING,
    Generic,
    NamedTuple,
    Never,
    TypeAlias,
    TypeVar,
    TypeVarTuple,
    cast,
    overload,
)

from . import _parsy as parsy
from ._parsy import Parser, Result
from .internals import Label, Step, diagnostic_in, failure, matched, merged, step

T = TypeVar("T")
U = TypeVar("U")
T_co = TypeVar("T_co", covariant=True)
Fields = TypeVarTuple("Fields")

if TYPE_CHECKING:
    _TypedParser = Parser
else:

    class _TypedParser(Parser, Generic[T_co]):
        """parsy's class cannot be subscripted at run time, and this one can."""


# Each combinator takes other arguments, and only the dots can say that.
Combinator: TypeAlias = "Callable[..., Parser[object]]"  # type: ignore[explicit-any]

_NEVER_ENDS = (
    "a repeated parser matched no text at offset {}, so it would repeat for ever; "
    "make it take at least one character, as with + for * in a regex"
)


class Recipe(NamedTuple):
    """How a parser was made: by the combinator of this `name`, and of these `parts`.

    ``function(*parts)`` makes it again. With no function, the name is a method of the first part.
    """

    name: str
    parts: tuple[object, ...] = ()
    function: Combinator | None = None

    def make(self, parts: Sequence[object]) -> Parser[object]:
        """Make the same kind of parser of other parts."""
        if self.function:
            return self.function(*parts)
        method: Combinator = getattr(parts[0], self.name)
        return method(*parts[1:])


UNKNOWN_RECIPE = Recipe("")
"""The recipe of parsy's own parsers, and of those that are written as a function."""


class Sealed(NamedTuple):
    """A part of a recipe that can be shown, but in which nothing is replaced."""

    parser: Parser[object]


class Name(NamedTuple):
    """What ABNF and traces call a parser. `naming.py` gives these."""

    text: str
    # The rules of our own formats are documented, so a trace need not show their unnamed parts.
    is_documented: bool = False
    # These rules match one character, and ABNF uses their names for the sets in a pattern.
    alphabet: tuple[Parser[object], ...] = ()


def recipe_of(part: object) -> Recipe:
    """Tell how a parser was made."""
    return part.recipe if isinstance(part, Built) else UNKNOWN_RECIPE


def failed(result: Result[object]) -> Result[Never]:
    """Pass a failure on. It has no value, so the cast lets it fit a parser of any type."""
    return cast("Result[Never]", result)


class Built(_TypedParser[T_co]):
    """A parser with its recipe. Each of its methods gives another one."""

    def __init__(self, parse: Step[T_co], recipe: Recipe = UNKNOWN_RECIPE):
        super().__init__(parse)
        self.recipe = recipe
        self.name: Name | None = None

    def __repr__(self) -> str:
        # The import is here because it is slow, and parsing does not need it.
        from .notation import first_rule

        return first_rule(self)

    def map(self, map_function: Callable[[T_co], U]) -> Parser[U]:
        return Built(_mapped(self, map_function), Recipe("map", (self, map_function)))

    def result(self, value: U) -> Parser[U]:
        return Built(_mapped(self, lambda _: value), Recipe("result", (self, value)))

    def desc(self, description: str) -> Parser[T_co]:
        attempt = step(self)
        label = Label.of(description)
        expected = frozenset([label])

        def parse(text: str, index: int) -> Result[T_co]:
            result = attempt(text, index)
            return result if result.status else failure(index, expected)

        return Built(parse, Recipe("desc", (self, label)))

    def then(self, other: Parser[U]) -> Parser[U]:
        # The cast is needed because mypy cannot see that keep_first chooses the type.
        parse = cast("Step[U]", _both(self, other, keep_first=False))
        return Built(parse, Recipe("then", (self, other)))

    def skip(self, other: Parser[object]) -> Parser[T_co]:
        # The reason for the cast is the same.
        parse = cast("Step[T_co]", _both(self, other, keep_first=True))
        return Built(parse, Recipe("skip", (self, other)))

    def __or__(self, other: Parser[U]) -> Parser[T_co | U]:
        read_first = step(self)
        read_second = step(other)

        def parse(text: str, index: int) -> Result[T_co | U]:
            first = read_first(text, index)
            return first if first.status else merged(read_second(text, index), first)

        return Built(parse, Recipe("alt", (self, other), Built.__or__))

    @overload
    def optional(self, default: None = None) -> Parser[T_co | None]: ...
    @overload
    def optional(self, default: U) -> Parser[T_co | U]: ...
    def optional(self, default: object = None) -> Parser[object]:
        return Built(step(self | parsy.success(default)), Recipe("optional", (self, default)))

    def many(self) -> Parser[list[T_co]]:
        attempt = step(self)

        def parse(text: str, index: int) -> Result[list[T_co]]:
            values = []
            result = attempt(text, index)
            while result.status:
                if result.index == index:
                    raise RuntimeError(_NEVER_ENDS.format(index))
                values.append(result.value)
                index = result.index
                earlier = result
                result = attempt(text, index)
                if earlier.expected:
                    result = merged(result, earlier)
            return matched(index, values, after=result)

        return Built(parse, Recipe("many", (self,)))

    def at_least(self, n: int) -> Parser[list[T_co]]:
        return self.times(n, inf)

    def sep_by(self, sep: Parser[object], *, min: int = 0, max: float = inf) -> Parser[list[T_co]]:
        # parsy repeats ``sep >> self``, which must be one of ours to notice that it never ends.
        stock = Parser.sep_by(self, Built(step(sep)), min=min, max=max)

        def again(item: Parser[T], sep: Parser[object], min: int, max: float) -> Parser[list[T]]:
            return item.sep_by(sep, min=min, max=max)

        return Built(step(stock), Recipe("sep_by", (self, sep, min, max), again))

    def until(  # type: ignore[override]  # The stub has overloads for consume_other.
        self,
        other: Parser[object],
        min: int = 0,
        max: float = inf,
        consume_other: bool = False,
    ) -> Parser[list[object]]:
        item = _advancing(self, unless=other) if max == inf else self
        stock = Parser.until(item, other, min, max, consume_other)

        def parse(text: str, index: int) -> Result[list[object]]:
            result = stock(text, index)
            if result.status:
                return result
            # parsy forgets why neither parser matched, so we ask them again for a code.
            why = (other | self)(text, result.furthest)
            return failed(why) if not why.status and has_a_code(why) else result

        return Built(parse, Recipe("until", (self, other, min, max, consume_other)))


def _as_in_parsy(name: str) -> Combinator:
    """Make a method that lets parsy's own do the work, and remembers the recipe."""
    stock: Combinator = getattr(Parser, name)

    def method(self: Parser[object], *arguments: object, **options: object) -> Parser[object]:
        if options:
            # A recipe has its parts in order, however they were given.
            arguments = signature(stock).bind(self, *arguments, **options).args[1:]
        has_no_limit = name == "times" and inf in arguments
        parser = stock(_advancing(self) if has_no_limit else self, *arguments)
        return Built(step(parser), Recipe(name, (self, *arguments)))

    return method


_LEFT_TO_PARSY = "bind combine combine_dict concat mark should_fail tag times __add__"
for _name in _LEFT_TO_PARSY.split():
    setattr(Built, _name, _as_in_parsy(_name))


class Leaf(Built[T_co]):
    """A parser that has no parser inside it. `build` makes its step of what it should expect."""

    def __init__(self, build: Callable[[frozenset[str]], Step[T_co]], label: str, recipe: Recipe):
        super().__init__(build(frozenset([label])), recipe)
        self._build = build

    def desc(self, description: str) -> Parser[T_co]:
        label = Label.of(description)
        return Leaf(self._build, label, Recipe("desc", (self, label)))


class Literal(Built[T_co]):
    """A parser of one fixed text. Where its value is not wanted, it need not give a result."""

    def __init__(self, literal: str, value: T_co, label: str, recipe: Recipe) -> None:
        width = len(literal)
        expected = frozenset([label])

        def parse(text: str, index: int) -> Result[T_co]:
            if text[index : index + width] == literal:
                return matched(index + width, value)
            return failure(index, expected)

        super().__init__(parse, recipe)
        self._literal = literal
        self._value = value
        self._label = label

    def desc(self, description: str) -> Parser[T_co]:
        label = Label.of(description)
        return Literal(self._literal, self._value, label, Recipe("desc", (self, label)))

    def result(self, value: U) -> Parser[U]:
        return Literal(self._literal, value, self._label, Recipe("result", (self, value)))

    def then(self, other: Parser[U]) -> Parser[U]:
        literal, width = self._literal, len(self._literal)
        attempt = step(self)
        read_other = step(other)

        def parse(text: str, index: int) -> Result[U]:
            if text[index : index + width] == literal:
                return read_other(text, index + width)
            return failed(attempt(text, index))

        return Built(parse, Recipe("then", (self, other)))


class Seq(Built[list[object]], Generic[*Fields]):
    """Parsers in a row, as `seq` gives them. It knows the type of each, for `combine`."""

    def __init__(self, parsers: Sequence[Parser[object]]) -> None:
        self._steps = [step(parser) for parser in parsers]
        as_a_list = _in_a_row(self._steps, lambda *values: list(values))
        super().__init__(as_a_list, Recipe("seq", tuple(parsers), lambda *parts: Seq(parts)))

    def concat(self: Seq[*tuple[str, ...]]) -> Parser[str]:
        """Give a parser whose value is the texts of the parsers in the row, joined."""
        return Built(step(self.combine(lambda *texts: "".join(texts))), Recipe("concat", (self,)))

    # This is narrower than the stub's, so that mypy checks each argument.
    def combine(self, combine_fn: Callable[[*Fields], U]) -> Parser[U]:  # type: ignore[override]
        """Give a parser whose value is `combine_fn` of the values of the parsers in the row."""
        # The overloads of seq have tied each parser's type to an argument of combine_fn.
        build = cast("Callable[[*tuple[object, ...]], U]", combine_fn)
        return Built(_in_a_row(self._steps, build), Recipe("combine", (self, combine_fn)))


def has_a_code(result: Result[object]) -> bool:
    """Tell whether a failure has a code already, or a label that can give it one."""
    return bool(diagnostic_in(result.expected)) or any(map(Label.explains, result.expected))


def _mapped(parser: Parser[T], function: Callable[[T], U]) -> Step[U]:
    attempt = step(parser)

    def parse(text: str, index: int) -> Result[U]:
        result = attempt(text, index)
        if not result.status:
            return failed(result)
        value = function(result.value)
        return matched(result.index, value, after=result)

    return parse


def _in_a_row(steps: Sequence[Step[object]], build: Callable[[*tuple[object, ...]], U]) -> Step[U]:
    def parse(text: str, index: int) -> Result[U]:
        values = []
        # The furthest failure that a parser backed out of may be the one to report later.
        furthest = None
        for attempt in steps:
            result = attempt(text, index)
            if not result.status:
                return failed(merged(result, furthest))
            if result.expected:
                furthest = merged(result, furthest) if furthest else result
            values.append(result.value)
            index = result.index
        return matched(index, build(*values), furthest)

    return parse


def _both(first: Parser[object], second: Parser[object], keep_first: bool) -> Step[object]:
    read_first = step(first)
    read_second = step(second)

    def parse(text: str, index: int) -> Result[object]:
        left = read_first(text, index)
        if not left.status:
            return left
        right = read_second(text, left.index)
        if left.expected:
            right = merged(right, left)
        if keep_first and right.status:
            return matched(right.index, left.value, after=right)
        return right

    return parse


def _advancing(parser: Parser[T], unless: Parser[object] | None = None) -> Parser[T]:
    """Raise if a repeated parser matches no text, `unless` a parser ends the repetition there."""

    def parse(text: str, index: int) -> Result[T]:
        result = parser(text, index)
        is_stuck = result.status and result.index == index
        if is_stuck and not (unless and unless(text, index).status):
            raise RuntimeError(_NEVER_ENDS.format(index))
        return result

    return Parser(parse)
