"""The two values with which the format is extended: `ChunkType` and `Grammar`.

`SHAKKI` and `CHESS` are built from them at the end of this file, just as a user's grammar is.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Any, Generic, TypeAlias, TypeVar

from . import grammar, long_values
from .checker import RULES, Rule
from .combinators import Parser
from .combinators.failures import diagnostic_of
from .combinators.running import parse_all
from .diagnostics import Diagnostic, UnwritableError
from .frames import END_TAG, TAG_WIDTH
from .messages import explained
from .mistakes import require
from .syntax import (
    CONTINUED,
    ENGLISH,
    FINNISH,
    ChessFile,
    Chunk,
    Comment,
    Dialect,
    Player,
    span_in_run,
)
from .writer import SURROGATE, new_chunk, require_fit, write_chunk, write_player

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class ChunkType(Generic[T]):
    """What a tag means: the class of its values, and how its data is parsed and written.

    `describe` gives a value's line in `shakki show` and `shakki inspect`. With `long`, a value may
    have any length, and takes as many chunks as it needs.
    """

    tag: str
    type: type[T]
    parser: Parser[T]
    write: Callable[[T], str]
    describe: Callable[[T], str] | None = field(default=None, kw_only=True)
    long: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        require(self.tag, str, "a tag of three characters")
        require_tag(self.tag)
        if not isinstance(self.parser, Parser):
            raise TypeError(f"the parser of {self.tag} must be a parsy.Parser, not {self.parser!r}")
        if not callable(self.write) or not callable(self.describe or str):
            raise TypeError(f"write and describe of {self.tag} must be functions of a value")
        if self.long and self.tag in ("CMT", "PLR"):
            raise ValueError(f"every reader knows {self.tag} as one chunk, so it cannot be long")

    def read(self, data: str) -> T | Diagnostic:
        """Parse a chunk's data. A fault's offsets count from the start of the chunk."""
        head = write_chunk(self.tag, "")
        value = _read_data(self, data)
        if isinstance(value, Diagnostic):
            return replace(value, span=value.span.shifted(len(head)))
        return value

    def chunk(self, value: T) -> Chunk[T]:
        """Make a chunk of `value`, or raise `UnwritableError` if it would not read back equal."""
        data, read_back = _write_and_read_back(self, value)
        return new_chunk(self.tag, data, read_back)


# A grammar has chunk types of many different classes, and only Any can say that.
AnyChunkType: TypeAlias = ChunkType[Any]  # type: ignore[explicit-any]


def _read_data(chunk_type: ChunkType[T], data: str) -> T | Diagnostic:
    result = parse_all(chunk_type.parser, data)
    return result.value if result.status else diagnostic_of(result, data, "bad-chunk")


def read_run(chunk_type: ChunkType[T], run: Sequence[Chunk[object]]) -> T | Diagnostic:
    """Parse the chunks of one value. A fault has its true offset in their record."""
    value = _read_data(chunk_type, long_values.data_of(run))
    if isinstance(value, Diagnostic):
        return replace(value, span=span_in_run(run, value.span))
    return value


def write_run(chunk_type: ChunkType[T], value: T) -> list[Chunk[object]]:
    """Make the chunks of one value, or raise `UnwritableError` if it would not read back equal."""
    if not chunk_type.long:
        return [chunk_type.chunk(value)]
    data, read_back = _write_and_read_back(chunk_type, value)
    return long_values.split(chunk_type.tag, data, read_back)


def _write_and_read_back(chunk_type: ChunkType[T], value: T) -> tuple[str, T]:
    tag = chunk_type.tag
    if not isinstance(value, chunk_type.type):
        raise TypeError(f"a {tag} chunk holds a {chunk_type.type.__name__}, not {value!r}")
    data = chunk_type.write(value)
    if not (chunk_type.long and isinstance(data, str)):
        require_fit(tag, data)

    read_back = _read_data(chunk_type, data)
    if isinstance(read_back, Diagnostic):
        raise UnwritableError(
            f"{tag} wrote {data!r}, which its own parser refuses: {read_back.message}"
        ) from read_back.cause
    can_be_compared = type(value).__eq__ is not object.__eq__
    if can_be_compared and read_back != value:
        raise UnwritableError(
            f"{tag} wrote {value!r} as {data!r}, which reads back as {read_back!r}"
        )
    return data, read_back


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
    chunk_types: tuple[AnyChunkType, ...] = field(default=(), repr=False)

    @staticmethod
    def of(dialect: Dialect) -> Grammar:
        """Make the plain grammar of a dialect: CMT, PLR and the format's rules."""
        require(dialect, Dialect, "a Dialect, such as SHAKKI.dialect")
        return Grammar(dialect, rules=RULES).with_chunk(CMT).with_chunk(player_type(dialect))

    def with_chunk(self, chunk_type: ChunkType[T], *, replace: bool = False) -> Grammar:
        """Give a grammar that also reads this type of chunk."""
        require(chunk_type, ChunkType, "a ChunkType")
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
        # One chunk of a long value means nothing alone, so `with_long_values` parses them later.
        bodies[tag] = grammar.data.result(CONTINUED) if chunk_type.long else chunk_type.parser
        others = [each for each in self.chunk_types if each.tag != tag]
        return Grammar(self.dialect, tuple(bodies.items()), self.rules, (*others, chunk_type))

    def with_rule(self, rule: Rule) -> Grammar:
        """Give a grammar that also checks this rule."""
        if not callable(rule):
            raise TypeError(f"a rule is a function from a ChessFile to diagnostics, not {rule!r}")
        return Grammar(self.dialect, self.bodies, (*self.rules, rule), self.chunk_types)

    @cached_property
    def chunk(self) -> Parser[Chunk[object]]:
        """The parser of one chunk."""
        return grammar.chunk(dict(self.bodies))

    @cached_property
    def record(self) -> Parser[ChessFile]:
        """The parser of one record."""
        return record_parser(self, self.chunk)


def require_grammar(value: object) -> None:
    """Raise `TypeError` unless `value` is a `Grammar`."""
    require(value, Grammar, "a Grammar, such as shakki_grammar.CHESS")


def record_parser(language: Grammar, chunk: Parser[Chunk[object]]) -> Parser[ChessFile]:
    """Build the parser of a grammar's records, with its messages and its long values."""
    record = explained(grammar.record(language.dialect, chunk), language.dialect)
    if not any(each.long for each in language.chunk_types):
        return record
    return record.map(lambda tree: replace(tree, chunks=with_long_values(language, tree.chunks)))


def with_long_values(
    language: Grammar, chunks: Sequence[Chunk[object]]
) -> tuple[Chunk[object], ...]:
    """Parse each long value, and put it in the first chunk of its run."""
    filled = list(chunks)
    for chunk_type in language.chunk_types:
        if chunk_type.long:
            for place in long_values.runs(chunks, chunk_type.tag, long=True):
                value = read_run(chunk_type, chunks[place])
                filled[place.start] = replace(chunks[place.start], value=value)
    return tuple(filled)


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
    if own is None:
        return (SHAKKI, CHESS)
    require_grammar(own)
    return (own, SHAKKI, CHESS)
