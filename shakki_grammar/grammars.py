"""`Grammar`: a dialect with its chunk types and rules. `SHAKKI` and `CHESS` are built as a user would extend them."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import TypeVar

from . import grammar
from .checker import RULES, Rule
from .chunk_type import ChunkType
from .combinators import Parser
from .syntax import ChessFile, Chunk, Comment, Dialect, Player
from .writer import write_player

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Grammar:
    """Immutable, so threads can share one. Each ``with_`` method gives a new grammar."""

    dialect: Dialect
    bodies: tuple[tuple[str, Parser[object]], ...] = field(default=(), repr=False)
    rules: tuple[Rule, ...] = field(default=(), repr=False)

    @staticmethod
    def of(dialect: Dialect) -> Grammar:
        """The plain grammar of a dialect: CMT, PLR and the format's rules."""
        return Grammar(dialect, rules=RULES).with_chunk(CMT).with_chunk(player_type(dialect))

    def with_chunk(self, chunk_type: ChunkType[T], *, replace: bool = False) -> Grammar:
        """A grammar that also reads this type of chunk."""
        bodies = dict(self.bodies)
        if chunk_type.tag in bodies and not replace:
            raise ValueError(f"the tag {chunk_type.tag!r} is taken; pass replace=True to give it a new meaning")
        if chunk_type.tag == "PLR" and not issubclass(chunk_type.type, Player):
            raise ValueError("the values of PLR must be Player, since the rules and the board are made of them")
        bodies[chunk_type.tag] = chunk_type.parser
        return Grammar(self.dialect, tuple(bodies.items()), self.rules)

    def with_rule(self, rule: Rule) -> Grammar:
        """A grammar that also checks this rule."""
        if not callable(rule):
            raise TypeError(f"a rule is a function from a ChessFile to diagnostics, not {rule!r}")
        return Grammar(self.dialect, self.bodies, (*self.rules, rule))

    @cached_property
    def chunk(self) -> Parser[Chunk[object]]:
        return grammar.chunk(dict(self.bodies))

    @cached_property
    def record(self) -> Parser[ChessFile]:
        return grammar.record(self.dialect, self.chunk)


CMT = ChunkType("CMT", Comment, parser=grammar.comment, write=lambda comment: comment.text)


@cache
def player_type(dialect: Dialect) -> ChunkType[Player]:
    return ChunkType("PLR", Player, parser=grammar.player(dialect), write=partial(write_player, dialect))


SHAKKI = Grammar.of(grammar.FINNISH)
CHESS = Grammar.of(grammar.ENGLISH)


def grammars_with(own: Grammar | None) -> tuple[Grammar, ...]:
    """The grammars that a record's header chooses from. A user's own comes first, and so reads its dialect."""
    return (own, SHAKKI, CHESS) if own else (SHAKKI, CHESS)
