"""Keeps the chunks of a `ChunkType` with `computed` current, and reports those that are stale."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from ..combinators.comparing import agree
from ..combinators.results import BAD_DATA
from ..diagnostics import Diagnostic, UnwritableError, shortened
from ..syntax import ChessFile, Chunk
from .chunk_types import AnyChunkType

TreeOf: TypeAlias = Callable[[Sequence[Chunk[object]]], ChessFile]
"""A function that returns the tree which the record would have with these chunks."""


def stale_chunks(
    types: Sequence[AnyChunkType], chunks: Sequence[Chunk[object]], tree_of: TreeOf
) -> Iterator[Diagnostic]:
    """Report each value that is not what its type computes."""
    for chunk_type in types:
        for place in chunk_type.runs(chunks):
            first = chunks[place.start]
            try:
                value = _compute(chunk_type, chunks, tree_of)
                if agree(first.value, value):
                    continue
                label = f"the rest gives {shortened(repr(value), 60)}"
            except UnwritableError as error:
                label = str(error)
            message = f"this {first.tag} chunk does not agree with the rest of the record"
            help = "the record is damaged, or a program without this grammar has changed it"
            yield Diagnostic("stale-chunk", message, first.data_span, help=help, label=label)


def updated_chunks(
    types: Sequence[AnyChunkType], chunks: Sequence[Chunk[object]], tree_of: TreeOf
) -> Sequence[Chunk[object]]:
    """Return the chunks with the current value of each type. One that is missing goes last."""
    # One value may depend on another, as a checksum does, so we go on until nothing changes.
    for _ in range(len(types) + 2):
        before = chunks
        for chunk_type in types:
            chunks = _with_value(chunk_type, chunks, _compute(chunk_type, chunks, tree_of))
        if chunks == before or len(types) == 1:
            return chunks
    tags = " and ".join(each.tag for each in types)
    raise UnwritableError(f"{tags} are computed from each other, so one of them is always stale")


def _compute(chunk_type: AnyChunkType, chunks: Sequence[Chunk[object]], tree_of: TreeOf) -> object:
    assert chunk_type.computed
    tree = tree_of([each for each in chunks if each.tag != chunk_type.tag])
    try:
        return chunk_type.computed(tree)
    except BAD_DATA as error:
        raise UnwritableError(f"{chunk_type.tag} cannot be computed: {error!r}") from error


def _with_value(
    chunk_type: AnyChunkType, chunks: Sequence[Chunk[object]], value: object
) -> list[Chunk[object]]:
    changed = list(chunks)
    places = list(chunk_type.runs(chunks))
    # A value may change its number of chunks, so we go from the last to the first.
    for place in reversed(places):
        if not agree(chunks[place.start].value, value):
            changed[place] = chunk_type.write_run(value)
    return changed if places else changed + chunk_type.write_run(value)
