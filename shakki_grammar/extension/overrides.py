"""The overrides that define a dialect, a user's overrides, and the rules with both applied."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from graphlib import CycleError, TopologicalSorter
from typing import TypedDict, TypeVar

from .. import grammar
from ..combinators import Parser, digits, string
from ..combinators.constructors import rule
from ..combinators.nodes import Rule
from ..combinators.rules import Override, descendants, override, rule_names
from ..grammar import FINNISH
from ..messages import field
from ..pieces import Color, Kind, Square
from ..syntax import ChessFile, Chunk, Comment, Dialect, Player

T = TypeVar("T")


# Dialects.

ENGLISH = Dialect(
    "CHESS", 3, white="W", black="B", king="K", queen="Q", rook="R", bishop="B", knight="N"
)


@cache
def dialect_overrides(dialect: Dialect) -> tuple[Override, ...]:
    """Return the overrides of the header and the letters. Finnish needs none."""
    if dialect == FINNISH:
        return ()
    rules: list[Parser[object]] = [
        field("magic", string(dialect.magic)),
        field("version", digits(dialect.version_digits)),
    ]
    for meaning, letter in _list_letters(dialect):
        rules.append(rule(meaning.value, string(letter).result(meaning)))
    return tuple(map(_dialect_override, rules))


def _list_letters(dialect: Dialect) -> list[tuple[Color | Kind, str]]:
    # A letter's rule is named after its color or its kind. A pawn has no letter, and no rule.
    letters: list[tuple[Color | Kind, str]] = [*dialect.colors.items(), *dialect.letters.items()]
    return [(meaning, letter) for meaning, letter in letters if letter]


def _dialect_override(own_rule: Parser[object]) -> Override:
    assert isinstance(own_rule, Rule)
    return Override(own_rule.name, replace(own_rule, has_dialect=True), is_dialect=True)


def make_header_parser(dialect: Dialect) -> Parser[int]:
    """Return the rule `header` in a dialect."""
    return override(grammar.header, dialect_overrides(dialect))


def any_magic(*others: str) -> str:
    """Return a pattern that matches the magic word of a built-in dialect, or one of `others`."""
    words = sorted({FINNISH.magic, ENGLISH.magic, *others})
    return f"(?:{'|'.join(map(re.escape, words))})"


def header_pattern(*others: str) -> re.Pattern[str]:
    """Return a pattern that finds the header of a record, in the same dialects as `any_magic`."""
    # A magic word may also occur in ordinary text, so we require the first digit of the version
    # too.
    return re.compile(f"{any_magic(*others)}[0-9]")


def follows_dialects(parser: Parser[object]) -> bool:
    """Return whether a PLR parser takes all its letters from rules that a dialect can override."""
    rules = [node for node in descendants(parser) if isinstance(node, Rule)]
    names = {each.name for each in rules if each.is_documented and not each.has_dialect}
    return all(meaning.value in names for meaning, letter in _list_letters(FINNISH))


# A user's overrides.


class Overridable(TypedDict, total=False):
    """The rules that `Grammar.with_syntax` can override, each with the type of its parser.

    To make a new rule of CMT or PLR overridable, add it here as well as to `Syntax`.
    """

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


def make_override(keyword: str, parser: object) -> Override:
    """Build an `Override` from one argument of `with_syntax`, or raise `TypeError`."""
    if keyword not in Overridable.__annotations__:
        is_a_rule = keyword in grammar.__all__ or f"{keyword}_" in grammar.__all__
        why = (
            f"{keyword} cannot be replaced, since every reader relies on the header, the date and "
            "the layout of a chunk to skip chunks and split files"
            if is_a_rule
            else f"{keyword} is not a rule of CMT or PLR (use with_chunk to define another tag)"
        )
        raise TypeError(f"{why}; choose from {', '.join(Overridable.__annotations__)}")
    if not isinstance(parser, Parser):
        raise TypeError(f"the override of {keyword} must be a parsy.Parser, not {parser!r}")
    return Override(keyword.replace("_", "-"), parser)


def uses_overridable_rules(parser: Parser[object]) -> bool:
    """Return whether the parser uses a rule that a grammar can override."""
    return any(name.replace("-", "_") in Overridable.__annotations__ for name in rule_names(parser))


def require_no_cycle(overrides: Sequence[Override]) -> None:
    """Raise `ValueError` if overrides use each other's rules, since they would cancel out."""
    uses: dict[str, set[str]] = {each.name: set() for each in overrides}
    for name, parser, _ in overrides:
        uses[name] |= rule_names(parser) - {name}
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        names = " and ".join(sorted(set(error.args[1])))
        raise ValueError(
            f"the overrides of {names} use each other's rules, which are overridden there too; "
            'write one of them without the rule, as in string("R").result(Kind.ROOK)'
        ) from None


class Syntax:
    """The rules of `shakki_grammar.grammar`, with the dialect and overrides of one `Grammar`.

    Get it from ``Grammar.syntax``. Every rule in `grammar.py` needs an attribute here.
    """

    def __init__(
        self,
        dialect: Dialect,
        overrides: Sequence[Override],
        chunk: Parser[Chunk[object]],
        record: Parser[ChessFile],
    ) -> None:
        letters = dialect_overrides(dialect)
        if not letters:
            # A rule from `Grammar.syntax` must keep its letters when it is used in another dialect.
            # Finnish has no overrides, so we override each rule that a dialect can change with
            # itself. The only effect is to set `has_dialect`, which protects the rule.
            names = [each.name for each in dialect_overrides(ENGLISH)]
            letters = tuple(_dialect_override(getattr(grammar, name)) for name in names)
        all_overrides = [*letters, *overrides]

        def own(rule: Parser[T]) -> Parser[T]:
            return override(rule, all_overrides)

        self.any_ = grammar.any_
        self.in_tag = grammar.in_tag
        self.space = grammar.space
        self.magic = own(grammar.magic)
        self.version = own(grammar.version)
        self.header = own(grammar.header)
        self.day = grammar.day
        self.month = grammar.month
        self.year = grammar.year
        self.date = grammar.date
        self.tag = grammar.tag
        self.size = grammar.size
        self.data = grammar.data
        self.end = grammar.end
        self.cmt_data = own(grammar.cmt_data)
        self.black = own(grammar.black)
        self.white = own(grammar.white)
        self.color = own(grammar.color)
        self.name = own(grammar.name)
        self.king = own(grammar.king)
        self.queen = own(grammar.queen)
        self.rook = own(grammar.rook)
        self.bishop = own(grammar.bishop)
        self.knight = own(grammar.knight)
        self.square = own(grammar.square)
        self.piece = own(grammar.piece)
        self.plr_data = own(grammar.plr_data)
        self.chunk = chunk
        self.record = record
        self.file = override(grammar.file, [Override("record", record)])
