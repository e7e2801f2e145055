"""Updates the chunks of a `ChunkType` that has `computed`, and reports stale ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from ..combinators.comparing import values_equal
from ..combinators.results import BAD_DATA
from ..diagnostics import Diagnostic, UnwritableError, shortened
from ..syntax import ChessFile, Chunk
from .chunk_types import AnyChunkType

MakeTree: TypeAlias = Callable[[Sequence[Chunk[object]]], ChessFile]
"""A function that returns the tree that the record would have with these chunks."""


def stale_chunks(
    types: Sequence[AnyChunkType], chunks: Sequence[Chunk[object]], make_tree: MakeTree
) -> Iterator[Diagnostic]:
    """Report each stored value that differs from the computed value."""
    for chunk_type in types:
        for place in chunk_type.runs(chunks):
            first = chunks[place.start]
            try:
                value = _compute(chunk_type, chunks, make_tree)
                if values_equal(first.value, value):
                    continue
                label = f"the computed value is {shortened(repr(value), 60)}"
            except UnwritableError as error:
                label = str(error)
            message = f"this {first.tag} chunk does not match the rest of the record"
            help = "the record is damaged, or a program without this grammar has changed it"
            yield Diagnostic("stale-chunk", message, first.data_span, help=help, label=label)


def updated_chunks(
    types: Sequence[AnyChunkType], chunks: Sequence[Chunk[object]], make_tree: MakeTree
) -> Sequence[Chunk[object]]:
    """Return the chunks with each computed value up to date. A missing chunk is appended."""
    # One value, such as a checksum, may depend on another, so we repeat until nothing changes.
    for _ in range(len(types) + 2):
        before = chunks
        for chunk_type in types:
            chunks = _with_value(chunk_type, chunks, _compute(chunk_type, chunks, make_tree))
        if chunks == before or len(types) == 1:
            return chunks
    tags = " and ".join(each.tag for each in types)
    raise UnwritableError(f"{tags} are computed from each other, so one of them is always stale")


def _compute(
    chunk_type: AnyChunkType, chunks: Sequence[Chunk[object]], make_tree: MakeTree
) -> object:
    assert chunk_type.computed
    tree = make_tree([each for each in chunks if each.tag != chunk_type.tag])
    try:
        return chunk_type.computed(tree)
    except BAD_DATA as error:
        raise UnwritableError(f"{chunk_type.tag} cannot be computed: {error!r}") from error


def _with_value(
    chunk_type: AnyChunkType, chunks: Sequence[Chunk[object]], value: object
) -> list[Chunk[object]]:
    changed = list(chunks)
    places = list(chunk_type.runs(chunks))
    # The number of chunks in a value may change, so we work backward to keep the slices valid.
    for place in reversed(places):
        if not values_equal(chunks[place.start].value, value):
            changed[place] = chunk_type.write_run(value)
    return changed if places else changed + chunk_type.write_run(value)
