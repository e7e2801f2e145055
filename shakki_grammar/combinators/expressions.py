"""What ABNF can say, as a tree that is built in its simplest form, and its text.

The text is the ABNF of RFC 5234, with the ``%s`` of RFC 7405 for exact case.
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
"""A set of characters, as runs of code points in order."""


@dataclass(frozen=True)
class Text:
    """One fixed text."""

    text: str
    ignores_case: bool = False


@dataclass(frozen=True)
class Characters:
    """One character out of several."""

    ranges: Ranges


@dataclass(frozen=True)
class Row:
    """Items one after another."""

    items: tuple[Expression, ...]


@dataclass(frozen=True)
class Choice:
    """One of the options."""

    options: tuple[Expression, ...]


@dataclass(frozen=True)
class Repeat:
    """An item from `least` to `most` times. `None` is no limit."""

    item: Expression
    least: int
    most: int | None


@dataclass(frozen=True)
class Prose:
    """Text that only words can describe."""

    words: str


@dataclass(frozen=True)
class Condition:
    """Something that must hold at this place, and takes no text. `subject` ends the words."""

    words: str
    subject: Expression | None = None


@dataclass(frozen=True)
class Remarked:
    """An item that needs a comment to be exact. ``{}`` in the words stands for `subject`."""

    item: Expression
    words: str
    subject: Expression


@dataclass(eq=False)
class Rule:
    """An expression with a name. A rule may be inside itself, so its body is filled in later."""

    name: str
    body: Expression
    # When two rules want one name, a rule of the format keeps it, and a `desc` gives way.
    is_from_desc: bool = False


EMPTY = Text("")
NO_TEXT = Choice(())
END_OF_TEXT = Condition("end of text")

DIGITS = range(ord("0"), ord("9") + 1)

# No text file can hold a surrogate, so those are left out.
ANY_CHARACTER: Ranges = (range(0xD800), range(0xE000, 0x110000))


def row(*items: Expression) -> Expression:
    """Put items in a row, and join the texts that touch."""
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
    """Make a choice in which no option is a choice itself, or is there twice."""
    flat: list[Expression] = []
    for option in options:
        flat += option.options if isinstance(option, Choice) else [option]
    kept = tuple(dict.fromkeys(flat))
    return kept[0] if len(kept) == 1 else Choice(kept)


def repeat(item: Expression, least: int = 0, most: int | None = None) -> Expression:
    """Repeat an item, unless the numbers make that needless."""
    if most is not None and most < least:
        return NO_TEXT
    if most == 0:
        return EMPTY
    return item if least == most == 1 else Repeat(item, least, most)


def characters(ranges: Ranges) -> Expression:
    """Make a choice of characters. If there is only one, it is a text."""
    if not ranges:
        return NO_TEXT
    is_one = len(ranges) == 1 and len(ranges[0]) == 1
    return Text(chr(ranges[0].start)) if is_one else Characters(ranges)


def ranges_of(members: Iterable[str]) -> Ranges:
    """Gather characters into runs."""
    runs: list[range] = []
    for point in sorted(set(map(ord, members))):
        start = runs.pop().start if runs and runs[-1].stop == point else point
        runs.append(range(start, point + 1))
    return tuple(runs)


def without(ranges: Ranges, unwanted: Ranges) -> Ranges:
    """Take some characters out of a set."""
    for gap in unwanted:
        pieces = []
        for run in ranges:
            before = range(run.start, min(run.stop, gap.start))
            after = range(max(run.start, gap.stop), run.stop)
            pieces += [before, after]
        ranges = tuple(piece for piece in pieces if piece)
    return ranges


def everything_in(expression: Expression) -> Iterator[Expression]:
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
        yield from everything_in(part)


def _can_join(first: Text, second: Text) -> bool:
    return first.ignores_case == second.ignores_case


# Printing.

_WIDTH = 80

# ABNF's quotes can hold printable ASCII, but not the quote itself.
_QUOTABLE = re.compile(r"[ !#-~]+")
_QUOTABLE_OR_ONE = re.compile(rf"{_QUOTABLE.pattern}|.", re.DOTALL)
_NOT_IN_PROSE = re.compile(r"[^ -=?-~]")


def rule_text(rule: Rule) -> str:
    """Print a rule with its comments. A long choice goes on in further lines."""
    first, *others = _options(rule.body)
    indent = " " * len(rule.name)
    lines = [f"{rule.name} = {first}"]
    for option in others:
        longer = f"{lines[-1]} / {option}"
        if len(longer) <= _WIDTH:
            lines[-1] = longer
        else:
            lines.append(f"{indent} / {option}")
    lines += [f"{indent} ; {remark}" for remark in remarks_on(rule)]
    return "\n".join(lines)


def remarks_on(rule: Rule) -> list[str]:
    """List the comments that a rule needs, each once."""
    remarked = [part for part in everything_in(rule.body) if isinstance(part, Remarked)]
    return list(dict.fromkeys(part.words.format(_as_one(part.subject)) for part in remarked))


def text_of(expression: Expression) -> str:
    """Print an expression on one line."""
    return " / ".join(_options(expression))


def words_of(condition: Condition) -> str:
    """Say a condition in words."""
    if condition.subject is None:
        return condition.words
    return f"{condition.words} {_as_one(condition.subject)}"


def _options(expression: Expression) -> list[str]:
    """Print each option of an expression. One that is no choice has just one."""
    match expression:
        case Remarked(item):
            return _options(item)
        case Choice(options) if options:
            return [text for option in options for text in _options(option)]
        case Characters(ranges):
            return [_range_text(run) for run in ranges]
    return [" ".join(_items(expression))]


def _items(expression: Expression) -> list[str]:
    """Print each item of an expression. One that is no row has just one."""
    match expression:
        case Remarked(item):
            return _items(item)
        case Row(items):
            return [text for item in items for text in _items(item)]
        case Text(text, ignores_case):
            pieces = _QUOTABLE_OR_ONE.findall(text)
            return [_piece_text(piece, ignores_case) for piece in pieces] or ['""']
        case Rule(name):
            return [name]
        case Repeat(item, 0, 1):
            return [f"[{text_of(item)}]"]
        case Repeat(item, least, most):
            count = least if least == most else f"{least or ''}*{most or ''}"
            return [f"{count}{_as_one(item)}"]
        case Prose(words):
            return [_prose(words)]
        case Condition():
            # A prose value that is there zero times lets a program read the rest of the rule.
            return ["0" + _prose(words_of(expression))]
        case Choice(()):
            return [_prose("no text fits")]
    options = _options(expression)
    return options if len(options) == 1 else [f"({' / '.join(options)})"]


def _as_one(expression: Expression) -> str:
    """Print an expression so that a count can stand before it."""
    items = _items(expression)
    text = " ".join(items)
    has_a_count = text[0] in "*0123456789"
    return f"({text})" if len(items) > 1 or has_a_count else text


def _piece_text(piece: str, ignores_case: bool) -> str:
    if piece == '"':
        return "DQUOTE"
    if not _QUOTABLE.fullmatch(piece):
        return f"%x{ord(piece):02X}"
    has_letters = piece.lower() != piece.upper()
    return f'%s"{piece}"' if has_letters and not ignores_case else f'"{piece}"'


def _range_text(run: range) -> str:
    if run == DIGITS:
        return "DIGIT"
    if len(run) == 1:
        return _piece_text(chr(run.start), ignores_case=False)
    return f"%x{run[0]:02X}-{run[-1]:02X}"


def _prose(words: str) -> str:
    """Put words in angle brackets, which can hold printable ASCII but not their own end."""
    allowed = _NOT_IN_PROSE.sub(lambda found: f"%x{ord(found[0]):02X}", words)
    return f"<{allowed}>"
