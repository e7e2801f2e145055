"""What ABNF can say, as a tree. The functions build it in its simplest form."""

from __future__ import annotations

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
