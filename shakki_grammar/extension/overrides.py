"""The overrides that make a dialect, those that a user may give, and the rules that result."""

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
    for meaning, letter in _letters_of(dialect):
        rules.append(rule(meaning.value, string(letter).result(meaning)))
    return tuple(map(_dialect_override, rules))


def _letters_of(dialect: Dialect) -> list[tuple[Color | Kind, str]]:
    # A letter's rule is named after its color or its kind. A pawn has no letter, and no rule.
    letters: list[tuple[Color | Kind, str]] = [*dialect.colors.items(), *dialect.letters.items()]
    return [(meaning, letter) for meaning, letter in letters if letter]


def _dialect_override(own_rule: Parser[object]) -> Override:
    assert isinstance(own_rule, Rule)
    return Override(own_rule.name, replace(own_rule, has_dialect=True), is_dialect=True)


def header_of(dialect: Dialect) -> Parser[int]:
    """Return the rule `header` in a dialect."""
    return override(grammar.header, dialect_overrides(dialect))


def any_magic(*others: str) -> str:
    """Return a pattern for the first word of a record, in our two dialects or in these others."""
    words = sorted({FINNISH.magic, ENGLISH.magic, *others})
    return f"(?:{'|'.join(map(re.escape, words))})"


def header_pattern(*others: str) -> re.Pattern[str]:
    """Return a pattern that finds the header of a record, in the same dialects as `any_magic`."""
    # A magic word alone may be just a word, so we also ask for the first digit of the version.
    return re.compile(f"{any_magic(*others)}[0-9]")


def follows_dialects(parser: Parser[object]) -> bool:
    """Tell whether a parser of players takes every letter from a rule that a dialect overrides."""
    rules = [node for node in descendants(parser) if isinstance(node, Rule)]
    names = {each.name for each in rules if each.is_documented and not each.has_dialect}
    return all(meaning.value in names for meaning, letter in _letters_of(FINNISH))


# A user's overrides.


class Overridable(TypedDict, total=False):
    """The rules inside a chunk's data, each with the type that an override must have."""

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
    """Check one argument of `with_syntax`, or raise `TypeError`."""
    if keyword not in Overridable.__annotations__:
        is_a_rule = keyword in grammar.__all__ or f"{keyword}_" in grammar.__all__
        why = (
            f"{keyword} cannot be replaced, since the header, the date and the frame of a chunk "
            "are what let any reader skip a chunk and split a file"
            if is_a_rule
            else f"{keyword} is not a rule of CMT or PLR (with_chunk gives another tag its syntax)"
        )
        raise TypeError(f"{why}; choose from {', '.join(Overridable.__annotations__)}")
    if not isinstance(parser, Parser):
        raise TypeError(f"the replacement of {keyword} must be a parsy.Parser, not {parser!r}")
    return Override(keyword.replace("_", "-"), parser)


def uses_overridable_rules(parser: Parser[object]) -> bool:
    """Tell whether some grammar might read with another version of this parser."""
    return any(name.replace("-", "_") in Overridable.__annotations__ for name in rule_names(parser))


def require_no_cycle(overrides: Sequence[Override]) -> None:
    """Raise `ValueError` if overrides use each other, since each would undo the other."""
    uses: dict[str, set[str]] = {each.name: set() for each in overrides}
    for name, parser, _ in overrides:
        uses[name] |= rule_names(parser) - {name}
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        names = " and ".join(sorted(set(error.args[1])))
        raise ValueError(
            f"the replacements of {names} use each other's rules, which are replaced there too; "
            'spell one of them out, as in string("R").result(Kind.ROOK)'
        ) from None


class Syntax:
    """The rules of `shakki_grammar.grammar` as one `Grammar` has them. It is ``Grammar.syntax``."""

    def __init__(
        self,
        dialect: Dialect,
        overrides: Sequence[Override],
        chunk: Parser[Chunk[object]],
        record: Parser[ChessFile],
    ) -> None:
        letters = dialect_overrides(dialect)
        if not letters:
            # A rule from here must keep its letters in another dialect. So Finnish overrides each
            # rule that a dialect would with that very rule, which only sets its `has_dialect`.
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
