"""A tree of ABNF expressions, functions that build it in its simplest form, and its printer.

The output is the ABNF of RFC 5234, with the ``%s`` of RFC 7405 for case-sensitive strings.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

Expression: TypeAlias = (
    "Text | Characters | Row | Choice | Repeat | Prose | Condition | Remarked | Rule"
)

Ranges: TypeAlias = tuple[range, ...]
"""A set of characters, as sorted ranges of code points."""


@dataclass(frozen=True)
class Text:
    """One fixed text."""

    text: str
    ignores_case: bool = False


@dataclass(frozen=True)
class Characters:
    """One character from a set."""

    ranges: Ranges


@dataclass(frozen=True)
class Row:
    """A sequence of items."""

    items: tuple[Expression, ...]


@dataclass(frozen=True)
class Choice:
    """One of the options."""

    options: tuple[Expression, ...]


@dataclass(frozen=True)
class Repeat:
    """An item that is repeated from `least` to `most` times. `None` means no upper limit."""

    item: Expression
    least: int
    most: int | None


@dataclass(frozen=True)
class Prose:
    """An ABNF prose value: a description in words of text that ABNF cannot express."""

    words: str


@dataclass(frozen=True)
class Condition:
    """A condition that must be true at this position. It consumes no text.

    It is printed as `words` followed by `subject`.
    """

    words: str
    subject: Expression | None = None


@dataclass(frozen=True)
class Remarked:
    """An item whose ABNF needs a comment. ``{}`` in `words` is replaced with `subject`."""

    item: Expression
    words: str
    subject: Expression


@dataclass(eq=False)
class Rule:
    """An expression with a name. A rule may be recursive, so its body is filled in later."""

    name: str
    body: Expression
    # When two rules have the same name, a rule of the format keeps it and a `desc` is renamed.
    is_from_desc: bool = False


EMPTY = Text("")
NO_TEXT = Choice(())
END_OF_TEXT = Condition("end of text")

DIGITS = range(ord("0"), ord("9") + 1)

# A text file cannot contain a surrogate, so surrogates are excluded.
ANY_CHARACTER: Ranges = (range(0xD800), range(0xE000, 0x110000))


def row(*items: Expression) -> Expression:
    """Build a sequence of items, and join adjacent texts into one."""
    kept: list[Expression] = []
    for item in items:
        for each in item.items if isinstance(item, Row) else [item]:
            last = kept[-1] if kept else None
            if isinstance(last, Text) and isinstance(each, Text) and _can_join(last, each):
                kept[-1] = Text(last.text + each.text, last.ignores_case)
            elif each != EMPTY:
                kept.append(each)
    if not kept:
        return EMPTY
    return kept[0] if len(kept) == 1 else Row(tuple(kept))


def choice(*options: Expression) -> Expression:
    """Build a choice. Nested choices are flattened, and duplicate options are dropped."""
    flat: list[Expression] = []
    for option in options:
        flat += option.options if isinstance(option, Choice) else [option]
    kept = tuple(dict.fromkeys(flat))
    return kept[0] if len(kept) == 1 else Choice(kept)


def repeat(item: Expression, least: int = 0, most: int | None = None) -> Expression:
    """Build a repetition, or a simpler expression if the limits allow one."""
    if most is not None and most < least:
        return NO_TEXT
    if most == 0:
        return EMPTY
    return item if least == most == 1 else Repeat(item, least, most)


def characters(ranges: Ranges) -> Expression:
    """Build a set of characters. A set of one character becomes a `Text`."""
    if not ranges:
        return NO_TEXT
    is_one = len(ranges) == 1 and len(ranges[0]) == 1
    return Text(chr(ranges[0].start)) if is_one else Characters(ranges)


def group_into_ranges(members: Iterable[str]) -> Ranges:
    """Group characters into ranges of consecutive code points."""
    runs: list[range] = []
    for point in sorted(set(map(ord, members))):
        start = runs.pop().start if runs and runs[-1].stop == point else point
        runs.append(range(start, point + 1))
    return tuple(runs)


def without(ranges: Ranges, unwanted: Ranges) -> Ranges:
    """Return the characters of `ranges` that are not in `unwanted`."""
    for gap in unwanted:
        pieces = []
        for run in ranges:
            before = range(run.start, min(run.stop, gap.start))
            after = range(max(run.start, gap.stop), run.stop)
            pieces += [before, after]
        ranges = tuple(piece for piece in pieces if piece)
    return ranges


def walk_expression(expression: Expression) -> Iterator[Expression]:
    """Yield an expression and all its parts, from left to right. This does not enter a rule."""
    yield expression
    parts: tuple[Expression, ...] = ()
    match expression:
        case Row(items) | Choice(items):
            parts = items
        case Repeat(item):
            parts = (item,)
        case Condition(_, subject) if subject:
            parts = (subject,)
        case Remarked(item, _, about):
            parts = (item, about)
    for part in parts:
        yield from walk_expression(part)


def _can_join(first: Text, second: Text) -> bool:
    return first.ignores_case == second.ignores_case


# Printing.

_WIDTH = 80

# A quoted string in ABNF can contain any printable ASCII character except the quote itself.
_QUOTABLE = re.compile(r"[ !#-~]+")
_QUOTABLE_OR_ONE = re.compile(rf"{_QUOTABLE.pattern}|.", re.DOTALL)
_NOT_IN_PROSE = re.compile(r"[^ -=?-~]")


def format_rule(rule: Rule) -> str:
    """Format a rule with its comments. A long choice continues on further lines."""
    first, *others = _format_options(rule.body)
    indent = " " * len(rule.name)
    lines = [f"{rule.name} = {first}"]
    for option in others:
        longer = f"{lines[-1]} / {option}"
        if len(longer) <= _WIDTH:
            lines[-1] = longer
        else:
            lines.append(f"{indent} / {option}")
    lines += [f"{indent} ; {remark}" for remark in collect_remarks(rule)]
    return "\n".join(lines)


def collect_remarks(rule: Rule) -> list[str]:
    """Return the comments that a rule needs, without duplicates."""
    remarked = [part for part in walk_expression(rule.body) if isinstance(part, Remarked)]
    return list(
        dict.fromkeys(part.words.format(_format_element(part.subject)) for part in remarked)
    )


def format_expression(expression: Expression) -> str:
    """Format an expression on one line."""
    return " / ".join(_format_options(expression))


def describe_condition(condition: Condition) -> str:
    """Describe a condition in words."""
    if condition.subject is None:
        return condition.words
    return f"{condition.words} {_format_element(condition.subject)}"


def _format_options(expression: Expression) -> list[str]:
    """Format each option of a choice. Any other expression counts as one option."""
    match expression:
        case Remarked(item):
            return _format_options(item)
        case Choice(options) if options:
            return [text for option in options for text in _format_options(option)]
        case Characters(ranges):
            return [_format_range(run) for run in ranges]
    return [" ".join(_format_items(expression))]


def _format_items(expression: Expression) -> list[str]:
    """Format each item of a sequence. Any other expression counts as one item."""
    match expression:
        case Remarked(item):
            return _format_items(item)
        case Row(items):
            return [text for item in items for text in _format_items(item)]
        case Text(text, ignores_case):
            pieces = _QUOTABLE_OR_ONE.findall(text)
            return [_format_string(piece, ignores_case) for piece in pieces] or ['""']
        case Rule(name):
            return [name]
        case Repeat(item, 0, 1):
            return [f"[{format_expression(item)}]"]
        case Repeat(item, least, most):
            count = least if least == most else f"{least or ''}*{most or ''}"
            return [f"{count}{_format_element(item)}"]
        case Prose(words):
            return [_format_prose(words)]
        case Condition():
            # The prose value is repeated zero times, so a program can still run the rest of the
            # rule.
            return ["0" + _format_prose(describe_condition(expression))]
        case Choice(()):
            return [_format_prose("no text fits")]
    options = _format_options(expression)
    return options if len(options) == 1 else [f"({' / '.join(options)})"]


def _format_element(expression: Expression) -> str:
    """Format an expression as one element, so that a repeat count can be put before it."""
    items = _format_items(expression)
    text = " ".join(items)
    has_a_count = text[0] in "*0123456789"
    return f"({text})" if len(items) > 1 or has_a_count else text


def _format_string(piece: str, ignores_case: bool) -> str:
    if piece == '"':
        return "DQUOTE"
    if not _QUOTABLE.fullmatch(piece):
        return f"%x{ord(piece):02X}"
    has_letters = piece.lower() != piece.upper()
    return f'%s"{piece}"' if has_letters and not ignores_case else f'"{piece}"'


def _format_range(run: range) -> str:
    if run == DIGITS:
        return "DIGIT"
    if len(run) == 1:
        return _format_string(chr(run.start), ignores_case=False)
    return f"%x{run[0]:02X}-{run[-1]:02X}"


def _format_prose(words: str) -> str:
    """Format a prose value. It can contain only printable ASCII characters other than ``>``."""
    allowed = _NOT_IN_PROSE.sub(lambda found: f"%x{ord(found[0]):02X}", words)
    return f"<{allowed}>"
