"""`Origin`: what a game knows of the grammar that it is written in, so that edits can use it.

A parser cannot be pickled. So a pickle keeps only the names of what the grammar wrote in its own
way, and an edit that needs one of those is refused.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple, Never, TypeVar

from .combinators.comparing import agree
from .diagnostics import Diagnostic, UnwritableError
from .dialects.replacements import names_in
from .extension import long_values
from .extension.chunk_types import AnyChunkType, ChunkType, read_run
from .extension.grammars import Grammar, own_syntax, own_version, plain_grammar
from .extension.players import as_plain, extras_of
from .syntax import UNKNOWN, Chunk, Dialect, Player, Unknown

T = TypeVar("T")


class Origin(NamedTuple):
    """A game's grammar, and the tags and rules for which that is only a stand-in."""

    grammar: Grammar
    lost: frozenset[str] = frozenset()

    def grammar_for(self, tag: str) -> Grammar:
        """Give the grammar, if it is the one that writes the game's chunks of this tag."""
        if tag in self.lost:
            _refuse(tag)
        return self.grammar

    def version_of(self, chunk_type: ChunkType[T]) -> ChunkType[T]:
        """Give a chunk type with the grammar's replacements of the rules in it."""
        if self.lost and not self.lost.isdisjoint(names_in(chunk_type.parser)):
            _refuse(chunk_type.tag)
        return own_version(self.grammar, chunk_type)

    def after_writing(
        self, chunk_type: ChunkType[T], chunks: list[Chunk[object]]
    ) -> tuple[Origin, list[Chunk[object]]]:
        """Give the origin and the chunks of a game to which this chunk type has just written.

        If the grammar cannot read what was written, the type takes the place of its own.
        """
        tag = chunk_type.tag
        own = [each for each in self.grammar.chunk_types if each.tag == tag]
        if not own:
            # Otherwise a search by class would find the new value, and miss the older ones.
            has_unread = any(each.tag == tag and each.value is UNKNOWN for each in chunks)
            with_values = _read_by(chunk_type, chunks) if has_unread else None
            return self, with_values or chunks
        if own[0] is chunk_type or _can_load(own[0], chunks):
            return self, chunks
        as_read = _read_by(chunk_type, chunks)
        if as_read is None:
            raise UnwritableError(
                f"this game has a {tag} chunk that this chunk type does not read, so no grammar "
                "could load it; load the game with your grammar, or convert it with "
                "dumps(game, grammar=...)"
            )
        return self._replace(grammar=self.grammar.with_chunk(chunk_type, replace=True)), as_read

    def __reduce__(self) -> tuple[object, tuple[Dialect, frozenset[str]]]:
        return plain_origin, (self.grammar.dialect, self.lost | own_syntax(self.grammar))

    def __deepcopy__(self, memo: object) -> Origin:
        # Otherwise a copy would be made as a pickle is, and lose the grammar.
        return self


def plain_origin(dialect: Dialect, lost: frozenset[str]) -> Origin:
    """Let the plain grammar of a dialect stand in for one that a pickle could not keep."""
    return Origin(plain_grammar(dialect), lost)


def _can_load(chunk_type: AnyChunkType, chunks: list[Chunk[object]]) -> bool:
    """Tell whether a type reads all its chunks. A player is edited, so it must be read as it is."""
    for place in long_values.runs(chunks, chunk_type.tag, long=chunk_type.long):
        value = read_run(chunk_type, chunks[place])
        is_another_player = chunk_type.tag == "PLR" and not agree(value, chunks[place.start].value)
        if isinstance(value, Diagnostic) or is_another_player:
            return False
    return True


def _read_by(chunk_type: AnyChunkType, chunks: list[Chunk[object]]) -> list[Chunk[object]] | None:
    """Give the chunks with the values that a type reads, if those say the same as before."""
    as_read = list(chunks)
    for place in long_values.runs(chunks, chunk_type.tag, long=chunk_type.long):
        first = chunks[place.start]
        value = read_run(chunk_type, chunks[place])
        if isinstance(value, Diagnostic) or not _says_the_same(value, first.value):
            return None
        as_read[place.start] = replace(first, value=value)
    return as_read


def _says_the_same(new: object, old: object) -> bool:
    if isinstance(new, Player) and isinstance(old, Player) and not extras_of(old):
        return as_plain(new) == as_plain(old)
    return isinstance(old, Unknown) or agree(new, old)


def _refuse(tag: str) -> Never:
    raise UnwritableError(
        f"this game does not have the grammar that its {tag} was written in (a pickle does not "
        "keep one); give it back with shakki_grammar.check(game.tree, grammar=...)"
    )
