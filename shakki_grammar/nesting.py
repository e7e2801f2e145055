"""Lets a chunk's data hold chunks.

In a record, a bad chunk keeps its fault for the checker, and a long value is read when all its
chunks are there. Nobody looks into a user's value for either. So while the data of a user's chunk
is being parsed, `Grammar.chunk` does both at once: it fails at a fault, and reads a long value.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import replace
from typing import TypeVar

from . import long_values
from .combinators import Parser, Result
from .combinators.built import Built, Recipe, Step
from .combinators.failures import failure_of
from .combinators.running import parse_all
from .diagnostics import Diagnostic
from .frames import write_chunk
from .syntax import CONTINUED, Chunk, make_chunk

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

    # The recipe lets a chunk be written, and hides the grammar's rules from another's replacements.
    return Built(parse, Recipe("located", (Parser(parse), make_chunk)))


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


def takes_a_chunk_after(parser: Parser[object], data: str) -> bool:
    """Tell whether a parser reads chunks after this data. One of free text takes a bad one too."""
    takes_a_whole_one = parse_all(parser, data + _EMPTY_CHUNK).status
    return takes_a_whole_one and not parse_all(parser, data + _CHUNK_CUT_SHORT).status
