"""Puts other parsers in the place of the grammar's rules. Dialects and `with_syntax` both do this.

A rule is recognized as the very object in `grammar.py`. What takes its place is marked with the
rule's name, so that it is recognized too when someone builds on it.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, TypeAlias, TypedDict, TypeVar

from .. import grammar
from ..combinators import Parser, digits, string
from ..combinators.built import Built, Recipe, recipe_of
from ..combinators.internals import step
from ..combinators.naming import called
from ..combinators.replacing import in_place_of, parts_in, replaced, with_parts_replaced
from ..pieces import Color, Kind, Square
from ..syntax import Comment, Dialect, Player

T = TypeVar("T")

Swaps: TypeAlias = "Mapping[Parser[object], Parser[object]]"
"""Rules of `grammar.py`, each with the parser that stands for it."""


class Replaceable(TypedDict, total=False):
    """The rules inside a chunk's data, each with the type that a replacement must have."""

    cmt_data: Parser[Comment]
    plr_data: Parser[Player]
    color: Parser[Color]
    black: Parser[Color]
    white: Parser[Color]
    name: Parser[str]
    piece: Parser[tuple[Kind, Square]]
    king: Parser[Kind]
    queen: Parser[Kind]
    rook: Parser[Kind]
    bishop: Parser[Kind]
    knight: Parser[Kind]
    square: Parser[Square]


_NAME_OF: dict[Parser[object], str] = {
    getattr(grammar, name): name for name in Replaceable.__annotations__
}


class Replacement(NamedTuple):
    """One argument of `with_syntax`."""

    name: str
    parser: Parser[object]


class Mark(NamedTuple):
    """Which rule a parser is a version of, and the replacements of that rule that are in it."""

    name: str
    applied: tuple[Replacement, ...] = ()


def replacement(name: str, parser: object) -> Replacement:
    """Check one argument of `with_syntax`, or raise `TypeError`."""
    if name not in Replaceable.__annotations__:
        is_a_rule = name in grammar.__all__ or f"{name}_" in grammar.__all__
        why = (
            f"{name} cannot be replaced, since the header, the date and the frame of a chunk "
            "are what let any reader skip a chunk and split a file"
            if is_a_rule
            else f"{name} is not a rule of CMT or PLR (with_chunk gives another tag its syntax)"
        )
        raise TypeError(f"{why}; choose from {', '.join(Replaceable.__annotations__)}")
    if not isinstance(parser, Parser):
        raise TypeError(f"the replacement of {name} must be a parsy.Parser, not {parser!r}")
    return Replacement(name, parser)


def require_no_circle(replacements: Sequence[Replacement]) -> None:
    """Raise `ValueError` if replacements use each other, since each would undo the other."""
    uses: dict[str, set[str]] = {each.name: set() for each in replacements}
    for name, parser in replacements:
        uses[name] |= names_in(parser) - {name}
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        names = " and ".join(sorted(set(error.args[1])))
        raise ValueError(
            f"the replacements of {names} use each other's rules, which are replaced there too; "
            'spell one of them out, as in string("R").result(Kind.ROOK)'
        ) from None


def rules_of(dialect: Dialect) -> Swaps:
    """Give the rules in which a dialect has its own letters."""
    own: Swaps = {
        grammar.magic: string(dialect.magic).desc(_label_of(grammar.magic)),
        grammar.version: digits(dialect.version_digits).desc(_label_of(grammar.version)),
        grammar.black: string(dialect.black).result(Color.BLACK),
        grammar.white: string(dialect.white).result(Color.WHITE),
        grammar.king: string(dialect.king).result(Kind.KING),
        grammar.queen: string(dialect.queen).result(Kind.QUEEN),
        grammar.rook: string(dialect.rook).result(Kind.ROOK),
        grammar.bishop: string(dialect.bishop).result(Kind.BISHOP),
        grammar.knight: string(dialect.knight).result(Kind.KNIGHT),
    }
    return {rule: in_place_of(rule, parser) for rule, parser in own.items()}


def swapped(parser: Parser[T], swaps: Mapping[Hashable, object]) -> Parser[T]:
    """Put each of these parsers and functions in the place of the one that it stands for."""
    return replaced(parser, lambda part: swaps.get(part) if callable(part) else None)


def with_replacements(
    parser: Parser[T], replacements: Sequence[Replacement], dialect_rules: Swaps
) -> Parser[T]:
    """Replace each rule wherever the parser uses it, and inside the replacements too.

    Inside its own replacement, a rule stands for what it was before: an earlier replacement, or
    else the dialect's rule, or else itself.
    """

    def again(inner: Parser[object], left_out: Sequence[Replacement]) -> Parser[object]:
        remaining = [each for each in replacements if each not in left_out]
        return with_replacements(inner, remaining, dialect_rules)

    def substitute(part: object) -> Parser[object] | None:
        if not isinstance(part, Parser):
            return None
        mark = mark_of(part)
        if mark is None:
            # A replacement that is also used by hand must not be put inside itself.
            itself = [each for each in replacements if each.parser is part]
            return again(part, itself) if itself else dialect_rules.get(part)

        own = [each for each in replacements if each.name == mark.name]
        new = [each for each in own if each not in mark.applied]
        if new:
            # The latest replacement wins, and inside it the rule has only the earlier ones.
            latest = new[-1]
            body = again(latest.parser, left_out=own[own.index(latest) :])
        elif part in _NAME_OF:
            # Nobody has replaced this rule of `grammar.py`, but a rule inside it may be.
            body = dialect_rules.get(part) or with_parts_replaced(part, substitute)
        else:
            # This version has its own replacements already, so it gets only those of other rules.
            body = again(_body_of(part), left_out=own)
        return _marked(body, Mark(mark.name, (*mark.applied, *new)))

    return replaced(parser, substitute)


def mark_of(part: object) -> Mark | None:
    """Tell which replaceable rule a parser is a version of, if any."""
    if isinstance(part, Parser) and part in _NAME_OF:
        return Mark(_NAME_OF[part])
    name, parts, _ = recipe_of(part)
    return parts[1] if name == "rule" and isinstance(parts[1], Mark) else None


def marks_in(parser: Parser[object]) -> list[Mark]:
    """List the replaceable rules that a parser uses."""
    return list(filter(None, map(mark_of, parts_in(parser))))


def names_in(parser: Parser[object]) -> set[str]:
    """Name the replaceable rules that a parser uses."""
    return {mark.name for mark in marks_in(parser)}


def _marked(parser: Parser[T], mark: Mark) -> Parser[T]:
    # It has the very same step, so the mark costs no time.
    return called(mark.name, Built(step(parser), Recipe("rule", (parser, mark), _marked)))


def _body_of(marked: Parser[object]) -> Parser[object]:
    body = recipe_of(marked).parts[0]
    assert isinstance(body, Parser)
    return body


def _label_of(rule: Parser[object]) -> str:
    label = recipe_of(rule).parts[1]
    assert isinstance(label, str)
    return label
