"""`Origin`: what a game knows of the grammar that it is written in, so that edits can use it.

A parser cannot be pickled. So a pickle keeps only the names of what the grammar wrote in its own
way, and an edit that needs one of those is refused.
"""

from __future__ import annotations

from typing import NamedTuple, Never, TypeVar

from .chunk_types import ChunkType
from .combinators.writers import agree
from .diagnostics import UnwritableError
from .extension import Grammar, own_syntax, own_version, plain_grammar, type_of
from .replacements import names_in
from .syntax import Chunk, Dialect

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

    def with_chunk(self, chunk: Chunk[object]) -> Origin:
        """Note that the grammar is lost for a chunk, if it would not read the chunk as it is."""
        as_read = type_of(self.grammar, chunk.tag).read(chunk.data)
        return self if agree(as_read, chunk.value) else self._replace(lost=self.lost | {chunk.tag})

    def __reduce__(self) -> tuple[object, tuple[Dialect, frozenset[str]]]:
        return plain_origin, (self.grammar.dialect, self.lost | own_syntax(self.grammar))

    def __deepcopy__(self, memo: object) -> Origin:
        # Otherwise a copy would be made as a pickle is, and lose the grammar.
        return self


def plain_origin(dialect: Dialect, lost: frozenset[str] = frozenset()) -> Origin:
    """Let the plain grammar of a dialect stand in. Stored pickles call this by its name."""
    return Origin(plain_grammar(dialect), lost)


def _refuse(tag: str) -> Never:
    raise UnwritableError(
        f"this game does not have the grammar that its {tag} was written in (a pickle does not "
        "keep one); give it back with shakki_grammar.check(game.tree, grammar=...)"
    )
