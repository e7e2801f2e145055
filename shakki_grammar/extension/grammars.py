"""`Grammar`, the value with which the format is extended.

`SHAKKI` and `CHESS` are built from it at the end of this file, just as a user's grammar is.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TypeVar, Unpack

from .. import checker
from ..checker import RULES, Rule
from ..combinators import Parser, invertible
from ..combinators.built import Sealed, recipe_of
from ..combinators.replacing import in_place_of, replaced
from ..combinators.tabled import TabledRun
from ..diagnostics import Diagnostic
from ..diagnostics.misuse import require
from ..dialects.replacements import (
    Replaceable,
    Replacement,
    names_in,
    replacement,
    require_no_circle,
    rules_of,
    swapped,
)
from ..dialects.spelling import Spelling, plain_spelling
from ..grammar import chunk, chunk_of, cmt_data, data, plr_data, record
from ..messages.table import explained
from ..pieces import SQUARES
from ..syntax import (
    CONTINUED,
    ENGLISH,
    FINNISH,
    ChessFile,
    Chunk,
    Comment,
    Dialect,
    Player,
    file_maker,
    make_file,
)
from . import long_values
from .chunk_types import AnyChunkType, ChunkType, Undoing, read_run, reader_of, with_parser
from .nesting import nestable
from .versions import Syntax, version_of

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Grammar:
    """A dialect, the parser for the data of each known tag, and the rules.

    A grammar is immutable, so threads can share one. Each ``with_`` method gives a new grammar.
    """

    dialect: Dialect
    bodies: tuple[tuple[str, Parser[object]], ...] = field(default=(), repr=False)
    rules: tuple[Rule, ...] = field(default=(), repr=False)
    chunk_types: tuple[AnyChunkType, ...] = field(default=(), repr=False)
    _replacements: tuple[Replacement, ...] = field(default=(), repr=False, kw_only=True)

    @staticmethod
    def of(dialect: Dialect) -> Grammar:
        """Make the plain grammar of a dialect: CMT, PLR and the format's rules."""
        require(dialect, Dialect, "a Dialect, such as SHAKKI.dialect")
        return plain_grammar(dialect)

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
        own = own_version(self, chunk_type)
        # One chunk of a long value means nothing alone, so `with_long_values` parses them later.
        bodies[tag] = data.result(CONTINUED) if own.long else own.parser
        others = [each for each in self.chunk_types if each.tag != tag]
        return dataclasses.replace(self, bodies=tuple(bodies.items()), chunk_types=(*others, own))

    def with_rule(self, rule: Rule) -> Grammar:
        """Give a grammar that also checks this rule."""
        if not callable(rule):
            raise TypeError(f"a rule is a function from a ChessFile to diagnostics, not {rule!r}")
        return dataclasses.replace(self, rules=(*self.rules, rule))

    def with_syntax(self, **parsers: Unpack[Replaceable]) -> Grammar:
        """Give a grammar in which these parsers replace the rules of their names, wherever used.

        >>> from shakki_grammar.combinators import string
        >>> from shakki_grammar.grammar import square
        >>> with_commas = SHAKKI.with_syntax(square=square << string(","))
        >>> with_commas.syntax.plr_data.parse("V4AinoKa4,b3,").pieces.keys()
        dict_keys(['a4', 'b3'])
        """
        new = [replacement(name, parser) for name, parser in parsers.items()]
        changed = dataclasses.replace(self, _replacements=(*self._replacements, *new))
        require_no_circle(changed._replacements)
        for chunk_type in self.chunk_types:
            changed = changed.with_chunk(chunk_type, replace=True)

        used = {name for each in changed.chunk_types for name in names_in(each.parser)}
        unused = parsers.keys() - used
        if unused:
            name = min(unused)
            raise ValueError(
                f"replacing {name} would change nothing, since no chunk of this grammar uses it; "
                "a rule is not seen inside parsy's own combinators, or inside a bind"
            )
        return changed

    @cached_property
    def syntax(self) -> Syntax:
        """This grammar's own version of each rule, such as ``CHESS.syntax.piece``."""
        return Syntax(self.dialect, self._replacements, self.chunk, self.record)

    @cached_property
    def chunk(self) -> Parser[Chunk[object]]:
        """The parser of one chunk. Bad data stays in it as a fault, except inside another chunk."""
        return nestable(self._framed, lambda run: read_run(type_of(self, run[0].tag), run))

    @cached_property
    def record(self) -> Parser[ChessFile]:
        """The parser of one record. A chunk whose data is bad stays in the tree."""
        return record_parser(self, self._framed)

    @cached_property
    def _framed(self) -> Parser[Chunk[object]]:
        bodies = dict(self.bodies)
        for each in self.chunk_types:
            if bodies.get(each.tag) is each.parser and not is_plain(each, self.dialect):
                bodies[each.tag] = reader_of(each)
            elif each.long:
                bodies[each.tag] = long_values.part_of(bodies[each.tag], Sealed(reader_of(each)))
        return in_place_of(chunk, chunk_of(bodies, recover="bad-chunk"))

    @cached_property
    def _is_plain(self) -> bool:
        return self is plain_grammar(self.dialect)

    @cached_property
    def _spelling(self) -> Spelling:
        players = type_of(self, "PLR")
        if is_plain(players, self.dialect):
            return plain_spelling(self.dialect)
        return Spelling(self.dialect, players.parser)


def require_grammar(value: object) -> None:
    """Raise `TypeError` unless `value` is a `Grammar`."""
    require(value, Grammar, "a Grammar, such as shakki_grammar.CHESS")


def type_of(grammar: Grammar, tag: str) -> AnyChunkType:
    """Give a grammar's chunk type of a tag. One that lacks CMT or PLR writes them as usual."""
    for chunk_type in grammar.chunk_types:
        if chunk_type.tag == tag:
            return chunk_type
    return type_of(plain_grammar(grammar.dialect), tag)


def own_version(grammar: Grammar, chunk_type: ChunkType[T]) -> ChunkType[T]:
    """Give a chunk type as a grammar has it, with the grammar's replacements of the rules in it.

    Only PLR follows the dialect. A reader copies an unknown chunk into another dialect as it is, so
    the meaning of any other chunk must not depend on the dialect.
    """
    dialect, replacements = grammar.dialect, grammar._replacements
    is_plr = chunk_type.tag == "PLR"
    # Our own PLR is in the dialect's letters already.
    needs_letters = is_plr and not is_plain(chunk_type, dialect)
    if not replacements and not needs_letters:
        return chunk_type
    used = names_in(chunk_type.parser)
    to_change = used if needs_letters else used & {each.name for each in replacements}
    if not to_change:
        return chunk_type
    parser = version_of(chunk_type.parser, dialect, replacements, translated=is_plr)
    return with_parser(chunk_type, parser)


def is_plain(chunk_type: AnyChunkType, dialect: Dialect) -> bool:
    """Tell whether this is the format's own CMT or PLR."""
    return chunk_type is CMT or chunk_type is player_type(dialect)


def own_syntax(grammar: Grammar) -> frozenset[str]:
    """Name what a grammar writes in its own way: its replaced rules, and CMT and PLR if so."""
    tags = [tag for tag in ("CMT", "PLR") if not is_plain(type_of(grammar, tag), grammar.dialect)]
    return frozenset([*tags, *(each.name for each in grammar._replacements)])


def spelling_of(grammar: Grammar) -> Spelling:
    """Give the way to ask a grammar about its players."""
    return grammar._spelling


def faults_of(
    tree: ChessFile, grammar: Grammar, rules: Iterable[Rule] | None = None
) -> list[Diagnostic]:
    """Apply a grammar's rules, or only these, to a tree that is in its syntax."""
    return checker.apply(grammar.rules if rules is None else rules, tree, grammar._spelling)


def chunk_parser(grammar: Grammar) -> Parser[Chunk[object]]:
    """Give the parser of the chunks in a grammar's records."""
    return grammar._framed


def record_parser(grammar: Grammar, own_chunk: Parser[Chunk[object]]) -> Parser[ChessFile]:
    """Build the parser of a grammar's records, with its messages and its long values."""
    swaps: dict[Hashable, object] = {chunk: own_chunk, make_file: file_maker(grammar.dialect)}
    swaps.update(rules_of(grammar.dialect).items())
    own_record = explained(swapped(record, swaps), grammar._spelling)
    if not any(each.long for each in grammar.chunk_types):
        return own_record

    def filled(tree: ChessFile) -> ChessFile:
        return dataclasses.replace(tree, chunks=with_long_values(grammar, tree.chunks))

    return own_record.map(invertible(filled, lambda tree: tree))


def with_long_values(
    grammar: Grammar, chunks: Sequence[Chunk[object]]
) -> tuple[Chunk[object], ...]:
    """Parse each long value, and put it in the first chunk of its run."""
    filled = list(chunks)
    for chunk_type in grammar.chunk_types:
        if chunk_type.long:
            for place in long_values.runs(chunks, chunk_type.tag, long=True):
                value = read_run(chunk_type, chunks[place])
                filled[place.start] = dataclasses.replace(chunks[place.start], value=value)
    return tuple(filled)


CMT = ChunkType("CMT", Comment, cmt_data)


@cache
def player_type(dialect: Dialect) -> ChunkType[Player]:
    """Give the type of the PLR chunks of a dialect."""

    def every_piece() -> list[str]:
        return [letter + square for letter in dialect.letters.values() for square in SQUARES]

    def with_a_table(part: object) -> Parser[object] | None:
        # The only run in plr-data is that of the pieces, and it is most of the work of a load.
        name, parts, _ = recipe_of(part)
        if name == "many" and isinstance(parts[0], Parser):
            return TabledRun(parts[0], every_piece)
        return None

    plain = version_of(plr_data, dialect, (), translated=True)
    parser = replaced(plain, with_a_table)
    # Without a `write`, the writer and its table would be made now, at every import.
    return ChunkType("PLR", Player, parser, Undoing("PLR", parser))


@cache
def plain_grammar(dialect: Dialect) -> Grammar:
    """Give the grammar of a dialect that nobody has extended. There is only one."""
    return Grammar(dialect, rules=RULES).with_chunk(CMT).with_chunk(player_type(dialect))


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
