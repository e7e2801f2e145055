"""The English dialect, and the overrides that turn the rules of `grammar.py` into any dialect's."""

import re
from functools import cache

from . import grammar
from .combinators import Parser, digits, string
from .combinators.constructors import rule
from .combinators.rules import Override, override
from .grammar import FINNISH
from .messages import field
from .pieces import Color, Kind
from .syntax import Dialect

ENGLISH = Dialect(
    "CHESS", 3, white="W", black="B", king="K", queen="Q", rook="R", bishop="B", knight="N"
)


@cache
def dialect_overrides(dialect: Dialect) -> tuple[Override, ...]:
    """Return the overrides of the header and the letters. Finnish needs none."""
    if dialect == FINNISH:
        return ()
    overrides = [
        Override("magic", field("magic", string(dialect.magic))),
        Override("version", field("version", digits(dialect.version_digits))),
    ]
    letters: list[tuple[Color | Kind, str]] = [*dialect.colors.items(), *dialect.letters.items()]
    for meaning, letter in letters:
        # A letter's rule is named after its color or its kind. A pawn has no letter, and no rule.
        if letter:
            name = meaning.value
            overrides.append(Override(name, rule(name, string(letter).result(meaning))))
    return tuple(overrides)


def header_of(dialect: Dialect) -> "Parser[int]":
    """Return the rule `header` in a dialect."""
    return override(grammar.header, dialect_overrides(dialect))


def any_magic(*others: str) -> str:
    """Return a pattern for the first word of a record, in our two dialects or in these others."""
    words = sorted({FINNISH.magic, ENGLISH.magic, *others})
    return f"(?:{'|'.join(map(re.escape, words))})"
