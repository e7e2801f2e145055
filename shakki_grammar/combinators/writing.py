"""Writes a value as the text that a parser would read it from, by undoing each node.

The walk in `_writer_for` is done once, and returns a *writer*: a function from a value to its text,
which raises `Refusal` for a value that has none.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Collection, Mapping, Sequence, Sized
from contextlib import suppress
from contextvars import ContextVar
from functools import cache, partial
from typing import TypeAlias, TypeVar, assert_never

from ..diagnostics import UnwritableError, require
from . import nodes
from ._parsy import Parser
from .comparing import agree, has_equality
from .nodes import Node, narrow
from .results import TOO_DEEP, diagnostic_of, in_words, mismatch_in, parse_all
from .rules import layers_of
from .undoing import (
    Fill,
    Inverse,
    Joined,
    cannot_undo,
    cannot_undo_node,
    fixed_text,
    inverse_of,
    named_parts,
    separator_text,
)

T = TypeVar("T")

Writer: TypeAlias = Callable[[object], str]

_LOOKS_AROUND = re.compile(r"\(\?(?:=|<=)")

# These are how an inverse says that a value is not of its kind, as when it lacks a field.
_WRONG_VALUE = (ValueError, TypeError, AttributeError, LookupError, ArithmeticError)

# No number in a text format is padded to more digits than this.
_WIDEST_NUMBER = 20

# Nor is a field of text padded to more characters than this.
_WIDEST_FIELD = 200

# These may keep two tokens apart, and say nothing else.
_SEPARATORS = " \t\r\n,;"

_SETS = (set, frozenset)

Pad: TypeAlias = Callable[[str, int], str]
_SPACE_PADS: list[Pad] = [str.ljust, str.rjust]
_NUMBER_PADS: list[Pad] = [str.zfill, str.rjust]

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
        if not expected:
            return self.reason or f"no alternative takes {self.value!r}"
        return f"expected {expected}, not {self.value!r}"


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
    optional_texts = []

    def skip(text: str) -> str:
        optional_texts.append(text)
        return ""

    shortest = _writer_for(parser, skip)
    if not any(map(_if_a_separator, optional_texts)):
        return shortest
    # Two tokens may run together without the optional space between them, and then we write it.
    spaced = _writer_for(parser, _if_a_separator)
    in_lines = _writer_for(parser, lambda text: _if_a_separator(text).replace(" ", "\n"))
    options = [shortest, lambda value: spaced(value).strip(_SEPARATORS), spaced, in_lines]
    return partial(_write_first, narrow(parser), options)


def _if_a_separator(text: str) -> str:
    return "" if text.strip(_SEPARATORS) else text


def _writer_for(
    parser: Parser[object], fill: Fill, around: tuple[Node[object], ...] = ()
) -> Writer:
    """Make the writer of a node that is inside those `around` it."""
    node = narrow(parser)
    if node in around:
        # The node is inside itself, so its writer is made only when a value goes that deep.
        return partial(_write_nested, node, cache(partial(_writer_for, node, fill)))

    def undo(child: Parser[object]) -> Writer:
        return _writer_for(child, fill, (*around, node))

    match node:
        case nodes.Literal(text):
            return partial(_write_key, {text: text})
        case nodes.Pattern(groups=groups) if groups:
            raise cannot_undo("the step 'regex group'", "say it with other steps")
        case nodes.Pattern(pattern) if _LOOKS_AROUND.search(pattern.pattern):
            # This may match only beside other text, so it is checked when the whole is read back.
            return _write_any_text
        case nodes.Pattern() | nodes.CharFrom() | nodes.Rest():
            return partial(_write_text, node)
        case nodes.Digits():
            return partial(_write_digits, node)
        case nodes.OneOf(table):
            return partial(_write_key, table)
        case nodes.Eof():
            return partial(_write_key, {"": None})
        case nodes.Success(value):
            return partial(_write_key, {"": value})
        case nodes.Peek() | nodes.Located(nodes.Success()):
            # These take no text, and the text around them decides their value.
            return lambda value: ""
        case nodes.Fail(expected):
            return partial(_refuse, expected)

        case nodes.Combine(function=operator.add):
            parts = partial(_write_parts, list(map(undo, _operands_of(node))))
            return partial(_write_as_itself, node, parts)
        case nodes.Map(inner, function) if function in (str.strip, str.rstrip, str.lstrip):
            pads = _SPACE_PADS[1:] if function is str.lstrip else _SPACE_PADS
            return partial(_write_padded, pads, _WIDEST_FIELD, undo(inner))
        case nodes.Map(inner, function) if function is int:
            padded = partial(_write_padded, _NUMBER_PADS, _WIDEST_NUMBER, undo(inner))
            return partial(_write_inverse, inverse_of(node), padded)
        case nodes.Map(inner, nodes.concatenate):
            parts = partial(_write_inverse, inverse_of(node), undo(inner))
            return partial(_write_as_itself, node, parts)
        case nodes.CombineDict(nodes.Then(dropped, kept), function):
            return undo(nodes.Then(dropped, nodes.CombineDict(kept, function)))
        case nodes.CombineDict(nodes.Skip(kept, dropped), function):
            return undo(nodes.Skip(nodes.CombineDict(kept, function), dropped))
        case nodes.CombineDict(row) if named := named_parts(row):
            by_name = [
                (name, undo(nodes.Constant(part, None) if nodes.is_dropped(name) else part))
                for name, part in named
            ]
            return partial(_write_inverse, inverse_of(node), partial(_write_by_name, by_name))
        case nodes.Map(row, function) if function is dict and (named := named_parts(row)):
            return partial(_write_by_name, [(name, undo(part)) for name, part in named])
        case nodes.Map(inner) | nodes.Combine(inner) | nodes.CombineDict(inner):
            return partial(_write_inverse, inverse_of(node), undo(inner))
        case nodes.Located():
            # The function was given the text, so its inverse can give that back.
            return partial(_write_inverse, inverse_of(node), _write_any_text)
        case nodes.Constant(inner, value):
            return partial(_write_key, {fixed_text(inner, fill): value})
        case nodes.Validated(inner):
            return partial(_write_validated, node, undo(inner))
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
            return partial(_write_between, fixed_text(dropped, fill), undo(kept), "")
        case nodes.Skip(kept, dropped):
            return partial(_write_between, "", undo(kept), fixed_text(dropped, fill))
        case nodes.Alt(options):
            return partial(_write_first, node, list(map(undo, options)))
        case nodes.Optional(item, default):
            return partial(_write_first, node, [undo(item), undo(nodes.Success(default))])
        case nodes.Repetition(item, least, most, separator):
            between = separator_text(separator, fill) if separator else ""
            return partial(_write_list, undo(item), least, most, between)
        case nodes.Until(item, ending, least, most, takes_ending):
            run = nodes.Repetition(item, least, most)
            return undo(run + ending.times(1) if takes_ending else run)
        case nodes.Switch(key, cases, default) if isinstance(layers_of(key)[-1], nodes.Peek):
            return partial(_write_first, node, list(map(undo, [*cases.values(), default])))
        case nodes.Switch(key, cases):
            # The value does not say which key led to the default, so that cannot be written.
            by_key = {key_value: undo(case) for key_value, case in cases.items()}
            return partial(_write_switch, node, undo(key), by_key)
        case nodes.LengthPrefixed(nodes.Success(int(width)), body):
            pads = [*_SPACE_PADS, str.zfill]
            writers = [partial(_write_to_width, pad, width, undo(body)) for pad in pads]
            return partial(_write_first, node, writers)
        case nodes.LengthPrefixed(size, body):
            return partial(_write_with_length, undo(size), undo(body), False)
        case nodes.Counted(count, item):
            return partial(_write_with_length, undo(count), undo(item.many()), True)
        case nodes.forward_declaration(target=target):
            if target:
                return undo(target)
            return partial(_write_nested, node, cache(partial(_writer_of_target, node)))
        case nodes.Opaque() | nodes.ShouldFail() | nodes.Bind():
            raise cannot_undo_node(node)
        case _:
            assert_never(node)


def _writer_of_target(declaration: nodes.forward_declaration[object]) -> Writer:
    if declaration.target is None:
        raise cannot_undo("a forward_declaration that is not given", "call its become first")
    return writer_of(declaration)


def _operands_of(node: Node[object]) -> list[Node[object]]:
    """List the parsers of ``a + b + c``, which Python groups as ``(a + b) + c``."""
    match node:
        case nodes.Combine(nodes.Seq(items), operator.add):
            return [operand for item in items for operand in _operands_of(item)]
    return [node]


# The writers. The walk fills in all arguments but the last, which is the value.


def _write_any_text(value: object) -> str:
    if not isinstance(value, str):
        raise Refusal(value, ["text"])
    return value


def _write_text(node: Node[object], value: object) -> str:
    """Write text that the node returns unchanged, or a set that was made of its characters."""
    text = "".join(sorted(map(str, value))) if isinstance(value, _SETS) else _write_any_text(value)
    result = node.match(text, 0)
    if result.status and result.index == len(text):
        return text
    raise Refusal(value, [in_words(result.expected or node.match("", 0).expected) or "other text"])


def _write_digits(digits: nodes.Digits, value: object) -> str:
    if not isinstance(value, int) or not digits.low <= value <= digits.high:
        raise Refusal(value, [digits.description])
    return str(int(value)).zfill(digits.width)


def _write_padded(pads: Sequence[Pad], widest: int, inner: Writer, value: object) -> str:
    """Write a text with as much padding as the parser needs."""
    text = _write_any_text(value)
    for pad in pads:
        for width in range(len(text), widest + 1):
            with suppress(Refusal):
                return inner(pad(text, width))
    return inner(text)


def _write_to_width(pad: Pad, width: int, inner: Writer, value: object) -> str:
    text = inner(value)
    if len(text) > width:
        raise Refusal(value, [f"a value of at most {width} characters"])
    return pad(text, width)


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


def _write_validated(node: nodes.Validated[object], inner: Writer, value: object) -> str:
    """Refuse what the predicate does. We parse, so that it is given only what a parse gives it."""
    text = inner(value)
    if mismatch_in(parse_all(node.match, text)):
        raise Refusal(value, [node.expected])
    return text


def _write_between(before: str, inner: Writer, after: str, value: object) -> str:
    return before + inner(value) + after


def _write_switch(
    switch: Node[object], write_key: Writer, cases: Mapping[object, Writer], value: object
) -> str:
    """Write with the only case that takes the value."""
    texts = {}
    refusals = []
    for key, case in cases.items():
        try:
            texts[key] = write_key(key) + case(value)
        except Refusal as refusal:
            refusals.append(refusal)
    if not texts:
        raise _most_telling(refusals, value)

    keys = list(texts)
    if len(keys) > 1:
        keys = [key for key in keys if _reads_as(switch, texts[key], value)] or keys
    # The value does not say which key was read, and choosing one could change what the text means.
    if len(keys) > 1:
        raise UnwritableError(
            f"the keys {keys[0]!r} and {keys[1]!r} both give {value!r}; tag each case"
        )
    return texts[keys[0]]


def _reads_as(node: Node[object], text: str, value: object) -> bool:
    result = parse_all(node.match, text)
    # To Python, False equals 0, so we compare the classes too.
    return result.status and type(result.value) is type(value) and agree(result.value, value)


def _write_row(items: Sequence[Writer], values: object) -> str:
    if isinstance(values, Joined):
        return _write_parts(items, str(values))
    if not isinstance(values, list | tuple) or len(values) != len(items):
        raise Refusal(values, [f"{len(items)} values"])
    return "".join(map(operator.call, items, values))


def _write_by_name(parts: Sequence[tuple[str, Writer]], values: object) -> str:
    """Write a dict, which need not have the names that `combine_dict` drops."""
    names = [name for name, _ in parts if not nodes.is_dropped(name)]
    if not isinstance(values, Mapping) or not values.keys() >= set(names):
        raise Refusal(values, [f"a dict of {names}"])
    return "".join([write_part(values.get(name)) for name, write_part in parts])


def _write_list(item: Writer, least: int, most: float, separator: str, values: object) -> str:
    if isinstance(values, Joined):
        values = _split_into_items(item, values)
    elif isinstance(values, dict):
        values = list(values.items())
    if not isinstance(values, (list, tuple, set, frozenset)):
        raise Refusal(values, ["a list"])
    if not least <= len(values) <= most:
        limit = f"at least {least}" if len(values) < least else f"at most {most}"
        raise Refusal(values, [f"a list of {limit}"])
    texts = [item(value) for value in values]
    # The order of a set differs between runs, and that of its texts does not.
    return separator.join(sorted(texts) if isinstance(values, _SETS) else texts)


def _split_into_items(item: Writer, text: str) -> list[str]:
    """Cut a text as soon as an item can be written. What is left over is the last item."""
    parts = []
    start = 0
    for end in range(1, len(text) + 1):
        with suppress(Refusal):
            item(text[start:end])
            parts.append(text[start:end])
            start = end
    return [*parts, text[start:]] if start < len(text) else parts


def _write_as_itself(node: Node[object], otherwise: Writer, value: object) -> str:
    """Most joined text is the very text that was read, and then we need not cut it up."""
    if isinstance(value, str):
        result = parse_all(node.match, value)
        if result.status and result.value == value:
            return value
    return otherwise(value)


def _write_parts(items: Sequence[Writer], value: object) -> str:
    """Cut a text or a list into one part for each writer."""
    if not isinstance(value, str | list):
        raise Refusal(value, ["text or a list"])
    # This has the text of the parts so far, for each offset at which they can end.
    written = {0: ""}
    for number, item in enumerate(items, 1):
        earlier, written = written, {}
        for start, text in earlier.items():
            first_end = len(value) if number == len(items) else start
            for end in range(first_end, len(value) + 1):
                part = Joined(value[start:end]) if isinstance(value, Joined) else value[start:end]
                with suppress(Refusal):
                    written.setdefault(end, text + item(part))
    if len(value) not in written:
        raise Refusal(value, reason=f"{value!r} cannot be cut into the parts that are joined")
    return written[len(value)]


def _write_by_table(
    node: nodes.Tabled[object], cached_item: Writer, run: Writer, values: object
) -> str:
    if node.table and isinstance(values, list):
        # A value that cannot be hashed is a TypeError, and the plain writer then deals with it.
        with suppress(TypeError):
            return "".join(map(cached_item, values))
    return run(values)


def _write_with_length(length: Writer, body: Writer, counts_items: bool, value: object) -> str:
    text = body(value)
    measured = value if counts_items and isinstance(value, Sized) else text
    try:
        return length(len(measured)) + text
    except Refusal as refusal:
        reason = f"{measured!r} has a length that cannot be written: {refusal}"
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
    refused[key] = value, Refusal(value)
    before = _refused.set(refused)
    try:
        text = make_writer()(value)
    except Refusal as refusal:
        # Each option around this one would otherwise try the same value again.
        refused[key] = value, refusal
        raise
    except RecursionError:
        # A value that is only a little too deep is refused when it is read back.
        raise UnwritableError(TOO_DEEP) from None
    finally:
        _refused.reset(before)
    del refused[key]
    return text
