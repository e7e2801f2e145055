"""Writes a value as the text that a parser would read it from, by undoing each node.

The walk in `_writer_for` is done once, and returns a *writer*: a function from a value to its text,
which raises `Refusal` for a value that has none.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from contextvars import ContextVar
from functools import cache, partial
from typing import TypeAlias, TypeVar, assert_never

from ..diagnostics import UnwritableError, require
from . import nodes
from ._parsy import Parser
from .comparing import agree, has_equality
from .nodes import Node, narrow
from .results import diagnostic_of, in_words, parse_all
from .rules import descendants
from .undoing import Inverse, cannot_undo, cannot_undo_node, fixed_text, inverse_of, separator_text

T = TypeVar("T")

Writer: TypeAlias = Callable[[object], str]

_LOOKS_AROUND = re.compile(r"\(\?(?:=|<=)")

# These are how an inverse says that a value is not of its kind, as when it lacks a field.
_WRONG_VALUE = (ValueError, TypeError, AttributeError, LookupError, ArithmeticError)

# No number in a text format is padded to more digits than this.
_WIDEST_NUMBER = 20

# While a parser writes inside itself, this has the refusal for each parser and id of a value.
_refused: ContextVar[dict[tuple[object, int], tuple[object, Refusal]]] = ContextVar("refused")


class Refusal(Exception):
    """A node cannot write `value`. It says in words what it `expected`, or else has a `reason`."""

    def __init__(self, value: object, expected: Collection[str] = (), reason: str = "") -> None:
        self.value = value
        self.expected = expected
        self.reason = reason

    def __str__(self) -> str:
        expected = " or ".join(dict.fromkeys(self.expected))
        return self.reason or f"expected {expected}, not {self.value!r}"


def write(parser: Parser[T], value: T) -> str:
    """Return the text that `parser` parses as `value`, or raise `UnwritableError` if it has none.

    A parser with a step that cannot be undone is a `TypeError`.

    >>> from shakki_grammar.combinators import digits, string
    >>> write(digits(2).sep_by(string(",")), [7, 12])
    '07,12'
    """
    require(parser, Parser, "a parser and then a value")
    try:
        text = writer_of(parser)(value)
    except Refusal as refusal:
        raise UnwritableError(str(refusal)) from refusal.__cause__
    read_back(parser, text, value, "the writer")
    return text


def read_back(parser: Parser[T], text: str, value: T, who: str) -> T:
    """Parse what `who` wrote for `value`, or raise `UnwritableError` if that gives another."""
    result = parse_all(parser, text)
    if not result.status:
        error = diagnostic_of(result, text, "bad-syntax", parser)
        message = f"{who} wrote {text!r}, which its own parser refuses: {error.message}"
        raise UnwritableError(message) from error.cause
    if not agree(result.value, value):
        wrote, read = _shown(value), _shown(result.value)
        raise UnwritableError(f"{who} wrote {wrote} as {text!r}, which reads back as {read}")
    return result.value


def _shown(value: object) -> str:
    """Show the attributes that were compared, where `repr` would show only an address."""
    if has_equality(value) or type(value).__repr__ is not object.__repr__:
        return repr(value)
    attributes = object.__getstate__(value) or {}
    return f"a {type(value).__name__} with the attributes {attributes!r}"


# The walk.


def writer_of(parser: Parser[object]) -> Writer:
    """Make the writer of a parser, or raise `TypeError` at a node that cannot be undone."""
    return _writer_for(parser, ())


def _writer_for(parser: Parser[object], around: tuple[Node[object], ...]) -> Writer:
    """Make the writer of a node that is inside those `around` it."""
    node = narrow(parser)
    if node in around:
        # The node is inside itself, so its writer is made only when a value goes that deep.
        return partial(_write_nested, node, cache(partial(writer_of, node)))

    def undo(child: Node[object]) -> Writer:
        return _writer_for(child, (*around, node))

    match node:
        case nodes.Literal(text):
            return partial(_write_key, {text: text})
        case nodes.Pattern(groups=groups) if groups:
            raise cannot_undo("the step 'regex group'", "say it with other steps")
        case nodes.Pattern(pattern) if _LOOKS_AROUND.search(pattern.pattern):
            # This may match only beside other text, so it is checked when the whole is read back.
            return _write_any_text
        case nodes.Pattern() | nodes.CharFrom() | nodes.TestChar() | nodes.Rest():
            return partial(_write_text, node)
        case nodes.Digits():
            return partial(_write_digits, node)
        case nodes.OneOf(table):
            return partial(_write_key, table)
        case nodes.Eof():
            return partial(_write_key, {"": None})
        case nodes.Success(value):
            return partial(_write_key, {"": value})
        case nodes.Fail(expected):
            return partial(_refuse, expected)

        case nodes.Map(function=nodes.concatenate) | nodes.Combine(function=operator.add):
            if not _keeps_its_text(node):
                raise cannot_undo_node(node)
            return partial(_write_text, node)
        case nodes.Map(inner, function):
            writer = partial(_write_padded, undo(inner)) if function is int else undo(inner)
            return partial(_write_inverse, inverse_of(node), writer)
        case nodes.Combine(inner) | nodes.CombineDict(inner):
            return partial(_write_inverse, inverse_of(node), undo(inner))
        case nodes.Located():
            # The function was given the text, so its inverse can give that back.
            return partial(_write_inverse, inverse_of(node), _write_any_text)
        case nodes.Constant(inner, value):
            return partial(_write_key, {fixed_text(inner): value})
        case nodes.Named(inner, names):
            return partial(_write_by_name, names, undo(inner))
        case nodes.Described(inner):
            return partial(_write_described, node, undo(inner))
        case nodes.Checked(inner) | nodes.Coded(inner) | nodes.Rule(inner) | nodes.Remark(inner):
            return undo(inner)
        case nodes.Tabled(run):
            # An item with a table has few values, so the text of each can be remembered.
            return partial(_write_by_table, node, cache(undo(run.item)), undo(run))

        case nodes.Seq(items):
            return partial(_write_row, list(map(undo, items)))
        case nodes.Then(dropped, kept):
            return partial(_write_between, fixed_text(dropped), undo(kept), "")
        case nodes.Skip(kept, dropped):
            return partial(_write_between, "", undo(kept), fixed_text(dropped))
        case nodes.Alt(options):
            return partial(_write_first, node, list(map(undo, options)))
        case nodes.Optional(item, default):
            return partial(_write_first, node, [undo(item), undo(nodes.Success(default))])
        case nodes.Repetition(item, least, most, separator):
            between = separator_text(separator) if separator else ""
            return partial(_write_list, undo(item), least, most, between)
        case nodes.LengthPrefixed(size, body):
            return partial(_write_with_size, undo(size), undo(body))
        case nodes.forward_declaration(target=target):
            if target:
                return undo(target)
            return partial(_write_nested, node, cache(partial(_writer_of_target, node)))
        case (
            nodes.Tokens() | nodes.Opaque() | nodes.Until() | nodes.Peek() | nodes.ShouldFail()
            | nodes.Bind() | nodes.Switch()
        ):  # fmt: skip
            raise cannot_undo_node(node)
        case _:
            assert_never(node)


def _writer_of_target(declaration: nodes.forward_declaration[object]) -> Writer:
    if declaration.target is None:
        raise cannot_undo("a forward_declaration that is not given", "call its become first")
    return writer_of(declaration)


def _keeps_its_text(parser: Node[object]) -> bool:
    """Tell whether the value of a parser is the very text that it matched, or a list of that."""
    for node in descendants(parser):
        match node:
            case nodes.Map(function=nodes.concatenate) | nodes.Combine(function=operator.add):
                pass
            case nodes.Pattern(groups=()) | nodes.Repetition(separator=None):
                pass
            case nodes.Literal() | nodes.CharFrom() | nodes.TestChar() | nodes.Rest():
                pass
            case nodes.Seq() | nodes.Alt() | nodes.Optional():
                pass
            case nodes.Described() | nodes.Coded() | nodes.Rule():
                pass
            case _:
                return False
    return True


# The writers. The walk fills in all arguments but the last, which is the value.


def _write_any_text(value: object) -> str:
    if not isinstance(value, str):
        raise Refusal(value, ["text"])
    return value


def _write_text(node: Node[object], value: object) -> str:
    """Write text that the node returns unchanged."""
    text = _write_any_text(value)
    result = node.match(text, 0)
    if result.status and result.index == len(text):
        return text
    raise Refusal(value, [in_words(result.expected or node.match("", 0).expected) or "other text"])


def _write_digits(digits: nodes.Digits, value: object) -> str:
    if not isinstance(value, int) or not digits.low <= value <= digits.high:
        raise Refusal(value, [digits.description])
    return str(int(value)).zfill(digits.width)


def _write_padded(inner: Writer, digits: object) -> str:
    """Write the digits of a number, with as many zeros before them as the parser needs."""
    for width in range(len(str(digits)), _WIDEST_NUMBER):
        with suppress(Refusal):
            return inner(str(digits).zfill(width))
    return inner(digits)


def _write_key(table: Mapping[str, object], value: object) -> str:
    """Write the first text that stands for the value."""
    # To Python, False equals 0, so the very same object comes first.
    for text, meaning in table.items():
        if meaning is value:
            return text
    for text, meaning in table.items():
        if meaning == value:
            return text
    raise Refusal(value, list(map(repr, table.values())))


def _refuse(expected: str, value: object) -> str:
    raise Refusal(value, [expected])


def _write_inverse(inverse: Inverse, inner: Writer, value: object) -> str:
    """Write what the value was made of."""
    try:
        parts = inverse(value)
    except UnwritableError as error:
        raise Refusal(value, reason=str(error)) from error
    except _WRONG_VALUE as error:
        raise Refusal(value, reason=f"{value!r} cannot be taken apart: {error}") from error
    return inner(parts)


def _write_described(node: nodes.Described[object], inner: Writer, value: object) -> str:
    """Say that the description was expected, whatever the writer refuses, as `desc` does."""
    try:
        return inner(value)
    except Refusal as refusal:
        raise Refusal(value, node.expected) from refusal.__cause__


def _write_between(before: str, inner: Writer, after: str, value: object) -> str:
    return before + inner(value) + after


def _write_row(items: Sequence[Writer], values: object) -> str:
    if not isinstance(values, list | tuple) or len(values) != len(items):
        raise Refusal(values, [f"{len(items)} values"])
    return "".join(map(operator.call, items, values))


def _write_by_name(names: Sequence[str], row: Writer, values: object) -> str:
    if not isinstance(values, Mapping) or values.keys() != set(names):
        raise Refusal(values, [f"a dict of {list(names)}"])
    return row([values[name] for name in names])


def _write_list(item: Writer, least: int, most: float, separator: str, values: object) -> str:
    if not isinstance(values, list | tuple):
        raise Refusal(values, ["a list"])
    if not least <= len(values) <= most:
        limit = f"at least {least}" if len(values) < least else f"at most {most}"
        raise Refusal(values, [f"a list of {limit}"])
    return separator.join([item(value) for value in values])


def _write_by_table(
    node: nodes.Tabled[object], cached_item: Writer, run: Writer, values: object
) -> str:
    if node.table and isinstance(values, list):
        # A value that cannot be hashed is a TypeError, and the plain writer then deals with it.
        with suppress(TypeError):
            return "".join(map(cached_item, values))
    return run(values)


def _write_with_size(size: Writer, body: Writer, value: object) -> str:
    text = body(value)
    try:
        return size(len(text)) + text
    except Refusal as refusal:
        reason = f"{text!r} has a length that cannot be written: {refusal}"
        raise Refusal(value, reason=reason) from None


def _write_first(choice: Node[object], options: Sequence[Writer], value: object) -> str:
    """Write with the first option whose text the choice reads back as the value."""
    only_equal = []
    unread = []
    refusals = []
    for option in options:
        try:
            text = option(value)
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        # With all the others refused there is nothing to choose, so we need not parse.
        is_the_only_one = len(refusals) == len(options) - 1
        if is_the_only_one:
            return text
        result = parse_all(choice.match, text)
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


def _most_telling(refusals: list[Refusal], value: object) -> Refusal:
    """An option that refuses only a part of the value is the one that was meant."""
    for refusal in refusals:
        if refusal.value is not value:
            return refusal
    expected = [each for refusal in refusals for each in refusal.expected]
    if expected or not refusals:
        return Refusal(value, expected or ["no value"])
    return Refusal(value, reason="; ".join(map(str, refusals)))


def _write_nested(node: Node[object], make_writer: Callable[[], Writer], value: object) -> str:
    """Write with a parser that is inside itself."""
    refused = _refused.get({})
    key = node, id(value)
    if key in refused:
        raise refused[key][1]
    # Brackets around brackets would go on for ever, so the value is refused inside itself. We
    # hold on to it too, or else its id could become another's.
    refused[key] = value, Refusal(value, reason=f"no alternative takes {value!r}")
    before = _refused.set(refused)
    try:
        text = make_writer()(value)
    except Refusal as refusal:
        # Each option around this one would otherwise try the same value again.
        refused[key] = value, refusal
        raise
    finally:
        _refused.reset(before)
    del refused[key]
    return text
