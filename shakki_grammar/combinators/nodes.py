"""The node classes, one for each combinator.

A node is a small dataclass that is also a real `parsy.Parser`. Its `match` method parses, and its
fields record how it was built. For example, ``string("K").result(Kind.KING)`` is
``Constant(Literal("K"), Kind.KING)``. To write a new node class, start from the docstring of
`Node`.

A node only parses. Everything else is done by three walks over the nodes. Each walk is one `match`
statement over `AnyNode` that ends in `assert_never`, so mypy reports a node class that has no case.
The docstring of each walk says what a case returns.

- Writing is `_build_node_writer` in `writing.py`.
- ABNF and diagrams are `Walk.body` in `notation.py`.
- Tracing is `_Recorder._with_watched_children` in `tracing.py`.

Three smaller `match` statements have a safe default, which their docstrings describe. They are
`fixed_text` in `undoing.py`, `_list_texts` in this module, and `_max_length` in `constructors.py`.

A combinator that parsy also has behaves as parsy's does. Tests check this by running random
parsers, and a second copy of `grammar.py`, on parsy itself. There are three differences:

- `until` keeps the code of a failure.
- Repeating a parser that matches no text raises an exception, where parsy would loop forever.
- The depth of recursion is limited.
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
    build_coded_failure,
    build_diagnostic,
    ensure_error_note,
    explain_failure,
    failed,
    failure,
    find_mismatch,
    is_coded,
    limit_to_data,
    locate_error,
    matched,
    merged,
    mismatch,
    parse_all,
    select_labels,
    span_to_mark,
)

T = TypeVar("T")
U = TypeVar("U")
T_co = TypeVar("T_co", covariant=True)
Fields = TypeVarTuple("Fields")

# A node does not keep the argument types of its function. mypy checks them where the node is built.
Function: TypeAlias = Callable[..., T]  # type: ignore[explicit-any]

# A node reuses the result object of its inner node, whatever the type of that node's value is.
Inner: TypeAlias = "Node[Any]"  # type: ignore[explicit-any]

Change: TypeAlias = "Callable[[Node[object]], Node[object]]"

if TYPE_CHECKING:
    _TypedParser = Parser
else:

    class _TypedParser(Parser, Generic[T_co]):
        """A `Parser` that can be subscripted at run time, which parsy's class cannot."""


@dataclass_transform(eq_default=False, frozen_default=True)
def node_class(cls: type[T]) -> type[T]:
    """Make a node class a dataclass that only mypy treats as frozen.

    Freezing the classes at run time would slow down every start of the program.
    """
    return dataclass(eq=False, repr=False)(cls)


class Node(_TypedParser[T_co]):
    """The base class of all nodes. It has parsy's methods, and each of them returns another node.

    A subclass implements `match`, and also `map_children` if it has child nodes. It must be listed
    in `AnyNode`. If it only changes the value or the failure of one other node, derive it from
    `Wrapper`.

    A field must not hold a lambda or a closure from this library, because those cannot be pickled.
    A parser can then be pickled whenever the user's own functions can.
    """

    def match(self, text: str, index: int) -> Result[T_co]:
        """Parse `text`, starting at `index`, and return the result.

        An implementation returns one of these:

        - ``matched(end, value)`` for a success.
        - ``Result.failure(index, "what was expected")`` for a failure at one offset.
        - ``mismatch(expected, span)`` for a failure that marks a whole span.
        - The result of a child. If the child has another value type, pass its failure on with
          ``failed(result)``.

        The caller may modify the result, so a node must not store a result or return it twice.

        A node that runs several children must keep their furthest failure. It passes each result
        through ``merged(result, earlier)``, and ends with ``matched(end, value, after=last)``.
        `Seq` and `Skip` are examples.

        A node that calls a user's function catches `BAD_DATA` around the call. It then calls
        `locate_error` and raises the exception again, as `Map` does.
        """
        raise NotImplementedError

    def map_children(self, change: Change) -> Node[object]:
        """Return a node of the same kind, with `change` applied to each direct child.

        Overrides and traces use this method to reach the nodes inside a parser. A node that has no
        children does not need to implement it.
        """
        return self

    def __call__(self, stream: str, index: int) -> Result[T_co]:
        return self.match(stream, index)

    def __repr__(self) -> str:
        # The notation module imports these classes, so importing it at the top would be circular.
        from .notation import first_rule

        return first_rule(self)

    def __reduce__(self) -> tuple[object, ...]:
        # Only the fields are pickled. Anything that a node derives from them is computed again.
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
        # parsy implements `many`, `at_most` and ``*`` by calling this method.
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
    """Return a parser as a node. One of parsy's own parsers is wrapped in an `Opaque` node."""
    if isinstance(parser, Node):
        return parser
    if isinstance(parser, parsy.forward_declaration):
        # parsy's declaration may become a node later, and the walks should then see that node.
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
    """Build the value that `tag` returns."""
    return name, value


def is_dropped(name: object) -> bool:
    """Return whether `combine_dict` drops the value that has this name."""
    return name is None or str(name).startswith("_")


def with_positions(
    value: T, text: str, start: int, end: int
) -> tuple[tuple[int, int], T, tuple[int, int]]:
    """Build the value that `mark` returns."""
    return parsy.line_info_at(text, start), value, parsy.line_info_at(text, end)


def start_offset(value: None, text: str, start: int, end: int) -> int:
    """Build the value that `index` returns."""
    return start


def line_and_column(value: None, text: str, start: int, end: int) -> tuple[int, int]:
    """Build the value that `line_info` returns."""
    return parsy.line_info_at(text, start)


# Nodes that have no children.


class Leaf(Node[T_co]):
    """The base class of nodes that read a field in one step, and so always fail at its start."""

    def describe(self) -> str:
        """Return a description of what the node expects."""
        raise NotImplementedError

    @cached_property
    def expected(self) -> frozenset[str]:
        """The set of descriptions that a failure of this node reports."""
        return frozenset([self.describe()])


@node_class
class Literal(Leaf[str]):
    """Matches a fixed text. `transform` is applied to both texts before they are compared."""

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
    """Matches a regular expression. The value is the matched text, or the text of `groups`."""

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
    """Matches one of `characters`, or any character if `characters` is `None`."""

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
    """Matches a number from `low` to `high` that has exactly `width` ASCII digits."""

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
    """Matches a key of `table` and returns its value. Every key has `width` characters."""

    table: Mapping[str, T]
    width: int
    description: str

    def match(self, text: str, index: int) -> Result[T]:
        key = text[index : index + self.width]
        if key in self.table:
            return matched(index + self.width, self.table[key])
        return Result.failure(index, self.description)


class Rest(Node[str]):
    """Matches all the remaining text."""

    def __init__(self) -> None:
        pass

    def match(self, text: str, index: int) -> Result[str]:
        return matched(len(text), text[index:])


class Eof(Node[None]):
    """Matches the end of the text."""

    def __init__(self) -> None:
        pass

    def match(self, text: str, index: int) -> Result[None]:
        return matched(index, None) if index >= len(text) else Result.failure(index, "EOF")


@node_class
class Success(Node[T]):
    """Consumes no text and returns `value`."""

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
    """Wraps one of parsy's own parsers, or a parsing function. No walk can look inside it."""

    parser: Callable[[str, int], Result[T]]

    def match(self, text: str, index: int) -> Result[T]:
        try:
            result = self.parser(text, index)
        except BAD_DATA as error:
            ensure_error_note(error, text, index)
            raise
        # The parser may store its result, as a cache does, so we return a copy that is safe to
        # modify.
        if not result.status:
            return failure(result.furthest, result.expected)
        return matched(result.index, result.value, result)


# Nodes that accept the text of one other node, and change its value or its failure.


@node_class
class Wrapper(Node[T_co]):
    """The base class of nodes that only change the value or the failure of one other node.

    A wrapper has the same syntax as its `inner` node. A subclass inherits `inner` and
    `map_children`, and the ABNF and tracing walks already have a case for it. It still needs a case
    in the writing walk. That case must undo the change of value, as in
    ``partial(_write_inverse, inverse, child_writer(inner))``.
    """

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
                locate_error(error, text, index, result.index, result.value)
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
                locate_error(error, text, index, result.index)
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
                locate_error(error, text, index, result.index)
                raise
        return result


@node_class
class Constant(Wrapper[T]):
    """The value is always `value`. The method `result` builds this node."""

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
                locate_error(error, text, index, result.index)
                raise
        return result


@node_class
class Checked(Wrapper[T]):
    """The value is ``check(value, text, start, end)``. If that is a diagnostic, the node fails."""

    inner: Node[T]
    check: Callable[[T, str, int, int], T | Diagnostic]

    def match(self, text: str, index: int) -> Result[T]:
        result = self.inner.match(text, index)
        if not result.status:
            return result
        value = self.check(result.value, text, index, result.index)
        if isinstance(value, Diagnostic):
            return build_coded_failure(value, value.span.start)
        result.value = value
        return result


@node_class
class Validated(Wrapper[T]):
    """Fails if `predicate` rejects the value. The error marks all the text of the value."""

    inner: Node[T]
    predicate: Function[object]
    expected: str

    def match(self, text: str, index: int) -> Result[T]:
        result = self.inner.match(text, index)
        try:
            if not result.status or self.predicate(result.value):
                return result
        except BAD_DATA as error:
            locate_error(error, text, index, result.index, result.value)
            raise
        rejection = mismatch(self.expected, span_to_mark(text, index, result.index))
        # The inner node may have backtracked from a failure after its text, such as a bad item in a
        # list. That failure is then the real cause.
        return merged(rejection, result) if result.furthest > result.index else rejection


@node_class
class Described(Wrapper[T]):
    """Replaces any failure with one at the node's start, which expects `description`.

    If the node was built by `desc`, the description is also its name in ABNF and in traces.
    """

    inner: Node[T]
    description: str
    is_a_name: bool = False
    explain: Explain | None = None

    def __post_init__(self) -> None:
        if isinstance(self.inner, Leaf):
            # A copy of the leaf with this description behaves the same, and saves one call.
            leaf = copy(self.inner)
            leaf.expected = self.expected
            object.__setattr__(self, "match", leaf.match)

    def match(self, text: str, index: int) -> Result[T]:
        result = self.inner.match(text, index)
        return result if result.status else failure(index, self.expected)

    @cached_property
    def expected(self) -> frozenset[str]:
        """A set of only the description, which is a `Label` if `explain` is set."""
        if self.explain is None:
            return frozenset([self.description])
        label = Label(self.description)
        label.parser = self.inner
        label.explain = self.explain
        return frozenset([label])


@node_class
class Coded(Wrapper[T]):
    """Adds a code to a failure that has none, using ``explain(inner, failure, text, start)``."""

    inner: Node[T]
    explain: Callable[[Parser[object], Result[object], str, int], Result[Never]]

    def match(self, text: str, index: int) -> Result[T]:
        try:
            result = self.inner.match(text, index)
        except BAD_DATA as error:
            note = ensure_error_note(error, text, index)
            if not is_coded(note.failure):
                note.failure = self.explain(self.inner, note.failure, text, index)
            raise
        # Even a success may have backtracked from a bad item. That failure is likely to be reported
        # later, so it needs a code too.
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
    # This is true for the rules of the built-in formats. They are documented, so a trace does not
    # need to show their unnamed parts.
    is_documented: bool = False
    # No override changes a final rule. This protects a finished grammar that is used inside
    # another.
    is_final: bool = False
    # A rule that has a dialect's letters keeps them when it is used in another dialect.
    has_dialect: bool = False
    # These rules match one character, and ABNF uses their names for the sets in a pattern.
    alphabet: tuple[Node[object], ...] = ()

    def __post_init__(self) -> None:
        # The name has no effect on parsing, so we call the inner node directly and save one call.
        object.__setattr__(self, "match", self.inner.match)


@node_class
class Tabled(Wrapper[list[T]]):
    """A faster ``item.many()``, which looks up each item's value in a table.

    This is how a sequence of pieces is read and written, since `piece` matches only 384 different
    texts. The texts are listed from the item's nodes, so an override gets its own table. Apart from
    this table, reading a valid record keeps no state from the previous record.

    The node works as a plain ``item.many()``, with no table, in these cases:

    - The item's texts cannot be listed, as for a regex, or there are too many of them.
    - One text could be the prefix of another, so the input cannot be split without parsing it.
    - The table would skip a call to a function that is not in `pure`, such as a user's function in
      an override. A pure function returns the same immutable value for the same arguments.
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
            # Either this text is not in the table yet, or it is not a valid item. Parsing normally
            # finds out which, and reports any failure. The table is filled gradually, because
            # filling it in advance would slow down every start of the program.
            result = self.inner.match(text, index)
            table.values.update(zip(texts, result.value, strict=False))
            return result
        result = matched(len(text), values)
        result.furthest = len(text)
        result.expected = table.expected
        return result

    @cached_property
    def table(self) -> _Table[T] | None:
        """The lookup table, or `None` if the item cannot have one."""
        texts = _list_texts(self.inner.item, self.pure)
        if not texts or "" in texts:
            return None
        # We split the input after each character that ends a text. If such a character also
        # occurred inside a text, one text could be the prefix of another, and we might split in the
        # wrong place.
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


_MAX_TEXTS = 2000


def _list_texts(node: Node[object], pure: tuple[object, ...]) -> list[str] | None:
    """Return all the texts that a node can match, or `None` if they cannot be listed.

    They can be listed only if there are few of them and the surrounding text does not affect the
    match. A case for a new node is optional. Without one, an item that contains the node, such as
    an overridden `piece`, gets no lookup table.
    """
    match node:
        case Literal(text, None):
            return [text]
        case CharFrom(str(characters)):
            return list(characters)
        case OneOf(table):
            return list(table)
        case Map(inner, function) | Combine(inner, function) if function in pure:
            return _list_texts(inner, pure)
        case Constant() | Described() | Coded() | Rule():
            return _list_texts(node.inner, pure)
        case Optional(item):
            return _list_texts(Alt((item, Literal(""))), pure)
        case Then(first, second) | Skip(first, second):
            return _list_texts(Seq((first, second)), pure)
        case Alt(parts) | Seq(parts):
            lists = [texts for part in parts if (texts := _list_texts(part, pure))]
            if len(lists) < len(parts):
                return None
            if isinstance(node, Alt):
                return [text for texts in lists for text in texts]
            if prod(map(len, lists)) <= _MAX_TEXTS:
                return list(map("".join, product(*lists)))
    return None


# Nodes that combine other nodes.


@node_class
class Seq(Node[list[object]], Generic[*Fields]):
    """A sequence of parsers, as built by `seq`. It keeps the type of each one for `combine`."""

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
        """Return a sequence of the changed items."""
        return Seq(tuple(map(change, self.items)))

    # This signature is narrower than the one in the stub, so that mypy checks each argument.
    def combine(self, combine_fn: Callable[[*Fields], U]) -> Parser[U]:  # type: ignore[override]
        """Return a parser that calls `combine_fn` with the values of the items."""
        return Combine(self, combine_fn)

    def concat(self: Seq[*tuple[str, ...]]) -> Parser[str]:
        """Return a parser that joins the values of the items into one string."""
        return Map(self, concatenate)


@node_class
class Then(Node[T]):
    """``dropped >> kept``."""

    dropped: Node[object]
    kept: Node[T]

    def match(self, text: str, index: int) -> Result[T]:
        dropped = self.dropped
        # The dropped node is usually a fixed separator, which we can skip without building a
        # result.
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
    """Uses the first of the `options` that matches."""

    options: tuple[Node[T_co], ...]

    @staticmethod
    def of(parsers: Iterable[Parser[T]]) -> Alt[T]:
        """Return one flat choice for ``a | b | c``, which Python groups as ``(a | b) | c``."""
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
    """Matches `item` if it can. Otherwise it consumes no text and returns `default`."""

    item: Node[object]
    default: object

    def match(self, text: str, index: int) -> Result[object]:
        result = self.item.match(text, index)
        return result if result.status else matched(index, self.default, after=result)

    def map_children(self, change: Change) -> Node[object]:
        return replace(self, item=change(self.item))


@node_class
class Repetition(Node[list[T]]):
    """Matches from `least` to `most` items, with an optional `separator` between them."""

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
                raise _infinite_loop_error(index)
            values.append(result.value)
            index = result.index
            item = later_item
        return matched(index, values, after=result)

    def map_children(self, change: Change) -> Node[object]:
        item = change(self.item)
        return Repetition(item, self.least, self.most, self.separator and change(self.separator))


@node_class
class Until(Node[list[object]]):
    """Matches from `least` to `most` items, until `ending` matches."""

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
        # parsy discards the reason why neither parser matched, so we run both again to get it.
        why = (self.ending | self.item)(text, result.furthest)
        knows_the_cause = is_coded(why) or select_labels(why.expected) or find_mismatch(why)
        return failed(why) if not why.status and knows_the_cause else result

    def _advancing_item(self, text: str, index: int) -> Result[object]:
        result = self.item.match(text, index)
        is_stuck = result.status and result.index == index and self.most == inf
        if is_stuck and not self.ending.match(text, index).status:
            raise _infinite_loop_error(index)
        return result

    def map_children(self, change: Change) -> Node[object]:
        return replace(self, item=change(self.item), ending=change(self.ending))


def _infinite_loop_error(index: int) -> RuntimeError:
    return RuntimeError(
        f"a repeated parser matched no text at offset {index}, so it would repeat forever; "
        "make it match at least one character, for example by using + instead of * in a regex"
    )


@node_class
class Peek(Node[T]):
    """Returns the value of `ahead` without consuming its text."""

    ahead: Node[T]

    def match(self, text: str, index: int) -> Result[T]:
        result = self.ahead.match(text, index)
        return matched(index, result.value) if result.status else result

    def map_children(self, change: Change) -> Node[object]:
        return Peek(change(self.ahead))


@node_class
class ShouldFail(Node[object]):
    """Succeeds only where `ahead` does not match, and consumes no text."""

    ahead: Node[object]
    description: str

    def match(self, text: str, index: int) -> Result[object]:
        result = self.ahead.match(text, index)
        return Result.failure(index, self.description) if result.status else matched(index, result)

    def map_children(self, change: Change) -> Node[object]:
        return replace(self, ahead=change(self.ahead))


@node_class
class Bind(Node[T]):
    """Runs `first`, and then the parser that `choose` returns for its value."""

    first: Node[object]
    choose: Function[Parser[T]]

    def match(self, text: str, index: int) -> Result[T]:
        first = self.first.match(text, index)
        if not first.status:
            return failed(first)
        try:
            second = as_node(self.choose(first.value))
        except BAD_DATA as error:
            locate_error(error, text, index, first.index, first.value)
            raise
        return merged(second.match(text, first.index), first)

    def map_children(self, change: Change) -> Node[object]:
        return replace(self, first=change(self.first))


@node_class
class Switch(Node[T]):
    """Parses a key, and then runs the case for that key, or `default` if there is none."""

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
    """Parses a size, and then parses exactly that many characters with `body`.

    With `recover`, a failure of the body is returned as a diagnostic value. `recover` is the
    default code of that diagnostic.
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
            body = explain_failure(body, data, self.body)
            if end < len(text):
                body = limit_to_data(body, data)
            return failure(start + body.furthest, body.expected)
        error = build_diagnostic(body, data, self.recover, self.body)
        return matched(end, replace(error, span=error.span.shifted(start)))

    def map_children(self, change: Change) -> Node[object]:
        # `change` never changes the type of a node's value.
        size = cast("Node[int]", change(self.size))
        return LengthPrefixed(size, change(self.body), self.recover)


# An item may match empty text, and a huge count would then use up all the memory.
_MAX_ITEMS = 1_000_000


@node_class
class Counted(Node[list[T]]):
    """Parses a count, and then exactly that many items."""

    count: Node[int]
    item: Node[T]

    def match(self, text: str, index: int) -> Result[list[T]]:
        count = self.count.match(text, index)
        if not count.status:
            return failed(count)
        if not 0 <= count.value <= _MAX_ITEMS:
            return mismatch(f"a count from 0 to {_MAX_ITEMS:,}", Span(index, count.index))

        items = merged(Repetition(self.item, 0, count.value).match(text, count.index), count)
        if len(items.value) == count.value:
            return items
        if items.index < len(text):
            return failure(items.furthest, items.expected)
        found = str(len(items.value))
        return mismatch(counted(count.value, "item"), Span(index, len(text)), found=found)

    def map_children(self, change: Change) -> Node[object]:
        # `change` never changes the type of a node's value.
        count = cast("Node[int]", change(self.count))
        return Counted(count, change(self.item))


@node_class
class Remark(Node[T]):
    """Adds a comment to the ABNF of `item`. ``{}`` in `words` is replaced with `subject`."""

    item: Node[T]
    words: str
    subject: Node[object]

    def match(self, text: str, index: int) -> Result[T]:
        return self.item.match(text, index)

    def map_children(self, change: Change) -> Node[object]:
        return Remark(change(self.item), self.words, self.subject)


# These are the forward declarations that are currently parsing, each with its offset and its text.
_active_declarations: ContextVar[tuple[tuple[object, int, str], ...]] = ContextVar(
    "active_declarations", default=()
)


class forward_declaration(Node[T]):
    """A parser that is defined later with `become`, so that a rule can refer to itself.

    A declaration can be nested 100 levels deep. Deeper text is an error in the data, and writing a
    deeper value raises `UnwritableError`. If each level has more than about eight steps, Python's
    stack can run out sooner, which causes the same kinds of error.

    >>> from shakki_grammar.combinators import string, success
    >>> depth: forward_declaration[int] = forward_declaration()
    >>> depth.become((string("(") >> depth << string(")")).map(lambda n: n + 1) | success(0))
    >>> depth.parse("(())")
    2
    """

    def __init__(self) -> None:
        self._parser: Parser[T] | None = None

    def become(self, other: Parser[T]) -> None:
        """Define this parser as `other`."""
        self._parser = other

    @property
    def target(self) -> Node[T] | None:
        """The node that was passed to `become`, or `None` if it is not defined yet."""
        # parsy's own declaration changes its class when its `become` is called.
        if self._parser is None or isinstance(self._parser, parsy.forward_declaration):
            return None
        return as_node(self._parser)

    def match(self, text: str, index: int, substitute: Node[T] | None = None) -> Result[T]:
        """Parse with the target, or with the `substitute` that a trace passes for it."""
        target = substitute or self.target
        if target is None:
            raise RuntimeError("a forward_declaration was used before its become() was called")
        outer = _active_declarations.get()
        if (self, index, text) in outer:
            raise RuntimeError(
                f"the grammar has left recursion: the rule `{self.target!r}` uses itself before "
                "it has read any text; repeat with many() or sep_by() instead"
            )
        if sum(each is self for each, _, _ in outer) > MAX_NESTING:
            error = RecursionError(TOO_DEEP)
            ensure_error_note(error, text, index)
            raise error
        before = _active_declarations.set((*outer, (self, index, text)))
        try:
            return target.match(text, index)
        finally:
            _active_declarations.reset(before)

    def map_children(self, change: Change) -> Node[object]:
        """Return the changed target, or this declaration if it has no target yet."""
        target = self.target
        return self if target is None else change(target)

    def __reduce__(self) -> tuple[object, ...]:
        # The target may refer back to this declaration, so it is restored after the declaration.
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
"""The union of all node classes. A generic class is listed with `object` as its type argument."""


def narrow(parser: Parser[object]) -> AnyNode:
    """Return a parser typed as `AnyNode`, so that mypy can check that a `match` is exhaustive."""
    # A test makes sure that `AnyNode` lists every subclass of `Node`.
    return cast("AnyNode", as_node(parser))
