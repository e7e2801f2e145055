"""`Grammar`, the value with which the format is extended. `SHAKKI` extends nothing."""

from __future__ import annotations

import dataclasses
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import SupportsIndex, TypeVar, Unpack

from .. import grammar
from ..checker import Rule, check_format
from ..combinators import Parser, Result, invertible, seq
from ..combinators.nodes import Opaque
from ..combinators.rules import Override, final, override, rule_names
from ..combinators.writing import Refusal, Writer, writer_of
from ..diagnostics import MAX_DIAGNOSTICS, Diagnostic, Span, UnwritableError, errors_in, require
from ..frames import END, write_chunk
from ..grammar import FINNISH, SUB_GRAMMARS, chunk_of, record_of
from ..messages import unwritable
from ..messages.spelling import Spelling
from ..syntax import MAX_RECORD, ChessFile, Chunk, Comment, Date, Dialect, Player
from .chunk_types import AnyChunkType, ChunkType, with_long_values
from .nesting import inner_chunk
from .overrides import (
    ENGLISH,
    Overridable,
    Syntax,
    dialect_overrides,
    follows_dialects,
    header_of,
    make_override,
    require_no_cycle,
)

T = TypeVar("T")

# A text up to this long cannot have enough errors to be slow, so we need not count them.
_SHORT = 32_768

_CLASSES: Mapping[str, type] = {"CMT": Comment, "PLR": Player}
_FORMAT_TYPES: list[AnyChunkType] = [
    ChunkType(tag, _CLASSES.get(tag, object), parser) for tag, parser in SUB_GRAMMARS.items()
]


@dataclass(frozen=True, eq=False)
class Grammar:
    """A dialect of the format, with the chunk types, rules and overrides that a user has added.

    A grammar is immutable, so threads can share one. Each ``with_`` method returns a new grammar.
    """

    dialect: Dialect
    added_types: tuple[AnyChunkType, ...] = field(default=(), repr=False)
    rules: tuple[Rule, ...] = field(default=(), repr=False)
    overrides: tuple[Override, ...] = field(default=(), repr=False)

    @staticmethod
    def of(dialect: Dialect) -> Grammar:
        """Return the plain grammar of a dialect: CMT, PLR and the format's rules."""
        require(dialect, Dialect, "a Dialect, such as SHAKKI.dialect")
        return _plain_grammar(dialect)

    def with_chunk(self, chunk_type: ChunkType[T], *, replace: bool = False) -> Grammar:
        """Return a grammar that also reads this type of chunk."""
        require(chunk_type, ChunkType, "a ChunkType")
        tag = chunk_type.tag
        others = [each for each in self.added_types if each.tag != tag]
        is_taken = tag in SUB_GRAMMARS or len(others) < len(self.added_types)
        if is_taken and not replace:
            raise ValueError(
                f"the tag {tag!r} is taken; pass replace=True to give it a new meaning"
            )
        if tag == "PLR" and not issubclass(chunk_type.type, Player):
            raise ValueError(
                "the values of PLR must be Player, since the rules and the board are made of them"
            )
        return dataclasses.replace(self, added_types=(*others, chunk_type))

    def with_rule(self, rule: Rule) -> Grammar:
        """Return a grammar that also checks this rule."""
        if not callable(rule):
            raise TypeError(f"a rule is a function from a ChessFile to diagnostics, not {rule!r}")
        return dataclasses.replace(self, rules=(*self.rules, rule))

    def with_syntax(self, **parsers: Unpack[Overridable]) -> Grammar:
        """Return a grammar in which these parsers override the rules of their names, wherever used.

        >>> from shakki_grammar.combinators import string
        >>> from shakki_grammar.grammar import square
        >>> with_commas = SHAKKI.with_syntax(square=square << string(","))
        >>> with_commas.syntax.plr_data.parse("V4AinoKa4,b3,").pieces.keys()
        dict_keys(['a4', 'b3'])
        """
        new = [make_override(keyword, parser) for keyword, parser in parsers.items()]
        changed = dataclasses.replace(self, overrides=(*self.overrides, *new))
        changed._require_overrides_to_work(new)
        return changed

    def with_grammar(self, other: Grammar) -> Grammar:
        """Return a grammar with all that was added to either, or raise `ValueError` at a conflict.

        What both have from a common ancestor is no conflict. Nor is Finnish and another dialect,
        which only replaces Finnish rules.
        """
        require_grammar(other)
        dialects = {self.dialect, other.dialect} - {FINNISH}
        if len(dialects) > 1:
            magics = f"{self.dialect.magic} and {other.dialect.magic}"
            raise ValueError(f"the grammars are in different dialects, {magics}")

        types = [each for each in other.added_types if each not in self.added_types]
        for chunk_type in types:
            if any(each.tag == chunk_type.tag for each in self.added_types):
                raise ValueError(f"each grammar has its own meaning for the tag {chunk_type.tag!r}")

        overrides = [each for each in other.overrides if each not in self.overrides]
        only_ours = {each.name for each in self.overrides if each not in other.overrides}
        conflicts = only_ours & {each.name for each in overrides}
        if conflicts:
            keyword = min(conflicts).replace("-", "_")
            raise ValueError(f"each grammar has its own replacement of {keyword}")

        merged = Grammar(
            dialects.pop() if dialects else FINNISH,
            (*self.added_types, *types),
            (*self.rules, *[rule for rule in other.rules if rule not in self.rules]),
            (*self.overrides, *overrides),
        )
        merged._require_overrides_to_work(merged.overrides)
        return merged

    def in_dialect(self, dialect: Dialect) -> Grammar:
        """Return a grammar with the same chunks and rules, for the records of another dialect."""
        if dialect == self.dialect:
            return self
        plain = Grammar.of(dialect)
        if self.is_plain:
            return plain
        changed = dataclasses.replace(self, dialect=dialect)
        own_players = dataclasses.replace(self, dialect=FINNISH).chunk_types["PLR"]
        if follows_dialects(own_players.parser):
            return changed
        # The user has spelled out letters, which would mean other pieces in this dialect.
        players = plain.chunk_types["PLR"]
        return changed.with_chunk(players.with_parser(final(players.parser)), replace=True)

    @cached_property
    def in_each_dialect(self) -> tuple[Grammar, ...]:
        """This grammar, and then the same in each of our two dialects that has another header."""
        others = [each for each in (FINNISH, ENGLISH) if each.magic != self.dialect.magic]
        return (self, *map(self.in_dialect, others))

    def _require_overrides_to_work(self, overrides: Iterable[Override]) -> None:
        require_no_cycle(self.overrides)
        used = {name for each in self.chunk_types.values() for name in rule_names(each.parser)}
        unused = {each.name for each in overrides} - used
        if unused:
            keyword = min(unused).replace("-", "_")
            raise ValueError(
                f"replacing {keyword} would change nothing, since no chunk of this grammar "
                "uses it; a rule is not seen inside parsy's own combinators, or inside a bind"
            )

    # The parsers.

    @cached_property
    def syntax(self) -> Syntax:
        """This grammar's own version of each rule, such as ``CHESS.syntax.piece``."""
        return Syntax(self.dialect, self.overrides, self.chunk, self.record)

    @cached_property
    def chunk(self) -> Parser[Chunk[object]]:
        """The parser of one chunk, for use inside another. It fails at bad data."""
        return inner_chunk(self._recovering_chunk, self.chunk_types)

    @cached_property
    def _recovering_chunk(self) -> Parser[Chunk[object]]:
        """The parser of one chunk in a record. Bad data becomes the chunk's value."""
        return final(chunk_of(self.sub_grammars, recover="bad-chunk"))

    @cached_property
    def record(self) -> Parser[ChessFile]:
        """The parser of one record. A chunk whose data is bad stays in the tree."""
        return self._record_with(self._recovering_chunk)

    def parse_record(self, text: str, start: int) -> Result[ChessFile]:
        """Parse the record at `start`. In a long one, give up once there are too many errors."""
        record = self.record if len(text) <= _SHORT else self._record_with(self.limited_chunk())
        return record(text, start)

    def limited_chunk(self) -> Parser[Chunk[object]]:
        """Return a parser of chunks, for one use, that fails after too many bad ones.

        Explaining each of 200,000 errors would take long, and help nobody.
        """
        errors = 0

        def is_within_limit(text: str, index: int) -> Result[None]:
            if errors > MAX_DIAGNOSTICS:
                return Result.failure(index, "fewer errors")
            return Result.success(index, None)

        def count(chunk: Chunk[object]) -> Chunk[object]:
            nonlocal errors
            if isinstance(chunk.value, Diagnostic):
                errors += 1
            return chunk

        return Opaque(is_within_limit) >> self._recovering_chunk.map(count)

    def _record_with(self, chunk: Parser[Chunk[object]]) -> Parser[ChessFile]:
        """Return a parser of this grammar's records that reads each chunk with `chunk`."""
        record = record_of(self.dialect, header_of(self.dialect), chunk)
        if not any(each.long for each in self.added_types):
            return record
        return record.map(invertible(partial(_read_long_values, self.chunk_types), _unchanged))

    @cached_property
    def sub_grammars(self) -> Mapping[str, Parser[object]]:
        """The parser of one chunk's data, for each known tag."""
        return {
            tag: chunk_type.parser if self.has_plain(tag) else chunk_type.sub_grammar
            for tag, chunk_type in self.chunk_types.items()
        }

    # The chunk types.

    @cached_property
    def chunk_types(self) -> Mapping[str, AnyChunkType]:
        """The chunk type of each known tag, with the overrides applied."""
        return {each.tag: self.version_of(each) for each in (*_FORMAT_TYPES, *self.added_types)}

    def version_of(self, chunk_type: ChunkType[T]) -> ChunkType[T]:
        """Return a chunk type with this grammar's overrides of the rules in it.

        Only PLR follows the dialect. A reader copies an unknown chunk into another dialect as it
        is, so the meaning of any other chunk must not depend on the dialect.
        """
        letters = dialect_overrides(self.dialect) if chunk_type.tag == "PLR" else ()
        return chunk_type.with_parser(override(chunk_type.parser, (*letters, *self.overrides)))

    @cached_property
    def is_plain(self) -> bool:
        """Whether this is only a dialect, to which nothing has been added."""
        return not (self.added_types or self.rules or self.overrides)

    def has_plain(self, tag: str) -> bool:
        """Tell whether the chunks of this tag are the format's own, in the dialect's letters."""
        if any(each.tag == tag for each in self.added_types):
            return False
        return not any(each.name in rule_names(SUB_GRAMMARS[tag]) for each in self.overrides)

    @cached_property
    def spelling(self) -> Spelling:
        """How this grammar spells its players."""
        return Spelling(
            self.chunk_types["PLR"].parser, self.dialect if self.has_plain("PLR") else None
        )

    # Writing and checking a tree.

    def assemble(self, version: int, date: Date, chunks: Iterable[Chunk[object]]) -> ChessFile:
        """Make the tree that `record` would return for the text of these parts, spans included."""
        try:
            text = self._start_writer([version, date])
        except Refusal as refusal:
            raise UnwritableError(unwritable("a record", refusal)) from None

        placed = []
        for chunk in chunks:
            start = len(text)
            text += write_chunk(chunk.tag, chunk.data)
            placed.append(Chunk(chunk.tag, chunk.data, chunk.value, Span(start, len(text))))
        text += END

        if len(text) > MAX_RECORD:
            raise UnwritableError(
                f"a record holds {MAX_RECORD:,} characters, and this one needs {len(text):,}"
            )
        return ChessFile(self.dialect, int(version), date, tuple(placed), Span(0, len(text)), text)

    @cached_property
    def _start_writer(self) -> Writer:
        return writer_of(seq(header_of(self.dialect), grammar.date))

    def apply_rules(self, tree: ChessFile) -> list[Diagnostic]:
        """Return what the format's rules and the user's have to say about a tree."""
        diagnostics = check_format(tree, self.spelling)
        # A user's function may take it for granted that the tree keeps the format's rules.
        if self.computed_types and not errors_in(diagnostics):
            from .computed import stale_chunks  # Few grammars have any, so we import this late.

            tree_of = partial(self._as_loaded, tree)
            diagnostics += stale_chunks(self.computed_types, tree.chunks, tree_of)
        for rule in self.rules:
            for diagnostic in rule(tree):
                require(diagnostic, Diagnostic, "a rule to give Diagnostic values")
                diagnostics.append(diagnostic)
        return diagnostics

    # The chunks that the grammar gives values to.

    def default_chunks(self) -> list[Chunk[object]]:
        """Make the chunks that a new game gets."""
        types = [self.chunk_types[each.tag] for each in self.added_types]
        with_defaults = [each for each in types if each.default is not None]
        return [chunk for each in with_defaults for chunk in each.write_run(each.default)]

    @cached_property
    def computed_types(self) -> list[AnyChunkType]:
        """The chunk types whose values are computed from the rest of a record."""
        return [self.chunk_types[each.tag] for each in self.added_types if each.computed]

    def with_computed_chunks(self, tree: ChessFile, skip: Container[str] = ()) -> ChessFile:
        """Return a tree with each computed chunk current, except for the tags to `skip`."""
        if errors_in(check_format(tree, self.spelling)):
            return tree
        from .computed import updated_chunks

        types = [each for each in self.computed_types if each.tag not in skip]
        chunks = updated_chunks(types, tree.chunks, partial(self._as_loaded, tree))
        return self.assemble(tree.version, tree.date, chunks)

    def _as_loaded(self, tree: ChessFile, chunks: Sequence[Chunk[object]]) -> ChessFile:
        # We parse the text, so that a function is given the same tree by an edit as by a load.
        return self.record.parse(self.assemble(tree.version, tree.date, chunks).source)

    # Pickling.

    @cached_property
    def can_be_pickled(self) -> bool:
        """Whether Python can pickle all that was added, as it cannot a lambda."""
        import pickle  # This is slow to import, and few programs need it.

        try:
            pickle.dumps(self)
        except Exception:
            # Pickling calls a user's own code, which may raise anything.
            return False
        return True

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[object, ...]:
        # A string tells pickle to store the name of a variable in this module.
        names = {SHAKKI: "SHAKKI", CHESS: "CHESS"}
        return names.get(self) or super().__reduce_ex__(protocol)

    def __getstate__(self) -> dict[str, object]:
        # The cached properties are made again from the fields.
        return {each.name: getattr(self, each.name) for each in dataclasses.fields(self)}


def _read_long_values(chunk_types: Mapping[str, AnyChunkType], tree: ChessFile) -> ChessFile:
    return dataclasses.replace(tree, chunks=with_long_values(chunk_types, tree.chunks))


def _unchanged(tree: ChessFile) -> ChessFile:
    return tree


@cache
def _plain_grammar(dialect: Dialect) -> Grammar:
    return Grammar(dialect)


SHAKKI = Grammar.of(FINNISH)
"""The grammar of the Finnish dialect, which is the default. It is `grammar.py` as it stands."""

CHESS = Grammar.of(ENGLISH)
"""The grammar of the English dialect."""


def require_grammar(value: object) -> None:
    """Raise `TypeError` unless `value` is a `Grammar`."""
    require(value, Grammar, "a Grammar, such as shakki_grammar.CHESS")


def grammars_with(own: Grammar | None) -> tuple[Grammar, ...]:
    """List the grammars that a header chooses from. A user's own comes first, so that it wins."""
    if own is None:
        return (SHAKKI, CHESS)
    require_grammar(own)
    return own.in_each_dialect
