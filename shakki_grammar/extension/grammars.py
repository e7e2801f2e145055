"""`Grammar`, which extends the format, and the built-in grammars `SHAKKI` and `CHESS`."""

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
from ..combinators.writing import RejectedValue, Writer, build_writer
from ..diagnostics import MAX_DIAGNOSTICS, Diagnostic, Span, UnwritableError, require, select_errors
from ..frames import END, write_chunk
from ..grammar import FINNISH, SUB_GRAMMARS, build_chunk_parser, build_record_parser
from ..messages import explain_unwritable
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
    make_header_parser,
    make_override,
    require_no_cycle,
)

T = TypeVar("T")

# A text up to this length cannot have enough errors to be slow, so we do not count its errors.
_SHORT_TEXT = 32_768

# The class of each built-in chunk's values. If `grammar.py` gives a player a new value, store it
# in a subclass of `Player`, in a field with a default, and put that subclass here. Conversions then
# keep the value or report its loss. They would silently drop a new field of `Player` itself.
_CLASSES: Mapping[str, type] = {"CMT": Comment, "PLR": Player}
_FORMAT_TYPES: list[AnyChunkType] = [
    ChunkType(tag, _CLASSES.get(tag, object), parser) for tag, parser in SUB_GRAMMARS.items()
]


@dataclass(frozen=True, eq=False)
class Grammar:
    """A dialect of the format, together with any chunk types, rules and overrides added to it.

    Start from `SHAKKI`, `CHESS` or `Grammar.of`, and extend it with these methods. Then pass the
    result as ``grammar=`` to `load`, `dump` and the related functions.

    - `with_chunk` adds a kind of chunk.
    - `with_rule` adds a semantic rule.
    - `with_syntax` overrides syntax rules, such as `name` or `square`.
    - `with_grammar` merges two grammars.

    A grammar is immutable, so each of these methods returns a new one, and threads can share it.
    """

    dialect: Dialect
    added_types: tuple[AnyChunkType, ...] = field(default=(), repr=False)
    rules: tuple[Rule, ...] = field(default=(), repr=False)
    overrides: tuple[Override, ...] = field(default=(), repr=False)

    @staticmethod
    def of(dialect: Dialect) -> Grammar:
        """Return a dialect's grammar with no extensions: only CMT, PLR and the built-in rules."""
        require(dialect, Dialect, "a Dialect, such as SHAKKI.dialect")
        return _plain_grammar(dialect)

    def with_chunk(self, chunk_type: ChunkType[T], *, replace: bool = False) -> Grammar:
        """Return a grammar that also reads and writes this type of chunk.

        A tag that is already in use raises `ValueError`, unless you pass ``replace=True``.
        """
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
                "the values of PLR must be Player objects, since the checker and the board use them"
            )
        return dataclasses.replace(self, added_types=(*others, chunk_type))

    def with_rule(self, rule: Rule) -> Grammar:
        """Return a grammar that also checks a semantic rule.

        `rule` is a function that takes a `ChessFile` and yields a `Diagnostic` for each problem.
        """
        if not callable(rule):
            raise TypeError(f"a rule is a function from a ChessFile to diagnostics, not {rule!r}")
        return dataclasses.replace(self, rules=(*self.rules, rule))

    def with_syntax(self, **parsers: Unpack[Overridable]) -> Grammar:
        """Return a grammar in which each parser overrides the rule that its keyword specifies.

        The override applies wherever the rule is used, even in chunk types that you add later. An
        override of `square` can use any spelling in the file, but must return "a1" to "h8".

        Inside the new parser, the rule itself means its previous version, so you can build on it:

        >>> from shakki_grammar.combinators import string
        >>> from shakki_grammar.grammar import square
        >>> with_commas = SHAKKI.with_syntax(square=square << string(","))
        >>> with_commas.syntax.plr_data.parse("V4AinoKa4,b3,").pieces.keys()
        dict_keys(['a4', 'b3'])
        """
        new = [make_override(keyword, parser) for keyword, parser in parsers.items()]
        changed = dataclasses.replace(self, overrides=(*self.overrides, *new))
        changed._validate_overrides(new)
        return changed

    def with_grammar(self, other: Grammar) -> Grammar:
        """Return a grammar that has the extensions of both grammars.

        This raises `ValueError` if they have different chunk types for one tag, different overrides
        of one rule, or different dialects. An extension that both inherit from the same grammar is
        not a conflict. Finnish does not conflict with another dialect either: the result has the
        other dialect.
        """
        require_grammar(other)
        dialects = {self.dialect, other.dialect} - {FINNISH}
        if len(dialects) > 1:
            magics = f"{self.dialect.magic} and {other.dialect.magic}"
            raise ValueError(f"the grammars are in different dialects, {magics}")

        types = [each for each in other.added_types if each not in self.added_types]
        for chunk_type in types:
            if any(each.tag == chunk_type.tag for each in self.added_types):
                raise ValueError(f"the grammars have different chunk types for {chunk_type.tag!r}")

        overrides = [each for each in other.overrides if each not in self.overrides]
        only_in_self = {each.name for each in self.overrides if each not in other.overrides}
        conflicts = only_in_self & {each.name for each in overrides}
        if conflicts:
            keyword = min(conflicts).replace("-", "_")
            raise ValueError(f"the grammars have different overrides of {keyword}")

        merged = Grammar(
            dialects.pop() if dialects else FINNISH,
            (*self.added_types, *types),
            (*self.rules, *[rule for rule in other.rules if rule not in self.rules]),
            (*self.overrides, *overrides),
        )
        merged._validate_overrides(merged.overrides)
        return merged

    def in_dialect(self, dialect: Dialect) -> Grammar:
        """Return a grammar with the same chunk types and rules, but for another dialect.

        A user's PLR parser is kept only if it takes its colors and piece letters from the built-in
        rules. One that spells out a letter itself applies only to its own dialect.
        """
        if dialect == self.dialect:
            return self
        plain = Grammar.of(dialect)
        if self.is_plain:
            return plain
        changed = dataclasses.replace(self, dialect=dialect)
        own_players = dataclasses.replace(self, dialect=FINNISH).chunk_types["PLR"]
        if follows_dialects(own_players.parser):
            return changed
        # The user's PLR parser has hard-coded letters, which could mean other pieces in this
        # dialect. So we use the dialect's built-in PLR parser instead.
        players = plain.chunk_types["PLR"]
        return changed.with_chunk(players.with_parser(final(players.parser)), replace=True)

    @cached_property
    def in_each_dialect(self) -> tuple[Grammar, ...]:
        """This grammar, then its version in each built-in dialect with another magic word."""
        others = [each for each in (FINNISH, ENGLISH) if each.magic != self.dialect.magic]
        return (self, *map(self.in_dialect, others))

    def _validate_overrides(self, overrides: Iterable[Override]) -> None:
        require_no_cycle(self.overrides)
        used = {name for each in self.chunk_types.values() for name in rule_names(each.parser)}
        unused = {each.name for each in overrides} - used
        if unused:
            keyword = min(unused).replace("-", "_")
            raise ValueError(
                f"replacing {keyword} would change nothing, since no chunk of this grammar "
                "uses it; an override cannot reach a rule inside parsy's own combinators or a bind"
            )

    # The parsers.

    @cached_property
    def syntax(self) -> Syntax:
        """This grammar's version of each rule, such as ``CHESS.syntax.piece``.

        Such a rule keeps this grammar's letters when you use it in a grammar of another dialect.
        Apart from its letters, it is overridden in the same way as the plain rule of that name.
        """
        return Syntax(self.dialect, self.overrides, self.chunk, self.record)

    @cached_property
    def chunk(self) -> Parser[Chunk[object]]:
        """The parser for one chunk that is nested in another chunk's data. It fails on bad data.

        It keeps all this grammar's rules when you use it in another grammar. The overrides of that
        grammar do not apply inside it.

        The rule `chunk` in `shakki_grammar.grammar` is different: it knows only CMT and PLR, and
        overrides do apply to it.

        The span of a nested chunk counts from the start of the outer chunk's data.
        """
        return inner_chunk(self._recovering_chunk, self.chunk_types)

    @cached_property
    def _recovering_chunk(self) -> Parser[Chunk[object]]:
        """The parser for one chunk of a record. An error in the data becomes the chunk's value."""
        return final(build_chunk_parser(self.sub_grammars, recover="bad-chunk"))

    @cached_property
    def record(self) -> Parser[ChessFile]:
        """The parser for one record. A chunk with bad data stays in the tree."""
        return self._make_record_parser(self._recovering_chunk)

    def parse_record(self, text: str, start: int) -> Result[ChessFile]:
        """Parse the record at offset `start`. In a long text, stop after too many errors."""
        record = (
            self.record
            if len(text) <= _SHORT_TEXT
            else self._make_record_parser(self.limited_chunk())
        )
        return record(text, start)

    def limited_chunk(self) -> Parser[Chunk[object]]:
        """Return a single-use chunk parser that fails after too many chunks with bad data.

        A long record can have 200,000 errors. Explaining them all would be slow and would not help.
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

    def _make_record_parser(self, chunk: Parser[Chunk[object]]) -> Parser[ChessFile]:
        """Return a parser for this grammar's records that reads each chunk with `chunk`."""
        record = build_record_parser(self.dialect, make_header_parser(self.dialect), chunk)
        if not any(each.long for each in self.added_types):
            return record
        return record.map(invertible(partial(_read_long_values, self.chunk_types), _unchanged))

    @cached_property
    def sub_grammars(self) -> Mapping[str, Parser[object]]:
        """The parser for a chunk's data, for each known tag."""
        return {
            tag: chunk_type.parser if self.has_builtin_syntax(tag) else chunk_type.sub_grammar
            for tag, chunk_type in self.chunk_types.items()
        }

    # The chunk types.

    @cached_property
    def chunk_types(self) -> Mapping[str, AnyChunkType]:
        """The chunk type of each known tag, with the overrides applied."""
        return {
            each.tag: self.apply_overrides(each) for each in (*_FORMAT_TYPES, *self.added_types)
        }

    def apply_overrides(self, chunk_type: ChunkType[T]) -> ChunkType[T]:
        """Return a chunk type with this grammar's overrides applied to its parser.

        The dialect's letters apply only to PLR. When a program converts a record to another
        dialect, it copies unknown chunks unchanged. So the meaning of any other chunk must not
        depend on the dialect.
        """
        letters = dialect_overrides(self.dialect) if chunk_type.tag == "PLR" else ()
        return chunk_type.with_parser(override(chunk_type.parser, (*letters, *self.overrides)))

    @cached_property
    def is_plain(self) -> bool:
        """Whether this grammar is only a dialect, with no extensions."""
        return not (self.added_types or self.rules or self.overrides)

    def has_builtin_syntax(self, tag: str) -> bool:
        """Return whether a tag has its built-in syntax, apart from the dialect's letters."""
        if any(each.tag == tag for each in self.added_types):
            return False
        return not any(each.name in rule_names(SUB_GRAMMARS[tag]) for each in self.overrides)

    @cached_property
    def spelling(self) -> Spelling:
        """How this grammar writes the colors, names and pieces of players."""
        return Spelling(
            self.chunk_types["PLR"].parser, self.dialect if self.has_builtin_syntax("PLR") else None
        )

    # Writing and checking a tree.

    def assemble(self, version: int, date: Date, chunks: Iterable[Chunk[object]]) -> ChessFile:
        """Build the tree, with its spans, that parsing the text of these parts would return."""
        try:
            text = self._start_writer([version, date])
        except RejectedValue as refusal:
            raise UnwritableError(explain_unwritable("a record", refusal)) from None

        placed = []
        for chunk in chunks:
            start = len(text)
            text += write_chunk(chunk.tag, chunk.data)
            placed.append(Chunk(chunk.tag, chunk.data, chunk.value, Span(start, len(text))))
        text += END

        if len(text) > MAX_RECORD:
            raise UnwritableError(
                f"a record holds at most {MAX_RECORD:,} characters, "
                f"and this one needs {len(text):,}"
            )
        return ChessFile(self.dialect, int(version), date, tuple(placed), Span(0, len(text)), text)

    @cached_property
    def _start_writer(self) -> Writer:
        return build_writer(seq(make_header_parser(self.dialect), grammar.date))

    def apply_rules(self, tree: ChessFile) -> list[Diagnostic]:
        """Check the built-in rules and the user's rules on a tree, and return the diagnostics."""
        diagnostics = check_format(tree, self.spelling)
        # A `computed` function may assume that the tree follows the built-in rules.
        if self.computed_types and not select_errors(diagnostics):
            from .computed import stale_chunks  # Few grammars need this, so we import it late.

            make_tree = partial(self._as_loaded, tree)
            diagnostics += stale_chunks(self.computed_types, tree.chunks, make_tree)
        for rule in self.rules:
            for diagnostic in rule(tree):
                require(diagnostic, Diagnostic, "a rule to yield Diagnostic values")
                require(diagnostic.span, Span, "a Span, such as chunk.span, in a rule's Diagnostic")
                diagnostics.append(diagnostic)
        return diagnostics

    # Default and computed chunks.

    def default_chunks(self) -> list[Chunk[object]]:
        """Build the chunks with default values that every new game gets."""
        types = [self.chunk_types[each.tag] for each in self.added_types]
        with_defaults = [each for each in types if each.default is not None]
        return [chunk for each in with_defaults for chunk in each.write_run(each.default)]

    @cached_property
    def computed_types(self) -> list[AnyChunkType]:
        """The chunk types whose values are computed from the rest of a record."""
        return [self.chunk_types[each.tag] for each in self.added_types if each.computed]

    def with_computed_chunks(self, tree: ChessFile, skip: Container[str] = ()) -> ChessFile:
        """Return a tree in which each computed chunk is up to date, except the tags in `skip`."""
        if select_errors(check_format(tree, self.spelling)):
            return tree
        from .computed import updated_chunks

        types = [each for each in self.computed_types if each.tag not in skip]
        chunks = updated_chunks(types, tree.chunks, partial(self._as_loaded, tree))
        return self.assemble(tree.version, tree.date, chunks)

    def _as_loaded(self, tree: ChessFile, chunks: Sequence[Chunk[object]]) -> ChessFile:
        # We parse the text, so that a `computed` function gets the same tree in an edit as in a
        # load.
        return self.record.parse(self.assemble(tree.version, tree.date, chunks).source)

    # Pickling.

    @cached_property
    def can_be_pickled(self) -> bool:
        """Whether all the extensions can be pickled. For example, a lambda cannot be."""
        import pickle  # This is slow to import, and few programs need it.

        try:
            pickle.dumps(self)
        except Exception:
            # Pickling calls a user's own code, which may raise anything.
            return False
        return True

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[object, ...]:
        # `SHAKKI` and `CHESS` are pickled by name. Returning a string tells pickle to store a
        # reference to that variable of this module.
        names = {SHAKKI: "SHAKKI", CHESS: "CHESS"}
        return names.get(self) or super().__reduce_ex__(protocol)

    def __getstate__(self) -> dict[str, object]:
        # Any other grammar is pickled as its dialect and its extensions. The parsers are cached
        # properties, which are built again when they are needed.
        return {each.name: getattr(self, each.name) for each in dataclasses.fields(self)}


def _read_long_values(chunk_types: Mapping[str, AnyChunkType], tree: ChessFile) -> ChessFile:
    return dataclasses.replace(tree, chunks=with_long_values(chunk_types, tree.chunks))


def _unchanged(tree: ChessFile) -> ChessFile:
    return tree


@cache
def _plain_grammar(dialect: Dialect) -> Grammar:
    return Grammar(dialect)


SHAKKI = Grammar.of(FINNISH)
"""The default grammar, for the Finnish dialect. It is `grammar.py` with no overrides."""

CHESS = Grammar.of(ENGLISH)
"""The grammar of the English dialect."""


def require_grammar(value: object) -> None:
    """Raise `TypeError` unless `value` is a `Grammar`."""
    require(value, Grammar, "a Grammar, such as shakki_grammar.CHESS")


def list_candidate_grammars(own: Grammar | None) -> tuple[Grammar, ...]:
    """Return the grammars to match a header against. The user's grammar is first, so it wins."""
    if own is None:
        return (SHAKKI, CHESS)
    require_grammar(own)
    return own.in_each_dialect
