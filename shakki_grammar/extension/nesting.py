"""Lets a chunk's data hold chunks.

In a record, a bad chunk keeps its fault for the checker, and a long value is read when all its
chunks are there. Nobody looks into a user's value for either. So while the data of a user's chunk
is being parsed, `Grammar.chunk` does both at once: it fails at a fault, and reads a long value.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import fields, is_dataclass, replace
from typing import TypeVar, cast

from ..combinators import Parser, Result
from ..combinators.built import Built, Recipe, Sealed
from ..combinators.comparing import agree
from ..combinators.failures import failure_of
from ..combinators.internals import Step
from ..combinators.naming import called
from ..combinators.running import parse_all
from ..diagnostics import Diagnostic, UnwritableError
from ..frames import write_chunk
from ..syntax import CONTINUED, Chunk, Unknown, make_chunk
from . import long_values

T = TypeVar("T")

# Inside a chunk, this has the text and offset of each inner chunk that goes on from another.
_continuations: ContextVar[set[tuple[str, int]] | None] = ContextVar("inside", default=None)

_EMPTY_CHUNK = write_chunk("???", "")
_CHUNK_CUT_SHORT = write_chunk("???", "?")[:-1]


def inside_a_chunk(parser: Step[T], data: str, index: int) -> Result[T]:
    """Run the parser of a chunk's data."""
    outside = _continuations.set(set())
    try:
        return parser(data, index)
    finally:
        _continuations.reset(outside)


def nestable(
    framed: Parser[Chunk[object]], read_run: Callable[[Sequence[Chunk[object]]], object]
) -> Parser[Chunk[object]]:
    """Make the parser of a record's chunks one that also serves inside a chunk."""

    def parse(text: str, index: int) -> Result[Chunk[object]]:
        result = framed(text, index)
        continuations = _continuations.get()
        if continuations is None or not result.status:
            return result
        chunk = result.value
        if chunk.value is CONTINUED and (text, index) not in continuations:
            run = _run_from(chunk, text, framed)
            continuations.update((text, later.span.start) for later in run[1:])
            chunk = replace(chunk, value=read_run(run))
        if isinstance(chunk.value, Diagnostic):
            return failure_of(chunk.value)
        return Result.success(result.index, chunk)

    def again(sealed: Sealed, _: object) -> Parser[Chunk[object]]:
        # Only a trace opens the seal, and what it puts there gives the same chunks.
        return nestable(cast("Parser[Chunk[object]]", sealed.parser), read_run)

    # The recipe lets a chunk be written, and hides the grammar's rules from another's replacements.
    return called("chunk", Built(parse, Recipe("located", (Sealed(framed), make_chunk), again)))


def _run_from(
    first: Chunk[object], text: str, framed: Parser[Chunk[object]]
) -> list[Chunk[object]]:
    run = [first]
    while long_values.goes_on(run[-1], first.tag):
        following = framed(text, run[-1].span.end)
        if not following.status or following.value.tag != first.tag:
            break
        run.append(following.value)
    return run


def require_true_chunks(written: object, as_read: object) -> None:
    """Raise `UnwritableError` if a chunk in a value has a value that its data does not say.

    Chunks are equal whatever their values, so comparing the two whole values would not tell.
    """
    for ours, theirs in zip(_chunks_in(written), _chunks_in(as_read), strict=False):
        were_both_read = not any(isinstance(each.value, Unknown) for each in (ours, theirs))
        if were_both_read and not agree(theirs.value, ours.value):
            raise UnwritableError(
                f"a chunk is written from its data, and {ours.data!r} is not {ours.value!r}; "
                "make a new one with ChunkType.chunk(value)"
            )


def _chunks_in(value: object) -> Iterator[Chunk[object]]:
    parts: Iterable[object] = ()
    if isinstance(value, Chunk):
        yield value
        parts = [value.value]
    elif isinstance(value, tuple | list):
        parts = value
    elif is_dataclass(value):
        parts = [getattr(value, each.name) for each in fields(value) if each.compare]
    for part in parts:
        yield from _chunks_in(part)


def takes_a_chunk_after(parser: Parser[object], data: str) -> bool:
    """Tell whether a parser reads chunks after this data. One of free text takes a bad one too."""
    takes_a_whole_one = parse_all(parser, data + _EMPTY_CHUNK).status
    return takes_a_whole_one and not parse_all(parser, data + _CHUNK_CUT_SHORT).status
