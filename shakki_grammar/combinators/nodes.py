"""One class for each combinator. A node is a `parsy.Parser` whose fields say how it was built.

A node only parses. Writing, ABNF and tracing are each one `match` over `AnyNode`, which is at the
end of this file. No node holds a closure, so a parser can be pickled if its own functions can.

Each combinator that parsy also has means what parsy's does, and a test compares the two. There are
three differences: `until` keeps the code of a failure, repeating a parser that matches nothing
raises where parsy would never stop, and recursion has a limit.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product
from math import inf, prod
from typing import (
    TYPE_CHECKING,
    Any,
    Generic,
    Never,
    TypeAlias,
    TypeVar,
    TypeVarTuple,
    cast,
    dataclass_transform,
    overload,
)

from ..diagnostics import Diagnostic, Span, counted
from . import _parsy as parsy
from ._parsy import Parser, Result
from .results import (
    BAD_DATA,
    MAX_NESTING,
    TOO_DEEP,
    Explain,
    Label,
    blame,
    blame_on,
    diagnostic_of,
    explained,
    failed,
    failure,
    failure_of,
    is_coded,
    kept_within,
    labels_in,
    matched,
    merged,
    mismatch,
    mismatch_in,
    parse_all,
    span_to_mark,
)

T = TypeVar("T")
U = TypeVar("U")
T_co = TypeVar("T_co", covariant=True)
Fields = TypeVarTuple("Fields")

# A node's function gets values whose types the node has forgotten. Its constructor checked them.
Function: TypeAlias = Callable[..., T]  # type: ignore[explicit-any]

# A node takes over the result of the one inside it, whatever the type of that one's value.
Inner: TypeAlias = "Node[Any]"  # type: ignore[explicit-any]

Change: TypeAlias = "Callable[[Node[object]], Node[object]]"

if TYPE_CHECKING:
    _TypedParser = Parser
else:

    class _TypedParser(Parser, Generic[T_co]):
        """parsy's class cannot be subscripted at run time, and this one can."""


@dataclass_transform(eq_default=False, frozen_default=True)
def node_class(cls: type[T]) -> type[T]:
    """Make a dataclass that is frozen for mypy. To freeze it at run time would slow every start."""
    return dataclass(eq=False, repr=False)(cls)


class Node(_TypedParser[T_co]):
    """The base of all nodes. It has parsy's methods, and each of those returns another node."""

    def match(self, text: str, index: int) -> Result[T_co]:
        """Parse `text` from `index` on. The result is a new one, which the caller may change."""
        raise NotImplementedError

    def map_children(self, change: Change) -> Node[object]:
        """Return the same kind of node, with `change` applied to each node directly inside it."""
        return self

    def __call__(self, stream: str, index: int) -> Result[T_co]:
        return self.match(stream, index)

    def __repr__(self) -> str:
        # The ABNF is a walk over these classes, so it cannot be imported before they exist.
        from .notation import first_rule

        return first_rule(self)

    def __reduce__(self) -> tuple[object, ...]:
        # Only the fields are pickled, and whatever a node derives from those is made again.
        fields: tuple[str, ...] = getattr(self, "__match_args__", ())
        return type(self), tuple([getattr(self, name) for name in fields])

    def map(self, map_function: Callable[[T_co], U]) -> Parser[U]:
        return Map(self, map_function)

    def combine(self, combine_fn: Function[U]) -> Parser[U]:
        return Combine(self, combine_fn)

    def combine_dict(self, combine_fn: Function[U]) -> Parser[U]:
        return CombineDict(self, combine_fn)

    def result(self, value: U) -> Parser[U]:
        return Constant(self, value)

    def concat(self) -> Parser[str]:
        return Map(self, concatenate)

    def tag(self, name: str) -> Parser[tuple[str, T_co]]:
        return Map(self, partial(with_tag, name))

    def mark(self) -> Parser[tuple[tuple[int, int], T_co, tuple[int, int]]]:
        return Located(self, with_positions)

    def desc(self, description: str) -> Parser[T_co]:
        return Described(self, description, is_a_name=True)

    def then(self, other: Parser[U]) -> Parser[U]:
        return Then(self, as_node(other))

    def skip(self, other: Parser[object]) -> Parser[T_co]:
        return Skip(self, as_node(other))

    def bind(self, bind_fn: Callable[[T_co], Parser[U]]) -> Parser[U]:
        return Bind(self, bind_fn)

    def should_fail(self, description: str) -> Parser[object]:
        return ShouldFail(self, description)

    @overload
    def optional(self, default: None = None) -> Parser[T_co | None]: ...
    @overload
    def optional(self, default: U) -> Parser[T_co | U]: ...
    def optional(self, default: object = None) -> Parser[object]:
        return Optional(self, default)

    def times(self, min: int, max: float | None = None) -> Parser[list[T_co]]:
        # parsy makes `many`, `at_most` and ``*`` of this.
        return Repetition(self, min, min if max is None else max)

    def at_least(self, n: int) -> Parser[list[T_co]]:
        return self.times(n, inf)

    def sep_by(self, sep: Parser[object], *, min: int = 0, max: float = inf) -> Parser[list[T_co]]:
        return Repetition(self, min, max, as_node(sep))

    def until(  # type: ignore[override]  # The stub has overloads for consume_other.
        self, other: Parser[object], min: int = 0, max: float = inf, consume_other: bool = False
    ) -> Parser[list[object]]:
        return Until(self, as_node(other), min, max, consume_other)

    def __add__(self, other: Parser[object]) -> Parser[object]:  # type: ignore[override]  # as above
        return Combine(Seq((self, as_node(other))), operator.add)

    def __or__(self, other: Parser[U]) -> Parser[T_co | U]:
        return Alt.of([self, other])


def as_node(parser: Parser[T]) -> Node[T]:
    """Return a parser as a node, even if it is one of parsy's own."""
    if isinstance(parser, Node):
        return parser
    if isinstance(parser, parsy.forward_declaration):
        # It may yet become a node, which the walks should then see.
        declaration: forward_declaration[T] = forward_declaration()
        declaration.become(parser)
        return declaration
    if not callable(parser):
        raise TypeError(f"expected a parser, not {parser!r}")
    return Opaque(parser)


def concatenate(texts: Iterable[str]) -> str:
    """Join texts, as `concat` does."""
    return "".join(texts)


def with_tag(name: str, value: T) -> tuple[str, T]:
    """Return the value of `tag`."""
    return name, value


def is_dropped(name: object) -> bool:
    """Tell whether `combine_dict` drops the value of this name."""
    return name is None or str(name).startswith("_")


def with_positions(
    value: T, text: str, start: int, end: int
) -> tuple[tuple[int, int], T, tuple[int, int]]:
    """Return the value of `mark`."""
    return parsy.line_info_at(text, start), value, parsy.line_info_at(text, end)


def start_offset(value: None, text: str, start: int, end: int) -> int:
    """Return the value of `index`."""
    return start


def line_and_column(value: None, text: str, start: int, end: int) -> tuple[int, int]:
    """Return the value of `line_info`."""
    return parsy.line_info_at(text, start)


# Nodes with no other node inside them.


class Leaf(Node[T_co]):
    """The base of the nodes that read a field in one step, and so fail at their own start."""

    def describe(self) -> str:
        """Say what the node expects."""
        raise NotImplementedError

    @cached_property
    def expected(self) -> frozenset[str]:
        """What a failure says was expected."""
        return frozenset([self.describe()])


@node_class
class Literal(Leaf[str]):
    """One fixed text. With `transform`, both sides go through that function first."""

    text: str
    transform: Callable[[str], str] | None = None

    def match(self, text: str, index: int) -> Result[str]:
        end = index + len(self.text)
        found = text[index:end]
        if found == self.text:
            return matched(end, self.text)
        if self.transform and self.transform(found) == self.transform(self.text):
            return matched(end, self.text)
        return failure(index, self.expected)

    def describe(self) -> str:
        return self.text


@node_class
class Pattern(Leaf[object]):
    """A match of a regular expression. The value is its text, or that of the `groups`."""

    pattern: re.Pattern[str]
    groups: tuple[int | str, ...] = ()

    def match(self, text: str, index: int) -> Result[object]:
        found = self.pattern.match(text, index)
        if found is None:
            return failure(index, self.expected)
        return matched(found.end(), found.group(*self.groups) if self.groups else found[0])

    def describe(self) -> str:
        return self.pattern.pattern


@node_class
class CharFrom(Node[str]):
    """One of some characters, or with `None`, any character."""

    characters: str | None

    def match(self, text: str, index: int) -> Result[str]:
        if index < len(text) and (self.characters is None or text[index] in self.characters):
            return matched(index + 1, text[index])
        expected = "any character" if self.characters is None else f"[{self.characters}]"
        return Result.failure(index, expected)


# Most numbers are small, and looking one up is quicker than converting it.
_SMALL_NUMBERS = {f"{number:0{width}}": number for number in range(100) for width in (1, 2)}


@node_class
class Digits(Leaf[int]):
    """A number from `low` to `high`, in exactly `width` ASCII digits."""

    width: int
    low: int
    high: int
    description: str

    def match(self, text: str, index: int) -> Result[int]:
        end = index + self.width
        field = text[index:end]
        number = _SMALL_NUMBERS.get(field)
        if number is None and field.isascii() and field.isdigit():
            number = int(field)
        if number is not None and end <= len(text) and self.low <= number <= self.high:
            return matched(end, number)
        return failure(index, self.expected)

    def describe(self) -> str:
        return self.description


@node_class
class OneOf(Node[T]):
    """A key of a table whose keys all have `width` characters. The value is the key's."""

    table: Mapping[str, T]
    width: int
    description: str

    def match(self, text: str, index: int) -> Result[T]:
        key = text[index : index + self.width]
        if key in self.table:
            return matched(index + self.width, self.table[key])
        return Result.failure(index, self.description)


class Rest(Node[str]):
    """All the text that is left."""

    def __init__(self) -> None:
        pass

    def match(self, text: str, index: int) -> Result[str]:
        return matched(len(text), text[index:])


class Eof(Node[None]):
    """The end of the text."""

    def __init__(self) -> None:
        pass

    def match(self, text: str, index: int) -> Result[None]:
        return matched(index, None) if index >= len(text) else Result.failure(index, "EOF")


@node_class
class Success(Node[T]):
    """No text, with a value."""

    value: T

    def match(self, text: str, index: int) -> Result[T]:
        return matched(index, self.value)


@node_class
class Fail(Node[Never]):
    """A parser that always fails."""

    expected: str

    def match(self, text: str, index: int) -> Result[Never]:
        return Result.failure(index, self.expected)


@node_class
class Opaque(Node[T]):
    """One of parsy's own parsers, or one that is written as a function. No walk sees into it."""

    parser: Callable[[str, int], Result[T]]

    def match(self, text: str, index: int) -> Result[T]:
        try:
            result = self.parser(text, index)
        except BAD_DATA as error:
            blame_on(error, text, index)
            raise
        # The parser may keep its result, as a cache does, so other nodes get a copy to change.
        if not result.status:
            return failure(result.furthest, result.expected)
        return matched(result.index, result.value, result)


# Nodes that accept the text of one other node, and change its value or its failure.


@node_class
class Wrapper(Node[T_co]):
    """The base of the nodes that have the syntax of their `inner` node."""

    inner: Inner

    def map_children(self, change: Change) -> Node[object]:
        return replace(self, inner=change(self.inner))


@node_class
class Map(Wrapper[T]):
    """The value is ``function(value)``."""

    function: Function[T]

    def match(self, text: str, index: int) -> Result[T]:
        result = self.inner.match(text, index)
        if result.status:
            try:
                result.value = self.function(result.value)
            except BAD_DATA as error:
                blame(error, text, index, result.index, result.value)
                raise
        return result


@node_class
class Combine(Wrapper[T]):
    """The value is ``function(*values)``."""

    function: Function[T]

    def match(self, text: str, index: int) -> Result[T]:
        result = self.inner.match(text, index)
        if result.status:
            try:
                result.value = self.function(*result.value)
            except BAD_DATA as error:
                blame(error, text, index, result.index)
                raise
        return result


@node_class
class CombineDict(Wrapper[T]):
    """The value is ``function(**values)``, without the names that start with _ or are `None`."""

    function: Function[T]

    def match(self, text: str, index: int) -> Result[T]:
        result = self.inner.match(text, index)
        if result.status:
            values = dict(result.value)
            names = [name for name in values if not is_dropped(name)]
            try:
                result.value = self.function(**{name: values[name] for name in names})
            except BAD_DATA as error:
                blame(error, text, index, result.index)
                raise
        return result


@node_class
class Constant(Wrapper[T]):
    """The value is always the same one, as from `result`."""

    value: T

    def match(self, text: str, index: int) -> Result[T]:
        result = self.inner.match(text, index)
        if result.status:
            result.value = self.value
        return result


@node_class
class Located(Wrapper[T]):
    """The value is ``function(value, text, start, end)``."""

    function: Function[T]

    def match(self, text: str, index: int) -> Result[T]:
        result = self.inner.match(text, index)
        if result.status:
            try:
                result.value = self.function(result.value, text, index, result.index)
            except BAD_DATA as error:
                blame(error, text, index, result.index)
                raise
        return result


@node_class
class Checked(Wrapper[T]):
    """``check(value, text, start, end)`` returns the value, or the diagnostic to fail with."""

    inner: Node[T]
    check: Callable[[T, str, int, int], T | Diagnostic]

    def match(self, text: str, index: int) -> Result[T]:
        result = self.inner.match(text, index)
        if not result.status:
            return result
        value = self.check(result.value, text, index, result.index)
        if isinstance(value, Diagnostic):
            return failure_of(value, value.span.start)
        result.value = value
        return result


@node_class
class Validated(Wrapper[T]):
    """A value that does not pass the `predicate` fails, and all its text is blamed."""

    inner: Node[T]
    predicate: Function[object]
    expected: str

    def match(self, text: str, index: int) -> Result[T]:
        result = self.inner.match(text, index)
        try:
            if not result.status or self.predicate(result.value):
                return result
        except BAD_DATA as error:
            blame(error, text, index, result.index, result.value)
            raise
        refusal = mismatch(self.expected, span_to_mark(text, index, result.index))
        # If the inner node failed beyond its text, as at a list's bad item, that is the cause.
        return merged(refusal, result) if result.furthest > result.index else refusal


@node_class
class Described(Wrapper[T]):
    """Any failure is at the node's start, and says that the `description` was expected there.

    A user's `desc` is also the node's name in ABNF and in traces.
    """

    inner: Node[T]
    description: str
    is_a_name: bool = False
    explain: Explain | None = None

    def __post_init__(self) -> None:
        if isinstance(self.inner, Leaf):
            # A copy of the leaf that expects what we do does the same in one call fewer.
            leaf = copy(self.inner)
            leaf.expected = self.expected
            object.__setattr__(self, "match", leaf.match)

    def match(self, text: str, index: int) -> Result[T]:
        result = self.inner.match(text, index)
        return result if result.status else failure(index, self.expected)

    @cached_property
    def expected(self) -> frozenset[str]:
        """A set of the description alone, which is a `Label` if it can explain itself."""
        if self.explain is None:
            return frozenset([self.description])
        label = Label(self.description)
        label.parser = self.inner
        label.explain = self.explain
        return frozenset([label])


@node_class
class Coded(Wrapper[T]):
    """A failure that has no code yet gets one from ``explain(inner, failure, text, start)``."""

    inner: Node[T]
    explain: Callable[[Parser[object], Result[object], str, int], Result[Never]]

    def match(self, text: str, index: int) -> Result[T]:
        try:
            result = self.inner.match(text, index)
        except BAD_DATA as error:
            note = blame_on(error, text, index)
            if not is_coded(note.failure):
                note.failure = self.explain(self.inner, note.failure, text, index)
            raise
        # A success may have backtracked from a bad item, which is then likely to be reported.
        has_a_failure = not result.status or result.furthest > result.index
        if has_a_failure and not is_coded(result):
            coded = self.explain(self.inner, result, text, index)
            result.furthest = coded.furthest
            result.expected = coded.expected
        return result


@node_class
class Rule(Wrapper[T]):
    """A node with a name, by which it is overridden, printed and traced."""

    inner: Node[T]
    name: str
    # The rules of our own formats are documented, so a trace need not show their unnamed parts.
    is_documented: bool = False
    # A finished grammar may be used inside another, whose overrides must then leave it alone.
    is_final: bool = False
    # A rule that has a dialect's letters keeps them when it is used in another dialect.
    has_dialect: bool = False
    # These rules match one character, and ABNF uses their names for the sets in a pattern.
    alphabet: tuple[Node[object], ...] = ()

    def __post_init__(self) -> None:
        # A name does nothing while we parse, so we save the call.
        object.__setattr__(self, "match", self.inner.match)


@node_class
class Tabled(Wrapper[list[T]]):
    """``item.many()``, made quicker by looking each item up in a table of its earlier values.

    There is a table only if the item has few texts, and a run of them can be split without parsing.
    Each function in the item must be among the `pure` ones, which return the same immutable value
    for the same arguments. A function that an override brings along is not.
    """

    inner: Repetition[T]
    pure: tuple[object, ...]

    def match(self, text: str, index: int) -> Result[list[T]]:
        table = self.table
        if table is None:
            return self.inner.match(text, index)
        texts = table.splitter.findall(text, index)
        try:
            values = list(map(table.values.__getitem__, texts))
        except KeyError:
            # A text is new, or the run stops at it. The item itself says which, and why. The table
            # grows in this way because filling it at once would slow down every start.
            result = self.inner.match(text, index)
            table.values.update(zip(texts, result.value, strict=False))
            return result
        result = matched(len(text), values)
        result.furthest = len(text)
        result.expected = table.expected
        return result

    @cached_property
    def table(self) -> _Table[T] | None:
        """The table, if the item can have one."""
        texts = _every_text(self.inner.item, self.pure)
        if not texts or "" in texts:
            return None
        # We split after each character that ends a text. If one of those were also inside a text,
        # a text could be the prefix of another, and we might split in the wrong place.
        endings = {text[-1] for text in texts}
        if not endings.isdisjoint("".join([text[:-1] for text in texts])):
            return None
        ending = re.escape("".join(sorted(endings)))
        splitter = re.compile(f"[^{ending}]*+[{ending}]|[^{ending}]++")
        return _Table(splitter, self.inner.item.match("", 0).expected)


class _Table(Generic[T]):
    def __init__(self, splitter: re.Pattern[str], expected: frozenset[str]) -> None:
        self.splitter = splitter
        self.expected = expected  # what the item expects at the end of the text
        self.values: dict[str, T] = {}


_MOST_TEXTS = 2000


def _every_text(node: Node[object], pure: tuple[object, ...]) -> list[str] | None:
    """List all that a node may match, if that is little and the text around it does not matter."""
    match node:
        case Literal(text, None):
            return [text]
        case CharFrom(str(characters)):
            return list(characters)
        case OneOf(table):
            return list(table)
        case Map(inner, function) | Combine(inner, function) if function in pure:
            return _every_text(inner, pure)
        case Constant() | Described() | Coded() | Rule():
            return _every_text(node.inner, pure)
        case Optional(item):
            return _every_text(Alt((item, Literal(""))), pure)
        case Then(first, second) | Skip(first, second):
            return _every_text(Seq((first, second)), pure)
        case Alt(parts) | Seq(parts):
            lists = [texts for part in parts if (texts := _every_text(part, pure))]
            if len(lists) < len(parts):
                return None
            if isinstance(node, Alt):
                return [text for texts in lists for text in texts]
            if prod(map(len, lists)) <= _MOST_TEXTS:
                return list(map("".join, product(*lists)))
    return None


# Nodes that put other nodes together.


@node_class
class Seq(Node[list[object]], Generic[*Fields]):
    """Parsers in a row, as from `seq`. It knows the type of each, for `combine`."""

    items: tuple[Node[object], ...]

    def match(self, text: str, index: int) -> Result[list[object]]:
        """Parse each item in turn, and return a list of their values."""
        values = []
        # The furthest failure that an item backtracked from may be the one to report later.
        furthest = None
        for item in self.items:
            result = item.match(text, index)
            if not result.status:
                return failed(merged(result, furthest))
            if result.expected:
                furthest = merged(result, furthest)
            values.append(result.value)
            index = result.index
        return matched(index, values, furthest)

    def map_children(self, change: Change) -> Node[object]:
        """Return a row of the changed items."""
        return Seq(tuple(map(change, self.items)))

    # This is narrower than the stub's, so that mypy checks each argument.
    def combine(self, combine_fn: Callable[[*Fields], U]) -> Parser[U]:  # type: ignore[override]
        """Return a parser whose value is `combine_fn` of the values of the items."""
        return Combine(self, combine_fn)

    def concat(self: Seq[*tuple[str, ...]]) -> Parser[str]:
        """Return a parser whose value is the texts of the items, joined."""
        return Map(self, concatenate)


@node_class
class Then(Node[T]):
    """``dropped >> kept``."""

    dropped: Node[object]
    kept: Node[T]

    def match(self, text: str, index: int) -> Result[T]:
        dropped = self.dropped
        # Most often this drops a separator, which needs no result of its own.
        if type(dropped) is Literal and text[index : index + len(dropped.text)] == dropped.text:
            return self.kept.match(text, index + len(dropped.text))
        first = dropped.match(text, index)
        if not first.status:
            return failed(first)
        second = self.kept.match(text, first.index)
        return merged(second, first) if first.expected else second

    def map_children(self, change: Change) -> Node[object]:
        return Then(change(self.dropped), change(self.kept))


@node_class
class Skip(Node[T]):
    """``kept << dropped``."""

    kept: Node[T]
    dropped: Inner

    def match(self, text: str, index: int) -> Result[T]:
        first = self.kept.match(text, index)
        if not first.status:
            return first
        second = merged(self.dropped.match(text, first.index), first)
        if second.status:
            second.value = first.value
        return second

    def map_children(self, change: Change) -> Node[object]:
        return Skip(change(self.kept), change(self.dropped))


@node_class
class Alt(Node[T_co]):
    """The first of the `options` that matches."""

    options: tuple[Node[T_co], ...]

    @staticmethod
    def of(parsers: Iterable[Parser[T]]) -> Alt[T]:
        """Return one choice for ``a | b | c``, which Python groups as ``(a | b) | c``."""
        options: list[Node[T]] = []
        for node in map(as_node, parsers):
            options += node.options if isinstance(node, Alt) else [node]
        return Alt(tuple(options))

    def match(self, text: str, index: int) -> Result[T_co]:
        result = None
        for option in self.options:
            result = merged(option.match(text, index), result)
            if result.status:
                break
        return result or Result.failure(index, "<empty alt>")

    def map_children(self, change: Change) -> Node[object]:
        return Alt(tuple(map(change, self.options)))


@node_class
class Optional(Node[object]):
    """An item, or else no text and the `default`."""

    item: Node[object]
    default: object

    def match(self, text: str, index: int) -> Result[object]:
        result = self.item.match(text, index)
        return result if result.status else matched(index, self.default, after=result)

    def map_children(self, change: Change) -> Node[object]:
        return replace(self, item=change(self.item))


@node_class
class Repetition(Node[list[T]]):
    """From `least` to `most` items, which may have a `separator` between them."""

    item: Node[T]
    least: int
    most: float
    separator: Node[object] | None = None

    def match(self, text: str, index: int) -> Result[list[T]]:
        later_item = self.item if self.separator is None else Then(self.separator, self.item)
        item = self.item
        values: list[T] = []
        result = None
        while len(values) < self.most:
            result = merged(item.match(text, index), result)
            if not result.status:
                if len(values) < self.least:
                    return failed(result)
                break
            if result.index == index and item is later_item and self.most == inf:
                raise _never_ends(index)
            values.append(result.value)
            index = result.index
            item = later_item
        return matched(index, values, after=result)

    def map_children(self, change: Change) -> Node[object]:
        item = change(self.item)
        return Repetition(item, self.least, self.most, self.separator and change(self.separator))


@node_class
class Until(Node[list[object]]):
    """From `least` to `most` items, up to an `ending`."""

    item: Node[object]
    ending: Node[object]
    least: int
    most: float
    takes_ending: bool

    def match(self, text: str, index: int) -> Result[list[object]]:
        item = Parser(self._advancing_item)
        result = item.until(self.ending, self.least, self.most, self.takes_ending)(text, index)
        if result.status:
            return result
        # parsy forgets why neither parser matched, so we ask them again for a code.
        why = (self.ending | self.item)(text, result.furthest)
        knows_the_cause = is_coded(why) or labels_in(why.expected) or mismatch_in(why)
        return failed(why) if not why.status and knows_the_cause else result

    def _advancing_item(self, text: str, index: int) -> Result[object]:
        result = self.item.match(text, index)
        is_stuck = result.status and result.index == index and self.most == inf
        if is_stuck and not self.ending.match(text, index).status:
            raise _never_ends(index)
        return result

    def map_children(self, change: Change) -> Node[object]:
        return replace(self, item=change(self.item), ending=change(self.ending))


def _never_ends(index: int) -> RuntimeError:
    return RuntimeError(
        f"a repeated parser matched no text at offset {index}, so it would repeat for ever; "
        "make it take at least one character, as with + for * in a regex"
    )


@node_class
class Peek(Node[T]):
    """The value of what comes next, whose text is left for the next parser."""

    ahead: Node[T]

    def match(self, text: str, index: int) -> Result[T]:
        result = self.ahead.match(text, index)
        return matched(index, result.value) if result.status else result

    def map_children(self, change: Change) -> Node[object]:
        return Peek(change(self.ahead))


@node_class
class ShouldFail(Node[object]):
    """No text, at a place where `ahead` does not match."""

    ahead: Node[object]
    description: str

    def match(self, text: str, index: int) -> Result[object]:
        result = self.ahead.match(text, index)
        return Result.failure(index, self.description) if result.status else matched(index, result)

    def map_children(self, change: Change) -> Node[object]:
        return replace(self, ahead=change(self.ahead))


@node_class
class Bind(Node[T]):
    """A node, and then the parser that a function chooses by its value."""

    first: Node[object]
    choose: Function[Parser[T]]

    def match(self, text: str, index: int) -> Result[T]:
        first = self.first.match(text, index)
        if not first.status:
            return failed(first)
        try:
            second = as_node(self.choose(first.value))
        except BAD_DATA as error:
            blame(error, text, index, first.index, first.value)
            raise
        return merged(second.match(text, first.index), first)

    def map_children(self, change: Change) -> Node[object]:
        return replace(self, first=change(self.first))


@node_class
class Switch(Node[T]):
    """A key, and then the case for that key, or else the `default`."""

    key: Node[object]
    cases: Mapping[object, Node[T]]
    default: Node[T]

    def match(self, text: str, index: int) -> Result[T]:
        key = self.key.match(text, index)
        if not key.status:
            return failed(key)
        case = self.cases.get(key.value, self.default)
        result = case.match(text, key.index)
        return merged(result, key) if key.expected else result

    def map_children(self, change: Change) -> Node[object]:
        key = change(self.key)
        cases = {value: change(case) for value, case in self.cases.items()}
        return Switch(key, cases, change(self.default))


@node_class
class LengthPrefixed(Node[object]):
    """A size, and then exactly that many characters of `body`.

    With `recover`, a body that fails has its diagnostic as the value, with that code by default.
    """

    size: Node[int]
    body: Node[object]
    recover: str | None = None

    def match(self, text: str, index: int) -> Result[object]:
        size = self.size.match(text, index)
        if not size.status:
            return size
        start = size.index
        end = start + size.value
        if end < start:
            return mismatch("a size of 0 or more", Span(index, start))
        if end > len(text):
            expected = f"{counted(size.value, 'character')} of data"
            return mismatch(expected, Span(start, len(text)), found=str(len(text) - start))

        data = text[start:end]
        body = parse_all(self.body.match, data)
        if body.status:
            return matched(end, body.value)
        # The body counted its offsets from the start of its own data.
        if self.recover is None:
            body = explained(body, data, self.body)
            if end < len(text):
                body = kept_within(body, data)
            return failure(start + body.furthest, body.expected)
        error = diagnostic_of(body, data, self.recover, self.body)
        return matched(end, replace(error, span=error.span.shifted(start)))

    def map_children(self, change: Change) -> Node[object]:
        # A change keeps the type of a node's value.
        size = cast("Node[int]", change(self.size))
        return LengthPrefixed(size, change(self.body), self.recover)


# An item may take no text, and a huge count would then fill the memory.
_MOST_ITEMS = 1_000_000


@node_class
class Counted(Node[list[T]]):
    """A count, and then exactly that many items."""

    count: Node[int]
    item: Node[T]

    def match(self, text: str, index: int) -> Result[list[T]]:
        count = self.count.match(text, index)
        if not count.status:
            return failed(count)
        if not 0 <= count.value <= _MOST_ITEMS:
            return mismatch(f"a count from 0 to {_MOST_ITEMS:,}", Span(index, count.index))

        items = merged(Repetition(self.item, 0, count.value).match(text, count.index), count)
        if len(items.value) == count.value:
            return items
        if items.index < len(text):
            return failure(items.furthest, items.expected)
        found = str(len(items.value))
        return mismatch(counted(count.value, "item"), Span(index, len(text)), found=found)

    def map_children(self, change: Change) -> Node[object]:
        # A change keeps the type of a node's value.
        count = cast("Node[int]", change(self.count))
        return Counted(count, change(self.item))


@node_class
class Remark(Node[T]):
    """An item with a comment in its ABNF. ``{}`` in the `words` stands for the `subject`."""

    item: Node[T]
    words: str
    subject: Node[object]

    def match(self, text: str, index: int) -> Result[T]:
        return self.item.match(text, index)

    def map_children(self, change: Change) -> Node[object]:
        return Remark(change(self.item), self.words, self.subject)


# These are the forward declarations that are parsing now, each with its offset and its text.
_under_way: ContextVar[tuple[tuple[object, int, str], ...]] = ContextVar("under_way", default=())


class forward_declaration(Node[T]):
    """A parser that is given later, with `become`, so that a rule can use itself.

    >>> from shakki_grammar.combinators import string, success
    >>> depth: forward_declaration[int] = forward_declaration()
    >>> depth.become((string("(") >> depth << string(")")).map(lambda n: n + 1) | success(0))
    >>> depth.parse("(())")
    2
    """

    def __init__(self) -> None:
        self._parser: Parser[T] | None = None

    def become(self, other: Parser[T]) -> None:
        """Say what this parser is."""
        self._parser = other

    @property
    def target(self) -> Node[T] | None:
        """The node that this stands for, once it has been given."""
        # parsy's own declaration changes its class when it is given.
        if self._parser is None or isinstance(self._parser, parsy.forward_declaration):
            return None
        return as_node(self._parser)

    def match(self, text: str, index: int, stand_in: Node[T] | None = None) -> Result[T]:
        """Parse with the target, or with what stands in for it in a trace."""
        target = stand_in or self.target
        if target is None:
            raise RuntimeError("a forward_declaration was used before its become was called")
        outer = _under_way.get()
        if (self, index, text) in outer:
            raise RuntimeError(
                f"the grammar has left recursion: the rule `{self.target!r}` uses itself before "
                "it has read any text; repeat with many or sep_by instead"
            )
        if sum(each is self for each, _, _ in outer) > MAX_NESTING:
            error = RecursionError(TOO_DEEP)
            blame_on(error, text, index)
            raise error
        before = _under_way.set((*outer, (self, index, text)))
        try:
            return target.match(text, index)
        finally:
            _under_way.reset(before)

    def map_children(self, change: Change) -> Node[object]:
        """Return the changed target, or this declaration while it has none."""
        target = self.target
        return self if target is None else change(target)

    def __reduce__(self) -> tuple[object, ...]:
        # The target may lead back here, so it is set after the declaration has been made.
        return type(self), (), vars(self)


AnyNode: TypeAlias = """(
    Literal | Pattern | CharFrom | Digits | OneOf[object] | Rest | Eof
    | Success[object] | Fail | Opaque[object] | Map[object] | Combine[object] | CombineDict[object]
    | Constant[object] | Located[object] | Checked[object] | Validated[object] | Described[object]
    | Coded[object] | Rule[object] | Tabled[object] | Seq[*tuple[object, ...]] | Then[object]
    | Skip[object] | Alt[object] | Optional | Repetition[object] | Until | Peek[object] | ShouldFail
    | Bind[object] | Switch[object] | LengthPrefixed | Counted[object] | Remark[object]
    | forward_declaration[object]
)"""
"""Every class of node. A `match` over this that ends in `assert_never` needs a case for each."""


def narrow(parser: Parser[object]) -> AnyNode:
    """Return a parser as one of the classes of node, for a `match` that mypy can check."""
    # A test makes sure that `AnyNode` lists every subclass of `Node`.
    return cast("AnyNode", as_node(parser))
