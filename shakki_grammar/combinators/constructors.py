"""The functions that build nodes: typed versions of parsy's, and a few that parsy lacks.

Most of the added functions read a whole field in one step. A step costs about a microsecond, so a
grammar that is built from single characters is slow.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from enum import Enum
from functools import partial
from math import inf
from typing import Literal, Never, TypeVar, overload

from ..diagnostics import Diagnostic, Span, require
from . import nodes
from ._parsy import Parser, Result
from .nodes import Seq, as_node
from .results import Explain, Hint, Message, failed, find_mismatch, is_coded
from .rules import children, descendants
from .writing import write

T = TypeVar("T")
U = TypeVar("U")
Member = TypeVar("Member", bound=Enum)

# These are the types of the parsers in a `seq` or an `alt`.
A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")
E = TypeVar("E")
F = TypeVar("F")
G = TypeVar("G")
H = TypeVar("H")


# Combinators that parsy also has.


any_char: Parser[str] = nodes.Rule(nodes.CharFrom(None), "any", is_documented=True)
eof: Parser[None] = nodes.Eof()
index: Parser[int] = nodes.Located(nodes.Success(None), nodes.start_offset)
line_info: Parser[tuple[int, int]] = nodes.Located(nodes.Success(None), nodes.line_and_column)


def string(expected_string: str, transform: Callable[[str], str] | None = None) -> Parser[str]:
    """Parse exactly this text. `transform` is applied to both texts before they are compared."""
    return nodes.Literal(expected_string, transform)


@overload
def regex(exp: str | re.Pattern[str], flags: int = 0, group: Literal[0] = 0) -> Parser[str]: ...
@overload
def regex(
    exp: str | re.Pattern[str], flags: int = 0, group: int | str | tuple[int | str] = ...
) -> Parser[str | None]: ...
@overload
def regex(
    exp: str | re.Pattern[str], flags: int = 0, group: tuple[int | str, ...] = ...
) -> Parser[tuple[str | None, ...]]: ...
def regex(
    exp: str | re.Pattern[str], flags: int = 0, group: int | str | tuple[int | str, ...] = 0
) -> Parser[object]:
    """Parse a match of a regular expression, and return its text or the text of `group`.

    The value of a group that did not take part in the match is `None`.
    """
    pattern = exp if isinstance(exp, re.Pattern) else re.compile(exp, flags)
    if group == 0:
        return nodes.Pattern(pattern)
    return nodes.Pattern(pattern, (group,) if isinstance(group, int | str) else group)


def char_from(string: str) -> Parser[str]:
    """Parse one of these characters."""
    return nodes.CharFrom(string)


def test_char(func: Callable[[str], bool], description: str) -> Parser[str]:
    """Parse one character for which `func` returns true."""
    return labelled(description, validated(any_char, func, description))


def success(value: T) -> Parser[T]:
    """Parse nothing, and return `value`."""
    return nodes.Success(value)


def fail(expected: str) -> Parser[Never]:
    """Return a parser that always fails and reports that `expected` was expected."""
    return nodes.Fail(expected)


def peek(parser: Parser[T]) -> Parser[T]:
    """Return the value of `parser` without consuming its text."""
    return nodes.Peek(as_node(parser))


@overload
def alt(
    a: Parser[A],
    b: Parser[B] = ...,
    c: Parser[C] = ...,
    d: Parser[D] = ...,
    e: Parser[E] = ...,
    f: Parser[F] = ...,
    g: Parser[G] = ...,
    h: Parser[H] = ...,
    /,
) -> Parser[A | B | C | D | E | F | G | H]: ...
@overload
def alt(*parsers: Parser[T]) -> Parser[T]: ...
def alt(*parsers: Parser[object]) -> Parser[object]:
    """Parse with the first of these parsers that matches, as ``|`` does."""
    return nodes.Alt.of(parsers)


def string_from(*strings: str, transform: Callable[[str], str] | None = None) -> Parser[str]:
    """Parse the longest of these texts that matches."""
    longest_first = sorted(strings, key=len, reverse=True)
    return alt(*[string(text, transform) for text in longest_first])


def from_enum(
    enum_cls: type[Member], transform: Callable[[str], str] | None = None
) -> Parser[Member]:
    """Parse the value of a member of an enum, and return the member."""
    longest_first = sorted(enum_cls, key=lambda member: len(str(member.value)), reverse=True)
    return alt(*[string(str(each.value), transform).result(each) for each in longest_first])


@overload
def seq(a: Parser[A], /) -> Seq[A]: ...
@overload
def seq(a: Parser[A], b: Parser[B], /) -> Seq[A, B]: ...
@overload
def seq(a: Parser[A], b: Parser[B], c: Parser[C], /) -> Seq[A, B, C]: ...
@overload
def seq(a: Parser[A], b: Parser[B], c: Parser[C], d: Parser[D], /) -> Seq[A, B, C, D]: ...
@overload
def seq(
    a: Parser[A], b: Parser[B], c: Parser[C], d: Parser[D], e: Parser[E], /
) -> Seq[A, B, C, D, E]: ...
@overload
def seq(
    a: Parser[A], b: Parser[B], c: Parser[C], d: Parser[D], e: Parser[E], f: Parser[F], /
) -> Seq[A, B, C, D, E, F]: ...
@overload
def seq(
    a: Parser[A],
    b: Parser[B],
    c: Parser[C],
    d: Parser[D],
    e: Parser[E],
    f: Parser[F],
    g: Parser[G],
    /,
) -> Seq[A, B, C, D, E, F, G]: ...
@overload
def seq(
    a: Parser[A],
    b: Parser[B],
    c: Parser[C],
    d: Parser[D],
    e: Parser[E],
    f: Parser[F],
    g: Parser[G],
    h: Parser[H],
    /,
) -> Seq[A, B, C, D, E, F, G, H]: ...
@overload
def seq(*parsers: Parser[object]) -> Parser[list[object]]: ...
@overload
def seq(**named: Parser[object]) -> Parser[dict[str, object]]: ...
def seq(*parsers: Parser[object], **named: Parser[object]) -> Parser[object]:
    """Run parsers one after another, and return a list of their values.

    Use ``.combine(function)`` to pass the values to a function. If the parsers are passed as
    keyword arguments, the value is a dict, as in parsy.
    """
    if not named:
        return Seq(tuple(map(as_node, parsers)))
    if parsers:
        raise ValueError("seq takes either positional or keyword arguments, not both")
    tagged = [as_node(parser).tag(name) for name, parser in named.items()]
    return nodes.Map(Seq(tuple(map(as_node, tagged))), dict)


# Combinators for formats with fixed widths and sizes.

rest: Parser[str] = nodes.Rest()
"""Parse all the text that is left, line breaks included."""


def digits(width: int, low: int = 0, high: int | None = None) -> Parser[int]:
    """Parse a number of exactly `width` ASCII digits, from `low` to `high`.

    >>> digits(2, 1, 12).parse("07")
    7
    """
    largest = 10**width - 1
    highest = largest if high is None else high
    if low or high is not None:
        description = f"a number from {low:0{width}} to {highest:0{width}}"
    else:
        description = "a digit" if width == 1 else f"{width} digits"
    return nodes.Digits(width, max(low, 0), min(highest, largest), description)


def one_of(table: Mapping[str, T]) -> Parser[T]:
    """Parse a key of `table`, and return its value. All keys must have the same length.

    >>> one_of({"y": True, "n": False}).parse("n")
    False
    """
    widths = {len(key) for key in table}
    if len(widths) != 1:
        raise ValueError(f"one_of needs keys of one length, not {list(table)}")
    return nodes.OneOf(dict(table), widths.pop(), " or ".join(map(repr, table)))


def tokens(pattern: str, convert: Callable[[str], T]) -> Parser[tuple[T, ...]]:
    """Parse the rest of the text as consecutive matches of `pattern`, and convert each match."""
    return regex(pattern).map(convert).many().map(tuple) << eof


def switch(
    key: Parser[U], cases: Mapping[U, Parser[T]], default: Parser[T] | None = None
) -> Parser[T]:
    """Parse a key, and then continue with its parser in `cases`, or with `default`.

    Unlike ``|``, this never backtracks from a case that fails.
    """
    case_nodes: dict[object, nodes.Node[T]] = {
        value: as_node(parser) for value, parser in cases.items()
    }
    if default is None:
        default = fail(" or ".join([_describe_key(key, value) for value in cases]) or "no key")

    # If the default always fails, an unknown key is the mistake, so we report the error at the key.
    match default:
        case nodes.Fail(expected):
            key = validated(key, case_nodes.__contains__, expected)
        case nodes.Coded(nodes.Fail(expected), explain):
            known_key = validated(key, case_nodes.__contains__, expected)
            key = nodes.Coded(as_node(known_key), explain)
    return nodes.Switch(as_node(key), case_nodes, as_node(default))


def _describe_key(key: Parser[U], value: U) -> str:
    try:
        return repr(write(key, value))
    except (TypeError, ValueError):
        return repr(value)


def validated(parser: Parser[T], predicate: Callable[[T], object], expected: str) -> Parser[T]:
    """Parse with `parser`, and fail unless `predicate` returns true for the value.

    The error marks all the text that `parser` matched.

    >>> validated(digits(2), lambda number: number % 2 == 0, "an even number").parse("08")
    8
    """
    require(expected, str, "a description of the expected value as the third argument")
    if not callable(predicate):
        raise TypeError(f"the predicate must be a function that takes the value, not {predicate!r}")
    return nodes.Validated(as_node(parser), predicate, expected)


def counted(count: Parser[int], item: Parser[T]) -> Parser[list[T]]:
    """Parse a count, and then that many items. Writing computes the count.

    >>> counted(digits(1), digits(2)).parse("20730")
    [7, 30]
    """
    return nodes.Counted(as_node(count), as_node(item))


def located(parser: Parser[T], build: Callable[[T, str, int, int], U]) -> Parser[U]:
    """Parse with `parser`, and return ``build(value, text, start, end)``.

    Inside `length_prefixed`, and therefore inside a chunk, `text` is only the sized data. parsy's
    `mark` is similar, but it counts the lines from the start of the text every time it is used.

    The offsets count from the start of `text`, as those of `index` and `line_info` do.
    """
    return nodes.Located(as_node(parser), build)


@overload
def length_prefixed(size: Parser[int], body: Parser[T]) -> Parser[T]: ...
@overload
def length_prefixed(
    size: Parser[int], body: Parser[T], *, recover: str | None
) -> Parser[T | Diagnostic]: ...
def length_prefixed(
    size: Parser[int], body: Parser[T], *, recover: str | None = None
) -> Parser[object]:
    """Parse a size, take that many characters, and parse all of them with `body`.

    With `recover`, parsing continues after a body that fails. The value is then the body's
    diagnostic. `recover` is the code of that diagnostic, unless the failure already has a code.

    >>> length_prefixed(digits(1), rest).many().parse("2ab3cde")
    ['ab', 'cde']
    """
    return nodes.LengthPrefixed(as_node(size), as_node(body), recover)


def tabled_many(item: Parser[T]) -> Parser[list[T]]:
    """Parse ``item.many()``, using a lookup table if the item matches few different texts.

    Each function in the item must return the same immutable value for the same arguments. See
    `nodes.Tabled` for how the table works.
    """
    calls = [node for node in descendants(item) if isinstance(node, nodes.Map | nodes.Combine)]
    run = nodes.Repetition(as_node(item), 0, inf)
    return nodes.Tabled(run, pure=tuple(node.function for node in calls))


# Names and error messages.


def rule(name: str, parser: Parser[T], alphabet: tuple[Parser[str], ...] = ()) -> Parser[T]:
    """Make a documented rule, which a grammar can override by its name.

    Each rule in `alphabet` matches one character. If a character set in a regex contains all the
    characters of such a rule, the ABNF prints the rule's name for them.
    """
    letters = tuple(map(as_node, alphabet))
    return nodes.Rule(as_node(parser), name, is_documented=True, alphabet=letters)


def labelled(label: str, parser: Parser[T], explain: Explain | None = None) -> Parser[T]:
    """Report a failure as ``parser.desc(label)`` does, without making the parser a named rule."""
    return nodes.Described(as_node(parser), label, explain=explain)


def checked(parser: Parser[T], check: Callable[[T, str, int, int], T | Diagnostic]) -> Parser[T]:
    """Parse with `parser`, and return ``check(value, text, start, end)``.

    If `check` returns a diagnostic, the parser fails with that diagnostic.
    """
    return nodes.Checked(as_node(parser), check)


def coded(
    parser: Parser[T],
    code: str,
    message: str,
    help: Hint = None,
    *,
    label: Hint = None,
    width: int | None = None,
    unless: Parser[Never] | None = None,
) -> Parser[T]:
    """Add a code, a message and help to a parser's failure. The failure keeps its position.

    In the message, ``{found}`` is replaced with the parser's text, up to the end of the word in
    which the parser failed. With `width`, it is replaced with that many characters from the
    position of the failure.

    A word ends at white space, a comma or a semicolon. A value that a function rejected, and sized
    data that ends too early, are always marked whole, even with `width`.

    A failure that already has a code from an inner `coded` keeps it. The parser `unless` is tried
    at the position of the error. If it fails with a code, its error is reported instead.

    The code is kept through ``|``, `many`, `until` and the other combinators. It is lost inside a
    `desc`, and inside the `until` of one of parsy's own parsers.

    The built-in rules, such as `piece`, keep their own code and help inside your parser. Putting
    `coded` or `desc` around such a rule replaces them.
    """
    node = as_node(parser)
    longest = _max_length(node) if width is None and "{found}" in message else None
    template = Message(code, message, help, 1 if width is None else width, label)
    return nodes.Coded(node, partial(_fail_with, template, longest, unless))


def fault(
    code: str, message: str, help: Hint = None, *, label: Hint = None, width: int = 1
) -> Parser[Never]:
    """Return a parser that always fails, with a code and a message as in `coded`."""
    return coded(fail(message), code, message, help, label=label, width=width)


def _fail_with(
    message: Message,
    longest: float | None,
    unless: Parser[Never] | None,
    parser: Parser[object],
    result: Result[object],
    text: str,
    start: int,
) -> Result[Never]:
    at = result.furthest
    if unless:
        specific_failure = unless(text, at)
        if is_coded(specific_failure):
            return failed(specific_failure)
    if mismatch := find_mismatch(result):
        return message.fail(text, at, mismatch.span.shifted(at), mismatch.cause)
    if longest is None:
        return message.fail(text, at)

    # If the parser started long before the error, quoting from its start would not help.
    if at - start > _MAX_WORD_LENGTH:
        start = at
    # The next field may follow with no separator, so we mark no more than the parser could match.
    limit = start + int(min(longest, 2 * _MAX_WORD_LENGTH))
    word = _WORD.match(text, at, limit)
    return message.fail(text, at, Span(start, word.end() if word else at + 1))


_WORD = re.compile(r"[^\s,;]+")
_MAX_WORD_LENGTH = 20


def _max_length(node: nodes.Node[object]) -> float:
    """Return the maximum number of characters that a node can match, or infinity if unknown.

    A case for a new node is optional. Without one, the ``{found}`` of a `coded` around the node
    extends to the end of the word.
    """
    match node:
        case nodes.Literal(text):
            return len(text)
        case nodes.CharFrom():
            return 1
        case nodes.Digits(width) | nodes.OneOf(_, width):
            return width
        case nodes.Seq() | nodes.Then() | nodes.Skip() | nodes.Wrapper():
            return sum(map(_max_length, children(node)))
        case nodes.Alt() | nodes.Optional():
            return max(map(_max_length, children(node)), default=0)
        case nodes.Repetition(item, _, most, None) if 0 < most < inf:
            return most * _max_length(item)
    return inf


# parsy's ready-made parsers. They come last, since they call the functions above.

whitespace: Parser[str] = regex(r"\s+")
letter: Parser[str] = test_char(str.isalpha, "a letter")
digit: Parser[str] = test_char(str.isdigit, "a digit")
decimal_digit: Parser[str] = char_from("0123456789")
