"""The two values with which the format is extended: `ChunkType` and `Grammar`.

`SHAKKI` and `CHESS` are built from them at the end of this file, just as a user's grammar is.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Generic, TypeVar

from . import grammar
from .checker import RULES, Rule
from .combinators import Parser
from .combinators.failures import diagnostic_of
from .combinators.primitives import parse_all
from .diagnostics import Diagnostic, UnwritableError
from .frames import END_TAG, TAG_WIDTH
from .messages import explained
from .syntax import ENGLISH, FINNISH, ChessFile, Chunk, Comment, Dialect, Player
from .writer import SURROGATE, new_chunk, write_chunk, write_player

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class ChunkType(Generic[T]):
    """What a tag means: the class of its values, and how its data is parsed and written."""

    tag: str
    type: type[T]
    parser: Parser[T]
    write: Callable[[T], str]

    def __post_init__(self) -> None:
        require_tag(self.tag)
        if not isinstance(self.parser, Parser):
            raise TypeError(f"the parser of {self.tag} must be a parsy.Parser, not {self.parser!r}")

    def read(self, data: str) -> T | Diagnostic:
        """Parse a chunk's data. A fault's offsets count from the start of the chunk."""
        result = parse_all(self.parser, data)
        if result.status:
            return result.value
        fault = diagnostic_of(result, data, "bad-chunk")
        data_start = len(write_chunk(self.tag, ""))
        return replace(fault, span=fault.span.shifted(data_start))

    def chunk(self, value: T) -> Chunk[T]:
        """Make a chunk of `value`, or raise `UnwritableError` if it would not read back equal."""
        if not isinstance(value, self.type):
            raise TypeError(f"a {self.tag} chunk holds a {self.type.__name__}, not {value!r}")
        chunk = new_chunk(self.tag, self.write(value), value)

        read_back = self.read(chunk.data)
        if isinstance(read_back, Diagnostic):
            raise UnwritableError(
                f"{self.tag} wrote {chunk.data!r}, which its own parser refuses: "
                f"{read_back.message}"
            )
        can_be_compared = type(value).__eq__ is not object.__eq__
        if can_be_compared and read_back != value:
            raise UnwritableError(
                f"{self.tag} wrote {value!r} as {chunk.data!r}, which reads back as {read_back!r}"
            )
        return replace(chunk, value=read_back)


def require_tag(tag: str) -> None:
    """Raise `ValueError` unless a chunk can have this tag."""
    has_line_break = "\r" in tag or "\n" in tag
    if len(tag) != TAG_WIDTH or has_line_break or SURROGATE.search(tag):
        raise ValueError(f"a tag is three characters with no line break, and {tag!r} is not")
    if tag == END_TAG:
        raise ValueError(f"the tag {END_TAG!r} ends a record, and cannot be a chunk's")


@dataclass(frozen=True, eq=False)
class Grammar:
    """A dialect, the parser for the data of each known tag, and the rules.

    A grammar is immutable, so threads can share one. Each ``with_`` method gives a new grammar.
    """

    dialect: Dialect
    bodies: tuple[tuple[str, Parser[object]], ...] = field(default=(), repr=False)
    rules: tuple[Rule, ...] = field(default=(), repr=False)

    @staticmethod
    def of(dialect: Dialect) -> Grammar:
        """Make the plain grammar of a dialect: CMT, PLR and the format's rules."""
        return Grammar(dialect, rules=RULES).with_chunk(CMT).with_chunk(player_type(dialect))

    def with_chunk(self, chunk_type: ChunkType[T], *, replace: bool = False) -> Grammar:
        """Give a grammar that also reads this type of chunk."""
        tag = chunk_type.tag
        bodies = dict(self.bodies)
        if tag in bodies and not replace:
            raise ValueError(
                f"the tag {tag!r} is taken; pass replace=True to give it a new meaning"
            )
        if tag == "PLR" and not issubclass(chunk_type.type, Player):
            raise ValueError(
                "the values of PLR must be Player, since the rules and the board are made of them"
            )
        bodies[tag] = chunk_type.parser
        return Grammar(self.dialect, tuple(bodies.items()), self.rules)

    def with_rule(self, rule: Rule) -> Grammar:
        """Give a grammar that also checks this rule."""
        if not callable(rule):
            raise TypeError(f"a rule is a function from a ChessFile to diagnostics, not {rule!r}")
        return Grammar(self.dialect, self.bodies, (*self.rules, rule))

    @cached_property
    def chunk(self) -> Parser[Chunk[object]]:
        """The parser of one chunk."""
        return grammar.chunk(dict(self.bodies))

    @cached_property
    def record(self) -> Parser[ChessFile]:
        """The parser of one record."""
        return explained(grammar.record(self.dialect, self.chunk), self.dialect)


CMT = ChunkType("CMT", Comment, parser=grammar.cmt_data, write=lambda comment: comment.text)


@cache
def player_type(dialect: Dialect) -> ChunkType[Player]:
    """Give the type of the PLR chunks of a dialect."""
    parser = explained(grammar.plr_data(dialect), dialect, whole=True)
    return ChunkType("PLR", Player, parser, write=partial(write_player, dialect))


SHAKKI = Grammar.of(FINNISH)
"""The grammar of the Finnish dialect, which is the default."""

CHESS = Grammar.of(ENGLISH)
"""The grammar of the English dialect."""


def grammars_with(own: Grammar | None) -> tuple[Grammar, ...]:
    """List the grammars that a header chooses from. A user's own comes first, so that it wins."""
    return (own, SHAKKI, CHESS) if own else (SHAKKI, CHESS)
