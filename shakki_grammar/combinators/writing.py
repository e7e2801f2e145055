"""Writes a value as the text that a parser would read it from, by undoing each node.

The parser is walked once to build a *writer*, which can then write any number of values.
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
from .comparing import has_equality, values_equal
from .nodes import Node, narrow
from .results import TOO_DEEP, build_diagnostic, describe_expected, find_mismatch, parse_all
from .rules import list_layers
from .undoing import (
    Fill,
    Inverse,
    Joined,
    cannot_undo,
    cannot_undo_node,
    find_inverse,
    fixed_text,
    named_parts,
    separator_text,
)

T = TypeVar("T")

Writer: TypeAlias = Callable[[object], str]

_LOOKS_AROUND = re.compile(r"\(\?(?:=|<=)")

# An inverse raises one of these for a value that it cannot handle, such as one that lacks a field.
_WRONG_VALUE = (ValueError, TypeError, AttributeError, LookupError, ArithmeticError)

# No number in a text format is padded to more digits than this.
_MAX_NUMBER_WIDTH = 20

# No text field is padded to more characters than this.
_MAX_FIELD_WIDTH = 200

# These characters only separate tokens, and have no other meaning.
_SEPARATORS = " \t\r\n,;"

_SETS = (set, frozenset)

Pad: TypeAlias = Callable[[str, int], str]
_SPACE_PADS: list[Pad] = [str.ljust, str.rjust]
_NUMBER_PADS: list[Pad] = [str.zfill, str.rjust]

# While a recursive parser is writing, this maps a parser and the id of a value to the value and its
# rejection.
_rejected: ContextVar[dict[tuple[object, int], tuple[object, RejectedValue]]] = ContextVar(
    "rejected"
)


class RejectedValue(Exception):
    """Raised when a node cannot write `value`. It has either what was `expected` or a `reason`."""

    def __init__(self, value: object, expected: Collection[str] = (), reason: str = "") -> None:
        self.value = value
        self.expected = expected
        self.reason = reason

    def __str__(self) -> str:
        expected = " or ".join(dict.fromkeys(self.expected))
        if not expected:
            return self.reason or f"no alternative accepts {self.value!r}"
        return f"expected {expected}, not {self.value!r}"


def write(parser: Parser[T], value: T) -> str:
    """Return the text that `parser` parses as `value`.

    Raise `UnwritableError` if there is no such text. Raise `TypeError` if the parser has a step
    that cannot be undone.

    The parser does not keep the text that ``>>``, ``<<`` or `sep_by` discards, or that of a name
    such as ``_sep`` in `combine_dict`. That text is written in its shortest form, or as its first
    alternative. If it matters which separator was in the file, give each separator a value.

    A `switch` whose key is a `peek` is written with the first case that accepts the value. In any
    other `switch`, exactly one case must accept it. Use `tag`, or a class for each case, to tell
    the cases apart.

    A dict from ``seq(key, value).combine(Pair).many().map(dict)`` is written in the dict's order.
    For mypy, `Pair` must be a `NamedTuple`. The items of a set are sorted by their texts.

    A field of fixed width is padded with spaces if it is mapped with `str.strip`, `str.lstrip` or
    `str.rstrip`, up to a width of 200. ``length_prefixed(success(9), body)`` is padded too. A
    number gets leading zeros if its parser accepts them.

    >>> from shakki_grammar.combinators import digits, string
    >>> write(digits(2).sep_by(string(",")), [7, 12])
    '07,12'
    """
    require(parser, Parser, "a parser and then a value")
    try:
        text = build_writer(parser)(value)
    except RejectedValue as rejection:
        raise UnwritableError(str(rejection)) from rejection.__cause__
    read_back(parser, text, value, "the writer")
    return text


def read_back(parser: Parser[T], text: str, value: T, who: str) -> T:
    """Parse the text that was written for `value`, and return the parsed value.

    Raise `UnwritableError` if the text does not parse, or if its value differs from `value`. `who`
    is the name of the writer in that error.
    """
    result = parse_all(parser, text)
    if not result.status:
        error = build_diagnostic(result, text, "bad-syntax", parser)
        message = f"{who} wrote {text!r}, which its own parser rejects: {error.message}"
        raise UnwritableError(message) from error.cause
    if not values_equal(result.value, value):
        wrote, read = _format_value(value), _format_value(result.value)
        raise UnwritableError(f"{who} wrote {wrote} as {text!r}, which reads back as {read}")
    return result.value


def _format_value(value: object) -> str:
    """Return the repr of a value, or its attributes if the repr would show only an address."""
    if has_equality(value) or type(value).__repr__ is not object.__repr__:
        return repr(value)
    attributes = object.__getstate__(value) or {}
    return f"a {type(value).__name__} with the attributes {attributes!r}"


# The walk.


def build_writer(parser: Parser[object]) -> Writer:
    """Build the writer of a parser, or raise `TypeError` if a node cannot be undone."""
    optional_texts = []

    def skip(text: str) -> str:
        optional_texts.append(text)
        return ""

    shortest = _build_node_writer(parser, skip)
    if not any(map(_keep_if_separator, optional_texts)):
        return shortest
    # Two tokens may merge if the optional space between them is omitted. In that case we write it.
    spaced = _build_node_writer(parser, _keep_if_separator)
    in_lines = _build_node_writer(parser, lambda text: _keep_if_separator(text).replace(" ", "\n"))
    options = [shortest, lambda value: spaced(value).strip(_SEPARATORS), spaced, in_lines]
    return partial(_write_first, narrow(parser), options)


def _keep_if_separator(text: str) -> str:
    return "" if text.strip(_SEPARATORS) else text


def _build_node_writer(
    parser: Parser[object], fill: Fill, ancestors: tuple[Node[object], ...] = ()
) -> Writer:
    """Build the writer of a node. `ancestors` are the nodes that contain it.

    This is the writing walk. A case returns a writer: a function that takes a value and returns its
    text. The writer raises `RejectedValue` for a value that has no text.

    For a child whose value is dropped, ``fixed_text(child, fill)`` returns the text to write.
    `_write_between` puts such text before or after the output of another writer. The case for a
    combinator that cannot be written raises ``cannot_undo_node(node)``.
    """
    node = narrow(parser)
    if node in ancestors:
        # The node is recursive, so its writer is built only when a value is nested this deep.
        return partial(_write_nested, node, cache(partial(_build_node_writer, node, fill)))

    def child_writer(child: Parser[object]) -> Writer:
        return _build_node_writer(child, fill, (*ancestors, node))

    match node:
        case nodes.Literal(text):
            return partial(_write_key, {text: text})
        case nodes.Pattern(groups=groups) if groups:
            raise cannot_undo("the step 'regex group'", "build the parser from other combinators")
        case nodes.Pattern(pattern) if _LOOKS_AROUND.search(pattern.pattern):
            # This regex depends on the text around it, so it is checked only when the whole text is
            # read back.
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
            # These consume no text. Their value depends on the text around them.
            return lambda value: ""
        case nodes.Fail(expected):
            return partial(_reject, expected)

        case nodes.Combine(function=operator.add):
            parts = partial(_write_parts, list(map(child_writer, _list_operands(node))))
            return partial(_write_as_itself, node, parts)
        case nodes.Map(inner, function) if function in (str.strip, str.rstrip, str.lstrip):
            pads = _SPACE_PADS[1:] if function is str.lstrip else _SPACE_PADS
            return partial(_write_padded, pads, _MAX_FIELD_WIDTH, child_writer(inner))
        case nodes.Map(inner, function) if function is int:
            padded = partial(_write_padded, _NUMBER_PADS, _MAX_NUMBER_WIDTH, child_writer(inner))
            return partial(_write_inverse, find_inverse(node), padded)
        case nodes.Map(inner, nodes.concatenate):
            parts = partial(_write_inverse, find_inverse(node), child_writer(inner))
            return partial(_write_as_itself, node, parts)
        case nodes.CombineDict(nodes.Then(dropped, kept), function):
            return child_writer(nodes.Then(dropped, nodes.CombineDict(kept, function)))
        case nodes.CombineDict(nodes.Skip(kept, dropped), function):
            return child_writer(nodes.Skip(nodes.CombineDict(kept, function), dropped))
        case nodes.CombineDict(row) if named := named_parts(row):
            by_name = [
                (name, child_writer(nodes.Constant(part, None) if nodes.is_dropped(name) else part))
                for name, part in named
            ]
            return partial(_write_inverse, find_inverse(node), partial(_write_by_name, by_name))
        case nodes.Map(row, function) if function is dict and (named := named_parts(row)):
            return partial(_write_by_name, [(name, child_writer(part)) for name, part in named])
        case nodes.Map(inner) | nodes.Combine(inner) | nodes.CombineDict(inner):
            return partial(_write_inverse, find_inverse(node), child_writer(inner))
        case nodes.Located():
            # The function received the text, so its inverse can return that text.
            return partial(_write_inverse, find_inverse(node), _write_any_text)
        case nodes.Constant(inner, value):
            return partial(_write_key, {fixed_text(inner, fill): value})
        case nodes.Validated(inner):
            return partial(_write_validated, node, child_writer(inner))
        case nodes.Described(inner):
            return partial(_write_described, node, child_writer(inner))
        case nodes.Checked(inner) | nodes.Coded(inner) | nodes.Rule(inner) | nodes.Remark(inner):
            return child_writer(inner)
        case nodes.Tabled(run):
            # An item with a table has few values, so we can cache the text of each.
            return partial(_write_by_table, node, cache(child_writer(run.item)), child_writer(run))

        case nodes.Seq(items):
            return partial(_write_row, list(map(child_writer, items)))
        case nodes.Then(dropped, kept):
            return partial(_write_between, fixed_text(dropped, fill), child_writer(kept), "")
        case nodes.Skip(kept, dropped):
            return partial(_write_between, "", child_writer(kept), fixed_text(dropped, fill))
        case nodes.Alt(options):
            return partial(_write_first, node, list(map(child_writer, options)))
        case nodes.Optional(item, default):
            return partial(
                _write_first, node, [child_writer(item), child_writer(nodes.Success(default))]
            )
        case nodes.Repetition(item, least, most, separator):
            between = separator_text(separator, fill) if separator else ""
            return partial(_write_list, child_writer(item), least, most, between)
        case nodes.Until(item, ending, least, most, takes_ending):
            run = nodes.Repetition(item, least, most)
            return child_writer(run + ending.times(1) if takes_ending else run)
        case nodes.Switch(key, cases, default) if isinstance(list_layers(key)[-1], nodes.Peek):
            return partial(_write_first, node, list(map(child_writer, [*cases.values(), default])))
        case nodes.Switch(key, cases):
            # The default case cannot be written, because the value does not say which key was read.
            by_key = {key_value: child_writer(case) for key_value, case in cases.items()}
            return partial(_write_switch, node, child_writer(key), by_key)
        case nodes.LengthPrefixed(nodes.Success(int(width)), body):
            pads = [*_SPACE_PADS, str.zfill]
            writers = [partial(_write_to_width, pad, width, child_writer(body)) for pad in pads]
            return partial(_write_first, node, writers)
        case nodes.LengthPrefixed(size, body):
            return partial(_write_with_length, child_writer(size), child_writer(body), False)
        case nodes.Counted(count, item):
            return partial(_write_with_length, child_writer(count), child_writer(item.many()), True)
        case nodes.forward_declaration(target=target):
            if target:
                return child_writer(target)
            return partial(_write_nested, node, cache(partial(_build_target_writer, node)))
        case nodes.Opaque() | nodes.ShouldFail() | nodes.Bind():
            raise cannot_undo_node(node)
        case _:
            assert_never(node)


def _build_target_writer(declaration: nodes.forward_declaration[object]) -> Writer:
    if declaration.target is None:
        raise cannot_undo("a forward_declaration that is not defined", "call its become() first")
    return build_writer(declaration)


def _list_operands(node: Node[object]) -> list[Node[object]]:
    """List the parsers of ``a + b + c``, which Python groups as ``(a + b) + c``."""
    match node:
        case nodes.Combine(nodes.Seq(items), operator.add):
            return [operand for item in items for operand in _list_operands(item)]
    return [node]


# The writers. The walk binds every argument except the last one, which is the value.


def _write_any_text(value: object) -> str:
    if not isinstance(value, str):
        raise RejectedValue(value, ["text"])
    return value


def _write_text(node: Node[object], value: object) -> str:
    """Write a value that is its own text, or a set of the characters of that text."""
    text = "".join(sorted(map(str, value))) if isinstance(value, _SETS) else _write_any_text(value)
    result = node.match(text, 0)
    if result.status and result.index == len(text):
        return text
    raise RejectedValue(
        value, [describe_expected(result.expected or node.match("", 0).expected) or "other text"]
    )


def _write_digits(digits: nodes.Digits, value: object) -> str:
    if not isinstance(value, int) or not digits.low <= value <= digits.high:
        raise RejectedValue(value, [digits.description])
    return str(int(value)).zfill(digits.width)


def _write_padded(pads: Sequence[Pad], widest: int, inner: Writer, value: object) -> str:
    """Write a text with as much padding as the parser needs."""
    text = _write_any_text(value)
    for pad in pads:
        for width in range(len(text), widest + 1):
            with suppress(RejectedValue):
                return inner(pad(text, width))
    return inner(text)


def _write_to_width(pad: Pad, width: int, inner: Writer, value: object) -> str:
    text = inner(value)
    if len(text) > width:
        raise RejectedValue(value, [f"a value of at most {width} characters"])
    return pad(text, width)


def _write_key(table: Mapping[str, object], value: object) -> str:
    """Write the first key of `table` that maps to the value."""
    # In Python, False equals 0, so we first look for the identical object.
    for text, meaning in table.items():
        if meaning is value:
            return text
    for text, meaning in table.items():
        if meaning == value:
            return text
    raise RejectedValue(value, list(map(repr, table.values())))


def _reject(expected: str, value: object) -> str:
    raise RejectedValue(value, [expected])


def _write_inverse(inverse: Inverse, inner: Writer, value: object) -> str:
    """Apply `inverse` to the value, and write the result with `inner`."""
    try:
        parts = inverse(value)
    except UnwritableError as error:
        raise RejectedValue(value, reason=str(error)) from error
    except _WRONG_VALUE as error:
        raise RejectedValue(value, reason=f"{value!r} cannot be taken apart: {error}") from error
    return inner(parts)


def _write_described(node: nodes.Described[object], inner: Writer, value: object) -> str:
    """Write with `inner`. If it rejects the value, report the description, as `desc` does."""
    try:
        return inner(value)
    except RejectedValue as rejection:
        raise RejectedValue(value, node.expected) from rejection.__cause__


def _write_validated(node: nodes.Validated[object], inner: Writer, value: object) -> str:
    """Write a value, and reject it if the predicate does.

    We parse the text instead of calling the predicate, so that it only receives values that parsing
    produces.
    """
    text = inner(value)
    if find_mismatch(parse_all(node.match, text)):
        raise RejectedValue(value, [node.expected])
    return text


def _write_between(before: str, inner: Writer, after: str, value: object) -> str:
    return before + inner(value) + after


def _write_switch(
    switch: Node[object], write_key: Writer, cases: Mapping[object, Writer], value: object
) -> str:
    """Write with the only case that accepts the value."""
    texts = {}
    rejections = []
    for key, case in cases.items():
        try:
            texts[key] = write_key(key) + case(value)
        except RejectedValue as rejection:
            rejections.append(rejection)
    if not texts:
        raise _choose_rejection(rejections, value)

    keys = list(texts)
    if len(keys) > 1:
        keys = [key for key in keys if _reads_as(switch, texts[key], value)] or keys
    # The value does not say which key was read, and choosing one could change what the text means.
    if len(keys) > 1:
        raise UnwritableError(
            f"the keys {keys[0]!r} and {keys[1]!r} both give {value!r}; "
            "add .tag(name) to each case to tell them apart"
        )
    return texts[keys[0]]


def _reads_as(node: Node[object], text: str, value: object) -> bool:
    result = parse_all(node.match, text)
    # In Python, False equals 0, so we compare the types too.
    return result.status and type(result.value) is type(value) and values_equal(result.value, value)


def _write_row(items: Sequence[Writer], values: object) -> str:
    if isinstance(values, Joined):
        return _write_parts(items, str(values))
    if not isinstance(values, list | tuple) or len(values) != len(items):
        raise RejectedValue(values, [f"{len(items)} values"])
    return "".join(map(operator.call, items, values))


def _write_by_name(parts: Sequence[tuple[str, Writer]], values: object) -> str:
    """Write a dict. It may omit the names that `combine_dict` drops."""
    names = [name for name, _ in parts if not nodes.is_dropped(name)]
    if not isinstance(values, Mapping) or not values.keys() >= set(names):
        raise RejectedValue(values, [f"a dict of {names}"])
    return "".join([write_part(values.get(name)) for name, write_part in parts])


def _write_list(item: Writer, least: int, most: float, separator: str, values: object) -> str:
    if isinstance(values, Joined):
        values = _split_into_items(item, values)
    elif isinstance(values, dict):
        values = list(values.items())
    if not isinstance(values, (list, tuple, set, frozenset)):
        raise RejectedValue(values, ["a list"])
    if not least <= len(values) <= most:
        limit = f"at least {least}" if len(values) < least else f"at most {most}"
        raise RejectedValue(values, [f"a list of {limit}"])
    texts = [item(value) for value in values]
    # The order of a set differs between runs, so we sort its texts.
    return separator.join(sorted(texts) if isinstance(values, _SETS) else texts)


def _split_into_items(item: Writer, text: str) -> list[str]:
    """Split a text into the shortest parts that `item` can write. Any rest is the last part."""
    parts = []
    start = 0
    for end in range(1, len(text) + 1):
        with suppress(RejectedValue):
            item(text[start:end])
            parts.append(text[start:end])
            start = end
    return [*parts, text[start:]] if start < len(text) else parts


def _write_as_itself(node: Node[object], fallback: Writer, value: object) -> str:
    """Write a joined string unchanged if it parses to itself, or else write it with `fallback`.

    A joined string is usually exactly the text that was read, so it rarely needs to be split.
    """
    if isinstance(value, str):
        result = parse_all(node.match, value)
        if result.status and result.value == value:
            return value
    return fallback(value)


def _write_parts(items: Sequence[Writer], value: object) -> str:
    """Split a string or a list into one part for each writer, and write the parts."""
    if not isinstance(value, str | list):
        raise RejectedValue(value, ["text or a list"])
    # This maps each offset at which the parts so far can end to the text that was written for them.
    written = {0: ""}
    for number, item in enumerate(items, 1):
        earlier, written = written, {}
        for start, text in earlier.items():
            first_end = len(value) if number == len(items) else start
            for end in range(first_end, len(value) + 1):
                part = Joined(value[start:end]) if isinstance(value, Joined) else value[start:end]
                with suppress(RejectedValue):
                    written.setdefault(end, text + item(part))
    if len(value) not in written:
        raise RejectedValue(
            value, reason=f"{value!r} cannot be split into the parts that the parser joins"
        )
    return written[len(value)]


def _write_by_table(
    node: nodes.Tabled[object], cached_item: Writer, run: Writer, values: object
) -> str:
    if node.table and isinstance(values, list):
        # An unhashable value raises TypeError, and the plain writer then handles it.
        with suppress(TypeError):
            return "".join(map(cached_item, values))
    return run(values)


def _write_with_length(length: Writer, body: Writer, counts_items: bool, value: object) -> str:
    text = body(value)
    measured = value if counts_items and isinstance(value, Sized) else text
    try:
        return length(len(measured)) + text
    except RejectedValue as rejection:
        reason = f"{measured!r} has a length that cannot be written: {rejection}"
        raise RejectedValue(value, reason=reason) from None


def _write_first(choice: Node[object], options: Sequence[Writer], value: object) -> str:
    """Write with the first option whose text the choice reads back as the value."""
    only_equal = []
    unread = []
    rejections = []
    for option in options:
        try:
            text = option(value)
        except RejectedValue as rejection:
            rejections.append(rejection)
            continue
        # If every other option rejected the value, there is nothing to choose, so we skip parsing.
        is_the_only_one = len(rejections) == len(options) - 1
        if is_the_only_one:
            return text
        result = parse_all(choice.match, text)
        if result.status and result.value is value:
            return text
        if not result.status or not values_equal(result.value, value):
            # A parser that looks ahead may accept this text only when more text follows it.
            unread.append(text)
        elif repr(result.value) == repr(value):
            return text
        else:
            # Equal values can still differ: False equals 0, and == may ignore some fields.
            only_equal.append(text)
    second_best = only_equal + unread
    if second_best:
        return second_best[0]
    raise _choose_rejection(rejections, value)


def _choose_rejection(rejections: list[RejectedValue], value: object) -> RejectedValue:
    """Return the most helpful rejection, or combine all of them into one.

    An option that rejects only a part of the value is probably the one that the user meant.
    """
    for rejection in rejections:
        if rejection.value is not value:
            return rejection
    expected = [each for rejection in rejections for each in rejection.expected]
    if expected or not rejections:
        return RejectedValue(value, expected or ["no value"])
    return RejectedValue(value, reason="; ".join(map(str, rejections)))


def _write_nested(node: Node[object], make_writer: Callable[[], Writer], value: object) -> str:
    """Write with a recursive parser."""
    rejected = _rejected.get({})
    key = node, id(value)
    if key in rejected:
        raise rejected[key][1]
    # A rule such as "(" >> rule << ")" could wrap the same value forever, so the value is rejected
    # while it is being written. We also store the value, so that Python cannot reuse its id.
    rejected[key] = value, RejectedValue(value)
    before = _rejected.set(rejected)
    try:
        text = make_writer()(value)
    except RejectedValue as rejection:
        # We store the rejection, or each enclosing option would try the same value again.
        rejected[key] = value, rejection
        raise
    except RecursionError:
        # A value that is only slightly too deep is rejected later, when it is read back.
        raise UnwritableError(TOO_DEEP) from None
    finally:
        _rejected.reset(before)
    del rejected[key]
    return text
